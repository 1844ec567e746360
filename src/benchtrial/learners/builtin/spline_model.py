"""A task's own regression, with a restricted cubic spline of each feature that has enough values."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...stats.splines import KNOT_COUNTS, curved_terms, knots_for
from ...tasks import Prediction
from ...tasks.sample import Features, Sample
from ..encoding import Encoding
from ..model import Model


@dataclass(frozen=True)
class SplineParameters:
    knots: int = 4

    def __post_init__(self) -> None:
        if not isinstance(self.knots, int | np.integer) or self.knots not in KNOT_COUNTS:
            raise ValueError(f"knots must be a whole number from 3 to 7, not {self.knots!r}")


class SplineTerms:
    """The knots come from the observed values. A blank is filled first, and then put through the spline."""

    def __init__(self, training: Features, count: int) -> None:
        self.encoding = Encoding(training)
        placed = {int(j): knots_for(training.values[:, j], count) for j in self.encoding.numeric}
        self.knots = {j: knots for j, knots in placed.items() if len(knots)}
        longest = max(len(name) - len(name.rstrip("'")) for name in training.names)
        self._prime = "'" * (longest + 1)  # so that no term takes a feature's name

    def of(self, features: Features) -> Features:
        """Each feature is followed by its curved terms, which are named with primes as in `rms`."""
        values, columns = self.encoding.impute(features.values), []
        for j, (name, levels) in enumerate(zip(features.names, features.levels, strict=True)):
            columns.append((values[:, j], name, levels))
            if j in self.knots:
                curved = curved_terms(values[:, j], self.knots[j]).T
                columns += [(term, name + self._prime * k, None) for k, term in enumerate(curved, 1)]
        terms, names, all_levels = zip(*columns, strict=True)
        return Features(np.column_stack(terms), names, all_levels)


class SplineModel(Model):
    def __init__(self, sample: Sample, parameters: SplineParameters, fit: Callable[[Sample], Model]) -> None:
        super().__init__(sample)
        self.terms = SplineTerms(sample.features, parameters.knots)
        self.regression = fit(replace(sample, features=self.terms.of(sample.features)))
        self.remarks = self.regression.remarks

    @property
    def encoding(self) -> Encoding:
        return self.terms.encoding

    def predict(self, features: Features) -> Prediction:
        return self.regression.predict(self.terms.of(features))
