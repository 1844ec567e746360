"""These tables give what a dataset's centres, periods or second table show beyond the verdict."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...datasets.design import Part
from ...resampling.base import Scored
from ...resampling.ways.centres import ByCentre, EachCentre
from ...stats.paired import t_estimate
from ...tables import table
from ...verdict import Pair
from ..evidence import Evidence
from ..verdicts.deciding import possible
from ..verdicts.per_dataset import scored, withheld

_OF_A_PART = "rows training_rows target_mean learner baseline measure score baseline_score difference"


@dataclass(frozen=True)
class _Comparison:
    """It sets one pair side by side on one dataset, in the primary measure."""

    dataset: str
    pair: Pair
    learner: Scored
    baseline: Scored

    @property
    def keys(self) -> dict[str, object]:
        return {"dataset": self.dataset, **self.pair._asdict(), "measure": self.learner.measure.name}

    def row(self, position: int, part: Part) -> dict[str, object]:
        own, other = self.learner.scores[position], self.baseline.scores[position]
        return self.keys | dict(part) | {"score": own, "baseline_score": other, "difference": own - other}


def _comparisons(evidence: Evidence) -> Iterator[_Comparison]:
    for position, name in enumerate(evidence.datasets):
        if evidence.resamplings[name].sampled != "rows":
            splits = evidence.board.splits(evidence.primary, position)
            for pair in evidence.headline:
                both = (scored(evidence, name, learner, evidence.primary, splits) for learner in pair)
                yield _Comparison(name, pair, *both)


def _by_centre(evidence: Evidence) -> list[tuple[_Comparison, ByCentre]]:
    return [
        (one, way.by_centre(one.learner, one.baseline))
        for one in _comparisons(evidence)
        if isinstance(way := evidence.resamplings[one.dataset], EachCentre)
    ]


def centres(evidence: Evidence) -> pd.DataFrame:
    """A centre's interval comes from its own rows, and is about the fits that it tested."""
    rows, alpha = [], evidence.analysis.alpha
    for one, found in evidence.get(_by_centre):
        described = evidence.described[one.dataset].centres
        assert described
        own = [
            one.row(position, part) | {"centre": part.name} for position, part in enumerate(described.parts)
        ]
        for k, position in enumerate(found.centres):
            if found.errors[k] > 0 and found.units[k] > 2:
                test = t_estimate("t", found.differences[k], found.errors[k], found.units[k] - 1, alpha)
                low, high = possible(evidence.primary, test.low, test.high)
                own[position].update(low=low, high=high)
            if not isinstance(found.pooled, str):
                own[position].update(weight=found.pooled.weights[k])
        rows += own
    return table(f"dataset centre {_OF_A_PART} low high weight", rows)


def heterogeneity(evidence: Evidence) -> pd.DataFrame:
    """It gives how far the centres' true differences lie apart, and the interval for that of a new centre."""
    rows = []
    for one, found in evidence.get(_by_centre):
        if not isinstance(pooled := found.pooled, str) and not withheld(evidence, one.dataset):
            ends = possible(evidence.primary, *pooled.range_for_another(evidence.analysis.alpha))
            spread = pooled.tau, pooled.i_squared, pooled.p_heterogeneity
            rows.append((*one.keys.values(), len(found.centres), pooled.mean, *spread, *ends))
    columns = "centres difference tau i_squared p_value new_centre_low new_centre_high"
    return table(f"dataset learner baseline measure {columns}", rows)


def periods(evidence: Evidence) -> pd.DataFrame:
    rows = []
    for one in _comparisons(evidence):
        if timing := evidence.described[one.dataset].timing:
            for position, part in enumerate(timing.periods):
                rows.append(one.row(position, part) | {"fold": position + 1, "period": part.name})
    return table(f"dataset fold period {_OF_A_PART}", rows)


def two_tables(evidence: Evidence) -> pd.DataFrame:
    """The target and each feature have a mean, or a level's share, in the training rows and in the test rows."""
    rows = []
    for name, dataset in evidence.described.items():
        for contrast in dataset.second_table.contrasts if dataset.second_table else ():
            first, second = contrast.training, contrast.test
            role = "target" if contrast.column == dataset.target else "feature"
            values = first.mean, second.mean, first.sd, second.sd, first.missing, second.missing
            rows.append((name, contrast.column, role, contrast.level, *np.array(values, float)))
    columns = "training test training_sd test_sd training_missing test_missing"
    found = table(f"dataset column role level {columns}", rows)
    spread = ((found["training_sd"] ** 2 + found["test_sd"] ** 2) / 2) ** 0.5
    return found.assign(
        standardised_difference=(found["test"] - found["training"]) / spread.where(spread > 0)
    )
