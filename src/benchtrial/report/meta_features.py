"""The meta-features, in words."""

MEANINGS = {
    "n": "rows",
    "p": "features",
    "p_over_n": "features per row",
    "d": "columns after coding categories",
    "d_over_n": "coded columns per row",
    "p_numeric": "numeric features",
    "p_categorical": "categorical features",
    "p_numeric_rate": "share of numeric features",
    "c_max": "share of the commonest class",
    "forest_seconds": "seconds for five forests",
}


def meaning(name: str) -> str:
    return MEANINGS.get(name, name)
