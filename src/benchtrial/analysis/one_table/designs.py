"""These tables give what a dataset's centres, periods or second table show beyond the verdict."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from ...datasets.dataset import Dataset
from ...datasets.design import Part
from ...measures.ranges import score_range
from ...resampling.base import Scored
from ...resampling.own_interval import own_interval
from ...resampling.ways.centres import ByCentre, EachCentre
from ...stats.on_rows.calibration import line_of
from ...stats.on_rows.pooled import RepeatEstimate, over_repeats
from ...stats.on_rows.random_effects import FEWEST_FOR_A_SPREAD, random_effects, range_by_sizes
from ...stats.paired import t_estimate
from ...tables import table
from ..evidence import Evidence
from ..verdicts.deciding import possible
from ..verdicts.per_dataset import scored, withheld
from .pooled import Pooled

_OF_A_PART = "rows training_rows target_mean learner baseline measure score baseline_score difference"
_TERMS = "slope", "intercept"
_OF_ITS_LINE = "events " + " ".join(
    f"{whose}{term}{end}" for whose in ("", "baseline_") for term in _TERMS for end in ("", "_low", "_high")
)

_Lines = dict[int, dict[str, RepeatEstimate]]
"""By the part's position, it has each term of a learner's calibration line."""


@dataclass(frozen=True)
class _Comparison:
    """It holds one pair on one dataset, in the primary measure; or one learner, where none are compared."""

    dataset: Dataset
    learners: list[Scored]

    @property
    def keys(self) -> dict[str, object]:
        names = dict(zip(("learner", "baseline"), (own.name for own in self.learners), strict=False))
        return {"dataset": self.dataset.name, **names, "measure": self.learners[0].measure.name}

    def rows(
        self, parts: list[Part], lines: dict[tuple[str, str], _Lines], alpha: float
    ) -> list[dict[str, object]]:
        rows = [self.keys | dict(part) for part in parts]
        for own, prefix in zip(self.learners, ("", "baseline_"), strict=False):
            for row, score in zip(rows, own.scores, strict=True):
                row[f"{prefix}score"] = score
            for fit in own.fits:
                rows[fit.split[1]]["events"] = events_among(self.dataset, fit.truth)
            for position, line in lines[self.dataset.name, own.name].items():
                for term, found in line.items():
                    names = prefix + term, f"{prefix}{term}_low", f"{prefix}{term}_high"
                    rows[position].update(zip(names, over_repeats([found], alpha), strict=True))
        if len(self.learners) > 1:
            for row, gap in zip(rows, self.learners[0].scores - self.learners[1].scores, strict=True):
                row["difference"] = gap
        return rows

    def possible(self, low: float, high: float) -> tuple[float, float]:
        measure = self.learners[0].measure
        if len(self.learners) > 1:
            return possible(measure, low, high)
        least, most = score_range(measure)
        return max(low, least), min(high, most)


def events_among(dataset: Dataset, truth: np.ndarray) -> float:
    """Censored rows count their events at any time. A number, or more than two classes, has none."""
    (codes, _), *follow_up = dataset.task.target_columns(truth)
    return int(np.sum(codes == 1)) if follow_up or dataset.task.positive is not None else np.nan


def _comparisons(evidence: Evidence) -> list[_Comparison]:
    found, tested = [], cache(evidence.tested)
    compared: list[tuple[str, ...]] = [*evidence.headline] or [(one,) for one in evidence.at_full_size]
    for position, name in enumerate(evidence.datasets):
        if (dataset := evidence.described.get(name)) and (dataset.centres or dataset.timing):
            splits = evidence.board.splits(evidence.primary, position)
            for learners in compared:
                each = [scored(evidence, name, one, evidence.primary, splits, tested) for one in learners]
                found.append(_Comparison(dataset, each))
    return found


def _lines(evidence: Evidence) -> dict[tuple[str, str], _Lines]:
    learners = {
        (one.dataset.name, own.name): own for one in evidence.get(_comparisons) for own in one.learners
    }
    return {key: dict(_lines_of(evidence.described[key[0]], own)) for key, own in learners.items()}


def _lines_of(dataset: Dataset, learner: Scored) -> Iterator[tuple[int, dict[str, RepeatEstimate]]]:
    for fit in learner.fits:
        own = Pooled.of([fit])
        observed = dataset.task.observed(own.truth, own.weights, own.groups)
        expected = dataset.task.expected(own.prediction)
        if len(own.rows) > 2 and observed is not None and expected is not None:
            yield fit.split[1], dict(zip(_TERMS, line_of(observed, expected), strict=True))


def _by_centre(evidence: Evidence) -> list[tuple[_Comparison, ByCentre]]:
    return [
        (one, way.by_centre(one.learners, evidence.analysis.alpha))
        for one in evidence.get(_comparisons)
        if isinstance(way := evidence.resamplings[one.dataset.name], EachCentre)
    ]


def centres(evidence: Evidence) -> pd.DataFrame:
    """A centre's interval comes from its own rows, and is about the fits that it tested."""
    rows, lines, alpha = [], evidence.get(_lines), evidence.analysis.alpha
    for one, found in evidence.get(_by_centre):
        assert one.dataset.centres
        own = [row | {"centre": row["name"]} for row in one.rows(one.dataset.centres.parts, lines, alpha)]
        for k, position in enumerate(found.centres):
            own[position].update(weight=found.weights[k])
            if found.errors[k] > 0 and found.units[k] > 2:
                test = t_estimate("t", found.values[k], found.errors[k], found.units[k] - 1, alpha)
                ends = test.low, test.high
                if len(one.learners) == 1:
                    ends = own_interval(test, evidence.primary, found.units[k], alpha)
                own[position].update(zip(("low", "high"), one.possible(*ends), strict=True))
        rows += own
    return table(f"dataset centre {_OF_A_PART} low high weight {_OF_ITS_LINE}", rows)


def heterogeneity(evidence: Evidence) -> pd.DataFrame:
    """It gives how far the centres' true differences, or one learner's scores, lie apart."""
    rows = []
    for one, found in evidence.get(_by_centre):
        average, spread = found.average, found.spread
        if spread and not isinstance(average, str) and not withheld(evidence, one.dataset.name):
            low, high = one.possible(*spread.range_for_another(evidence.analysis.alpha, average))
            rows.append(
                one.keys
                | {
                    "centres": len(spread.weights),
                    "difference" if one.learners[1:] else "score": average.difference,
                }
                | {"tau": spread.tau, "i_squared": spread.i_squared, "p_value": spread.p_heterogeneity}
                | {"new_centre_low": low, "new_centre_high": high}
            )
    columns = "centres difference tau i_squared p_value new_centre_low new_centre_high score"
    return table(f"dataset learner baseline measure {columns}", rows)


def calibration_spread(evidence: Evidence) -> pd.DataFrame:
    """Errors of opposite sign cancel in the pooled line, so this gives how far the centres' or periods' lie apart."""
    rows = []
    for (dataset, learner), lines in evidence.get(_lines).items():
        own = evidence.described[dataset]
        parts = own.centres.parts if own.centres else own.timing.periods if own.timing else []
        for term in () if withheld(evidence, dataset) else _TERMS:
            known = [
                (*line[term][:2], parts[k].rows)
                for k, line in lines.items()
                if 0 < line[term].variance < np.inf
            ]
            if len(known) >= FEWEST_FOR_A_SPREAD:
                values, variances, sizes = np.array(known).T
                found = random_effects(values, variances)
                spread = found.tau, found.i_squared, found.p_heterogeneity
                ends = range_by_sizes(values, variances, sizes, evidence.analysis.alpha)
                rows.append((dataset, learner, term, len(known), found.mean, *spread, *ends))
    return table("dataset learner term parts mean tau i_squared p_value new_low new_high", rows)


def periods(evidence: Evidence) -> pd.DataFrame:
    rows, lines, alpha = [], evidence.get(_lines), evidence.analysis.alpha
    for one in evidence.get(_comparisons):
        if timing := one.dataset.timing:
            for fold, row in enumerate(one.rows(timing.periods, lines, alpha), 1):
                rows.append(row | {"fold": fold, "period": row["name"]})
    return table(f"dataset fold period {_OF_A_PART} {_OF_ITS_LINE}", rows)


def two_tables(evidence: Evidence) -> pd.DataFrame:
    """The target and each feature have a mean, or a level's share, in the training rows and in the test rows."""
    rows = []
    for name, dataset in evidence.described.items():
        contrasts = dataset.second_table.contrasts if dataset.second_table else []
        in_order = dict.fromkeys(one.column for one in contrasts)  # the outcome's columns come first
        roles = dict(zip(in_order, ["target", *dataset.task.further_columns], strict=False))
        for contrast in contrasts:
            first, second = contrast.training, contrast.test
            role = roles.get(contrast.column, "feature")
            values = first.mean, second.mean, first.sd, second.sd, first.missing, second.missing
            rows.append((name, contrast.column, role, contrast.level, *np.array(values, float)))
    columns = "training test training_sd test_sd training_missing test_missing"
    found = table(f"dataset column role level {columns}", rows)
    spread = ((found["training_sd"] ** 2 + found["test_sd"] ** 2) / 2) ** 0.5
    return found.assign(
        standardised_difference=(found["test"] - found["training"]) / spread.where(spread > 0)
    )
