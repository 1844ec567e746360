"""Learner against baseline, with the independent datasets or families as the observations."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...errors import count_of
from ...measures import SECONDS, Measure
from ...stats import paired
from ...stats.bootstrap import bca_interval
from ...stats.over_datasets import guarded
from ...stats.over_datasets.ranks import wilcoxon_test
from ...stats.over_datasets.sequential import nominal_levels
from ...stats.paired import Estimate
from ...tables import table
from ..evidence import FEWEST_DATASETS, Evidence
from ..pairs import Pair
from ..units import by_unit
from . import deciding as verdicts

NO_VARIANCE = "the difference is the same everywhere, so there is no variance"
UNFINISHED = "the study is unfinished"


def level_of(evidence: Evidence) -> float:
    """Alpha, or what is allowed of it at the look where a sequential study stopped."""
    looks, alpha = evidence.looks, evidence.analysis.alpha
    return nominal_levels(looks.sizes, alpha)[looks.reached] if looks else alpha


def run_test(
    evidence: Evidence,
    gaps: np.ndarray,
    measure: Measure,
    level: float,
    test: str | None = None,
    units: np.ndarray | None = None,
    among: np.ndarray | None = None,
) -> Estimate | str:
    """The protocol's test, or the reason why there is none.

    `gaps` and `units` have an entry for every dataset. `among` are the positions of those that count.
    """
    if evidence.unfinished:
        return UNFINISHED
    rows = slice(None) if among is None else among
    gaps, units = gaps[rows], (evidence.units if units is None else units)[rows]
    datasets, gaps = int(np.sum(~np.isnan(gaps))), by_unit(gaps, units, measure.averages)
    test, usable = _test_for(evidence, measure, test), gaps[~np.isnan(gaps)]
    identical = len(usable) >= FEWEST_DATASETS and not usable.any()
    if len(usable) < (fewest := guarded.FEWEST if test == guarded.NAME else FEWEST_DATASETS):
        have = count_of(datasets, "dataset") if datasets else "no dataset"
        joined = f", but related ones count as one, which leaves {len(usable)}" * (len(usable) < datasets)
        why = f"{have} can be compared{joined}, and a verdict over datasets needs at least {fewest}"
        return f"the scores are identical, but only {why}" if identical else why
    estimate = _estimate(test, gaps, level, evidence.seed)
    return replace(estimate, low=0.0, high=0.0) if identical else estimate


def _test_for(evidence: Evidence, measure: Measure, test: str | None = None) -> str:
    return (test or evidence.analysis.test_under()) if measure.averages else "sign"


def typical_gap(evidence: Evidence, measure: Measure, unit_gaps: np.ndarray) -> float:
    """The difference that is given where no test can be made."""
    return paired.median(unit_gaps) if _test_for(evidence, measure) == "sign" else float(unit_gaps.mean())


def _estimate(test: str, gaps: np.ndarray, level: float, seed: int) -> Estimate:
    if test == guarded.NAME:
        return guarded.guarded_t_test(gaps, level, seed)
    gaps = gaps[~np.isnan(gaps)]
    if test == "t-and-bootstrap":
        return paired.t_and_bootstrap_test(gaps, level, seed)
    return {"t": paired.t_test, "sign": paired.sign_test, "wilcoxon": wilcoxon_test}[test](gaps, level)


def judge_family(
    evidence: Evidence,
    family: Sequence[Pair],
    tests: Sequence[Estimate | str],
    measure: Measure,
    level: float,
) -> list[dict[str, Any]]:
    rows = verdicts.judge(tests, measure, evidence.margin(measure), evidence.analysis.alpha, level)
    for pair, row in zip(family, rows, strict=True):
        row.update(learner=pair.learner, baseline=pair.baseline, measure=measure.name)
        if verdicts.rests_on_the_margin(row) and "c_max" in evidence.meta:
            best = evidence.means(measure)[:, [evidence.board.column[name] for name in pair]].max(axis=1)
            verdicts.doubt_equivalence(
                row, measure, np.nanmean(best), evidence.meta["c_max"][~np.isnan(best)].mean()
            )
    return rows


def comparisons(evidence: Evidence) -> pd.DataFrame:
    level, rows = level_of(evidence), []
    for measure in evidence.measures:
        by_pair = {}
        for family in evidence.pair_families:
            gaps = [evidence.gaps(pair, measure) for pair in family]
            tests = [
                _never_scored(evidence, pair, measure) or run_test(evidence, own, measure, level)
                for pair, own in zip(family, gaps, strict=True)
            ]
            judged = judge_family(evidence, family, tests, measure, level)
            for pair, row in zip(family, judged, strict=True):
                by_pair[pair] = _describe(evidence, pair, measure, level) | row
                if measure.name == SECONDS.name:
                    by_pair[pair] |= _ratio(evidence, pair, measure, level)
        rows += [by_pair[pair] for pair in evidence.pairs]
    columns = (
        f"learner baseline measure datasets difference sd low high bca_low bca_high {verdicts.COLUMNS} "
        "wins ties losses verdict"
    )
    return table(f"{columns} {verdicts.MORE_COLUMNS} ratio ratio_low ratio_high families", rows)


def _ratio(evidence: Evidence, pair: Pair, measure: Measure, level: float) -> dict[str, float]:
    """The median of learner over baseline. The sign test is the same on this scale, and so is the verdict."""
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.log(evidence.means(measure)[:, [evidence.board.column[name] for name in pair]])
    gaps = paired.differences(logs[:, 0], logs[:, 1])
    if np.isnan(gaps).all():
        return {}
    own = by_unit(gaps, evidence.units, measure.averages)
    found = {"ratio": paired.median(own[~np.isnan(own)])}
    if isinstance(test := run_test(evidence, gaps, measure, level, "sign"), Estimate):
        found |= {"ratio_low": test.low, "ratio_high": test.high}
    return {column: float(np.exp(value)) for column, value in found.items()}


def _never_scored(evidence: Evidence, pair: Pair, measure: Measure) -> str | None:
    if measure.needs not in ("probability", "score") or evidence.unfinished:
        return None
    for name in pair:
        column = evidence.board.column[name]
        if (
            np.isnan(evidence.means(measure)[:, column]).all()
            and not evidence.board.failed[measure.name][:, column].all()
        ):
            return f"{name} has no {measure.label}, which needs predicted probabilities"
    return None


def _describe(evidence: Evidence, pair: Pair, measure: Measure, level: float) -> dict[str, Any]:
    signed, gaps = measure.sign * evidence.gaps(pair, measure), evidence.unit_gaps(pair, measure)
    row: dict[str, Any] = {
        "datasets": np.sum(~np.isnan(signed)),
        "families": len(gaps),
        "wins": np.sum(signed > 0),
        "ties": np.sum(signed == 0),
        "losses": np.sum(signed < 0),
    }
    if len(gaps):
        row["difference"] = typical_gap(evidence, measure, gaps)
    if len(gaps) >= FEWEST_DATASETS and measure.averages:
        row["sd"] = gaps.std(ddof=1) if paired.has_variance(gaps) else 0.0
        row["bca_low"], row["bca_high"] = bca_interval(gaps, level, evidence.seed)
        if gaps.any() and not row["sd"]:
            row["note"] = NO_VARIANCE
    return row
