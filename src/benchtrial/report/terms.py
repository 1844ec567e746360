"""The report has these words for the failure policies and the meta-features."""

POLICIES = {
    "drop": "a dataset is left out of the comparisons of a learner that failed on it",
    "worst-possible": "a learner that failed gets the worst possible score",
    "worst-learner": "a learner that failed gets the score of the worst learner on that dataset",
}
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
