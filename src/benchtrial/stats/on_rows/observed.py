"""What was observed in some rows, in the one form against which predicted values and risks are set."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from .. import wald
from .pooled import RepeatEstimate


@dataclass(frozen=True)
class Observed:
    """Each row has a number."""

    truth: np.ndarray
    weights: np.ndarray | None = None
    groups: np.ndarray | None = None

    is_risk: ClassVar[bool] = False

    def __len__(self) -> int:
        return len(self.truth)

    def take(self, chosen: np.ndarray) -> Self:
        weights, groups = (None if own is None else own[chosen] for own in (self.weights, self.groups))
        return replace(self, truth=self.truth[chosen], weights=weights, groups=groups)

    @property
    def values(self) -> np.ndarray:
        return self.truth.astype(float)

    @property
    def sizes(self) -> np.ndarray:
        """They are the user's weights."""
        return np.ones(len(self)) if self.weights is None else self.weights

    @property
    def counted(self) -> np.ndarray:
        """They are the weights of `values`, by which known outcomes also stand in for unknown ones."""
        return self.sizes

    @property
    def is_weighted(self) -> bool:
        return self.weights is not None

    @property
    def freedom(self) -> float:
        return wald.freedom(self.groups)

    def completed(self, terms: np.ndarray) -> np.ndarray:
        """Turn a function of `values` into one that every row has, with the mean and variance of its estimate."""
        return terms

    def mean(self) -> float:
        return float(np.average(self.completed(self.values), weights=self.weights))

    def mean_of(self, terms: np.ndarray) -> RepeatEstimate:
        """The terms are complete. Its variance is over groups, if there are any."""
        mean = float(np.average(terms, weights=self.weights))
        if len(self) < 2:
            return RepeatEstimate(mean, np.nan, np.nan)
        deviations = (self.sizes * (terms - mean))[:, None]
        variance = wald.variances(np.full((1, 1), self.sizes.sum()), deviations, self.groups)[0, 0]
        return RepeatEstimate(mean, float(variance), self.freedom)


class Events(Observed):
    """Each row has the event, which is 1, or has not."""

    is_risk = True


@dataclass(frozen=True)
class Censored(Events):
    """Each row has a time and a status. What counts is the event by the horizon, which some rows leave unknown."""

    horizon: float = np.inf

    @cached_property
    def _by_horizon(self) -> tuple[np.ndarray, np.ndarray]:
        from .censoring import outcome_by

        return outcome_by(self.truth, self.horizon, self.weights)

    @property
    def values(self) -> np.ndarray:
        return self._by_horizon[0].astype(float)

    @property
    def counted(self) -> np.ndarray:
        return self.sizes * self._by_horizon[1]

    @property
    def is_weighted(self) -> bool:
        return True

    @property
    def freedom(self) -> float:
        return min(super().freedom, max(wald.kish_count(self.counted) - 1, 1)) if self.counted.any() else 1

    @property
    def _is_followed(self) -> bool:
        """If the last row is censored before the horizon, nothing says what happens from then on."""
        time, status = self.truth.T
        return time.max() >= self.horizon or bool(status[time == time.max()].all())

    def completed(self, terms: np.ndarray) -> np.ndarray:
        from .censoring import censoring_influence

        if not self._is_followed:
            return np.full(len(self), np.nan)
        weighted = terms * self._by_horizon[1]
        return weighted + censoring_influence(self.truth, self.horizon, weighted, self.weights)

    def mean(self) -> float:
        """It is Aalen and Johansen's risk, which is Kaplan and Meier's if no event competes."""
        return float(self.values @ self.counted / self.sizes.sum()) if self._is_followed else np.nan

    def mean_of(self, terms: np.ndarray) -> RepeatEstimate:
        """A few late rows can carry most of the variance, so its degrees of freedom are Satterthwaite's."""
        found = super().mean_of(terms)
        if not (squares := (self.sizes * (terms - found.estimate)) ** 2).var() > 0:
            return found
        degrees = 2 * len(self) * squares.mean() ** 2 / squares.var()
        return found._replace(freedom=min(wald.freedom(self.groups), degrees))
