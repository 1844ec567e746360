"""These tests take the rows, or the groups, of one test set as their observations."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import sub

import numpy as np

from ..measures import Measure
from ..measures.formulas import margins
from ..measures.influence import has_row_values, row_values
from ..stats.on_rows.delong import Placements
from ..stats.on_rows.mcnemar import mcnemar
from ..stats.on_rows.row_bootstrap import (
    Jackknife,
    Statistic,
    each_left_out,
    resampled,
    scorings,
    spread_error,
    spread_test,
    units_of,
)
from ..stats.paired import Estimate, differences, has_variance, t_estimate
from .fits import Tested, units_behind

FEWEST_UNITS = 10
_BY_CLASS = ("auc", "average_precision", "balanced_accuracy")
_SCORINGS_FOR_AN_ERROR = 100
_ENOUGH_FOR_NORMAL = 100  # events, and rows that are known to have none
_NORMAL = 1e12  # degrees of freedom
_NEVER_VARIES = "the result is the same on any of the test rows, which says nothing of its uncertainty"


@dataclass(frozen=True)
class OneTestSet:
    """It tests one learner's score on some rows, or with two fits, the first's less the second's."""

    measure: Measure
    fits: Sequence[Tested]

    def test(self, alpha: float) -> Estimate | str:
        if counts := self.discordant():
            return mcnemar(*counts, alpha)
        units, described = self.units()
        if units < FEWEST_UNITS:
            return f"the test set has {described}, and a test needs {FEWEST_UNITS}"
        if influence := self._influence():
            if why := self._why_not(influence.error):
                return why
            if self._plain_rows and units >= _ENOUGH_FOR_NORMAL:
                return t_estimate("influence", influence.value, influence.error, _NORMAL, alpha)
            return influence.test(alpha)
        if placements := self._placements():
            return placements.test(alpha) if placements.error else _NEVER_VARIES
        most = scorings(len(self._groups))
        if self.measure.version:  # a user's own, which may not be smooth
            values = self._resampled(most)
            return self._why_not(spread_error(values[1:], units)) or spread_test(
                values[0], values[1:], units, alpha
            )
        jackknife = self._jackknife(most)
        return self._why_not(jackknife.error) or jackknife.test(alpha)

    def discordant(self) -> tuple[int, int, int] | None:
        """Where McNemar's test applies, count the rows that favour each learner, and all rows."""
        if len(self.fits) != 2 or self.measure.name not in ("accuracy", "error") or not self._plain_rows:
            return None
        own, other = (
            (fit.prediction.point == fit.truth) == self.measure.higher_is_better for fit in self.fits
        )
        return int(np.sum(own & ~other)), int(np.sum(other & ~own)), len(own)

    def error(self) -> float:
        """The standard error is NaN where the rows are too few for one."""
        if placements := self._placements():
            return placements.error
        units = self.units()[0]
        if (
            self.measure.needs is None
            or units < 2
            or not all(fit.prediction.serves(self.measure.needs) for fit in self.fits)
        ):
            return np.nan
        if influence := self._influence():
            return influence.error
        if self.measure.version:
            return spread_error(self._resampled(_SCORINGS_FOR_AN_ERROR)[1:], units)
        return self._jackknife(_SCORINGS_FOR_AN_ERROR).error

    def units(self) -> tuple[int, str]:
        return units_behind(self.fits[:1], self.measure.name in _BY_CLASS, self.measure.name)

    @property
    def _plain_rows(self) -> bool:
        return self.fits[0].groups is None and self.fits[0].weights is None

    @property
    def _groups(self) -> np.ndarray:
        first = self.fits[0]
        return np.arange(len(first.truth)) if first.groups is None else first.groups

    def _influence(self) -> Jackknife | None:
        """A measure of survival gives what each unit adds to it, with no need to leave any out."""
        if not (self.fits[0].prediction.timeline and has_row_values(self.measure)):
            return None
        each = (row_values(self.measure, fit.truth, fit.prediction, fit.weights) for fit in self.fits)
        values, units = reduce(differences, each), np.unique(self._groups, return_inverse=True)[1]
        sums = np.bincount(units, values - values.mean())
        flat = np.isfinite(values).all() and not has_variance(values)
        return Jackknife(float(values.mean()), units, sums * (0 if flat else len(sums) / len(values)))

    def _placements(self) -> Placements | None:
        """They exist where DeLong's test applies."""
        if self.measure.name != "auc" or not self._plain_rows or self.fits[0].prediction.timeline:
            return None
        truth, each = self.fits[0].truth, []
        for fit in self.fits:
            scores = np.asarray(fit.prediction.by_class)
            if scores.shape[1] != 2 or np.bincount(truth, minlength=2).min() < 2:
                return None
            each.append(Placements.of(truth == 1, margins(scores)[:, 1]))
        return reduce(sub, each)

    def _why_not(self, error: float) -> str | None:
        if np.isnan(error):
            return f"{self.measure.label} is undefined on too many resamples of the test rows"
        return None if error else _NEVER_VARIES

    def _resampled(self, count: int) -> np.ndarray:
        return self._rescored(f"{count} resamples", partial(resampled, groups=self._groups, resamples=count))

    def _jackknife(self, most: int) -> Jackknife:
        units = units_of(self._groups, most)
        return Jackknife.of(self._rescored(f"{most} left out", partial(each_left_out, units=units)), units)

    def _rescored(self, how: str, rescore: Callable[[Statistic], list[float]]) -> np.ndarray:
        """Each fit's are stored: every pair needs them, and a study that is read again lacks a user's formula."""
        key, each = f"{self.measure.name}{self.measure.version}, {how}", []
        for fit in self.fits:
            values = fit.remember(key, partial(rescore, partial(fit.score, self.measure)))
            each.append(np.array(values, float))
        return reduce(sub, each)
