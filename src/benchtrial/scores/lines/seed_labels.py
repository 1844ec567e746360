"""One label may name both a dataset and a seed."""

import re

import pandas as pd

_ENDS_IN_SEED = re.compile(
    r"""\W* (?P<dataset>.*?[^\W_]) (?: ['"]?,\s*['"]? (?P<tuple>) | [\W_]+ )
    (?P<word>(?:seed|run|rep|trial|s)[\W_]*)? (?P<seed>\d{1,9}) \W*""",
    re.IGNORECASE | re.VERBOSE,
)


def datasets_by_seeds(labels: list[str]) -> pd.DataFrame | None:
    """It takes apart labels such as "('ash', 1)" or 'ash_seed1', if several datasets each have several."""
    parts = [found for label in labels if len(label) < 200 and (found := _ENDS_IN_SEED.fullmatch(label))]
    if len(parts) < max(len(labels), 4):
        return None
    grid = pd.DataFrame(
        [(one["dataset"], str(int(one["seed"]))) for one in parts], labels, ["dataset", "seed"]
    )
    seeds = grid.groupby("dataset")["seed"].agg(frozenset)
    said = all(one["word"] or one["tuple"] is not None for one in parts)
    # 'traffic_96' and 'traffic_192' are two problems, and no seeds.
    counted = seeds.nunique() == 1 and bool(seeds.iloc[0] & {"0", "1", "42"})
    return grid if len(seeds) > 1 and len(grid) >= 2 * len(seeds) and (said or counted) else None
