"""This module tells independent runs from splits, and puts each learner's mean in the place of its runs."""

import numpy as np

from benchtrial.errors import BenchtrialError, name_some
from benchtrial.notices import Choice, option

from ..table import IMPUTED, SEED, UNREPORTED, Declared, ScoreTable

_CELL = ["dataset", "learner"]
_SPLITS = ["repeat", "fold"]


def align_seeds(tables: list[ScoreTable]) -> None:
    """Beside a source that has splits, seeds count its repeats. Beside one with seeds, a score is one run."""
    if (
        len({"item" in table.found for table in tables}) > 1
        or len({"group" in table.found for table in tables}) > 1
    ):
        raise BenchtrialError(
            f"Not all of {name_some((table.origin for table in tables), 3)} have test items, in the same groups, so "
            "their scores cannot be paired. Analyse them apart."
        )
    split = any(role in table.scores for table in tables for role in _SPLITS)
    seeded = [table for table in tables if SEED in table.scores]
    for table in seeded if split else ():
        table.scores = table.scores.rename(columns={SEED: "repeat"})
        table.found["repeat"] = table.found.pop("seed")
    for table in tables if seeded and not split else ():
        table.scores[SEED] = table.scores.get(SEED, "1")


def pool_runs(table: ScoreTable, declared: Declared) -> None:
    """A learner fails on a dataset only if all of its runs there do."""
    scores, measures = table.scores, list(table.measures)
    seeds = table.found.get("seed")
    if declared.runs and (scores.duplicated(_CELL).any() or "item" in table.found):
        raise BenchtrialError(
            f"{option('runs')} is for one mean and its spread for each learner and dataset, but {table.origin} has "
            "several scores for each. Leave that option out."
        )
    if seeds and seeds.source == "assumed" and not scores.duplicated(_CELL).any():
        del scores[SEED], table.found["seed"]
        said = f"{seeds.where} (only logged: it tells no rows apart)"
        table.changes.append(Choice("column left out", said, "assumed", "seed_column"))
    if SEED not in scores and "item" not in table.found:
        return
    scores = scores.drop(columns=_SPLITS, errors="ignore")  # Merging with a study adds them.
    values = scores[measures].astype(float)
    dashed, cells = np.isinf(values), [scores[key] for key in _CELL]
    means = values.mask(dashed).groupby(cells, sort=False).mean()
    means = means.mask(dashed.groupby(cells, sort=False).all(), UNREPORTED)
    if IMPUTED in scores:  # A marked run has a score only where the user keeps it.
        counted = values.mask(dashed).notna().any(axis=1)
        counted |= ~counted.groupby(cells).transform("any")
        means[IMPUTED] = (scores[IMPUTED].eq(True) & counted).groupby(cells, sort=False).any()
    scores[measures] = values.mask(dashed)
    table.runs = scores[~dashed.all(axis=1)].assign(**{SEED: scores.get(SEED, "1")}).reset_index(drop=True)
    table.scores = means.reset_index()
