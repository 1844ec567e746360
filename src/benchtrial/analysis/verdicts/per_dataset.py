"""Learner against baseline within each dataset, with its splits as the observations."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from ...measures import Measure
from ...notices import option
from ...resampling.base import Scored, Tested
from ...stats import paired
from ...stats.paired import Estimate
from ...tables import table, where
from ..evidence import Evidence
from ..mixed import with_own_tests
from ..pairs import Pair
from . import deciding as verdicts
from .comparisons import NO_VARIANCE, comparisons

_FEWEST_FOR_A_RANGE = 9


def split_gaps(evidence: Evidence, splits: np.ndarray, pair: Pair) -> np.ndarray:
    gaps = paired.differences(*(splits[:, evidence.board.column[name]] for name in pair))
    return gaps[~np.isnan(gaps)]


def scored(
    evidence: Evidence,
    dataset: str,
    learner: str,
    measure: Measure,
    splits: np.ndarray,
    tested: Callable[[str, str], list[Tested]] | None = None,
) -> Scored:
    """`splits` are that dataset's scores, by learners. `tested` may be a reader that remembers."""
    own, read = (
        splits[:, evidence.board.column[learner]],
        partial(tested or evidence.tested, dataset, learner),
    )
    pooled = (dataset, measure.name) in evidence.board.pooled
    return Scored(measure, own, evidence.test_to_train.get(dataset), read, pooled, learner)


def withheld(evidence: Evidence, dataset: str) -> str | None:
    """Why a dataset's own verdict cannot be trusted."""
    if dataset not in evidence.described or not (columns := evidence.described[dataset].subject_ids):
        return None
    return (
        f"the column {columns[-1]!r} looks like a repeated id, so it is unclear which rows are "
        f"independent; name it with {option('group')}, or with {option('ignore')} if it is no such thing"
    )


def tests_within(evidence: Evidence) -> dict[tuple[str, str, Pair], Estimate | str]:
    """By dataset, measure and pair: the test, or the reason why there is none. It reads the predictions."""
    found = {}
    for i, dataset in enumerate(evidence.datasets):
        tested, test = cache(evidence.tested), evidence.resamplings[dataset].test
        for measure in evidence.measures:
            splits = evidence.board.splits(measure, i)
            own = {
                name: scored(evidence, dataset, name, measure, splits, tested) for name in evidence.learners
            }
            for pair in evidence.pairs:
                why_not = withheld(evidence, dataset)
                if not len(split_gaps(evidence, splits, pair)):
                    why_not = _why_unscored(evidence, i, pair, measure)
                found[dataset, measure.name, pair] = why_not or test(
                    own[pair.learner], own[pair.baseline], evidence.analysis
                )
    return found


def per_dataset(evidence: Evidence) -> pd.DataFrame:
    board, rows = evidence.board, []
    majority = evidence.meta.reindex(columns=["c_max"])["c_max"].to_numpy()
    for i, dataset in enumerate(evidence.datasets):
        for measure in evidence.measures:
            splits, means, by_pair = board.splits(measure, i), board.means(measure)[i], {}
            for family in evidence.pair_families:
                gaps = [split_gaps(evidence, splits, pair) for pair in family]
                tests = [evidence.get(tests_within)[dataset, measure.name, pair] for pair in family]
                judged = verdicts.judge(tests, measure, evidence.margin(measure), evidence.analysis.alpha)
                for pair, own, row in zip(family, gaps, judged, strict=True):
                    score, baseline_score = (means[board.column[name]] for name in pair)
                    row.update(pair._asdict(), dataset=dataset, measure=measure.name)
                    row.update(score=score, baseline_score=baseline_score)
                    row.setdefault("difference", own.mean() if len(own) else np.nan)
                    verdicts.doubt_equivalence(row, measure, max(score, baseline_score), majority[i])
                    if "test" in row and row["low"] == row["high"]:
                        _without_variance(row, own)
                    by_pair[pair] = row
            rows += [by_pair[pair] for pair in evidence.pairs]
    columns = f"dataset learner baseline measure score baseline_score difference low high {verdicts.COLUMNS} verdict"
    return with_own_tests(evidence, table(f"{columns} {verdicts.MORE_COLUMNS}", rows))


def _without_variance(row: dict[str, Any], gaps: np.ndarray) -> None:
    """Two learners can tie in every fold just because the folds hold few events."""
    if row["verdict"] == verdicts.EQUIVALENT:
        verdicts.withdraw(row, verdicts.NEVER_VARIES)
    elif gaps.any():
        row["note"] = NO_VARIANCE


def _why_unscored(evidence: Evidence, position: int, pair: Pair, measure: Measure) -> str:
    failed = [
        name for name in pair if evidence.board.failed[measure.name][position, evidence.board.column[name]]
    ]
    return (
        f"{' and '.join(failed)} failed" if failed else f"they do not both have a score for {measure.label}"
    )


def verdicts_shown(evidence: Evidence) -> pd.DataFrame:
    """The comparisons that give the answer, on every measure: over datasets, or within the only one."""
    every = evidence.get(per_dataset).assign(datasets=1) if evidence.alone else evidence.get(comparisons)
    pairs = zip(every["learner"], every["baseline"], strict=True)
    return every.loc[[pair in evidence.headline for pair in pairs]]


def headline(evidence: Evidence) -> pd.DataFrame:
    return where(evidence.get(verdicts_shown), measure=evidence.primary.name)


def relative_gaps(evidence: Evidence) -> pd.DataFrame:
    """In percent of the baseline's score, so that datasets with different units can share an axis."""
    own = where(evidence.get(per_dataset), measure=evidence.primary.name)
    own = own[own["baseline_score"] != 0]
    size = own["baseline_score"].abs() / 100
    return own.assign(**{name: own[name].astype(float) / size for name in ("difference", "low", "high")})


def new_dataset(evidence: Evidence) -> pd.DataFrame:
    """The range in which the difference on one more dataset of this kind is likely to fall."""
    rows = []
    for pair in evidence.headline:
        gaps = evidence.gaps(pair, evidence.primary)
        if len(gaps := gaps[~np.isnan(gaps)]) >= _FEWEST_FOR_A_RANGE:
            rows.append((*pair, evidence.primary.name, len(gaps), *paired.prediction_range(gaps)))
    return table("learner baseline measure datasets low high probability", rows)
