"""These tables show whether predicted risks or values can be taken at face value."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...stats.on_rows import calibration as fits
from ...stats.on_rows.coarse import full_runs, inner_range, round_step, subjects_in
from ...stats.on_rows.pooled import UNKNOWN, Bounded, RepeatEstimate, over_repeats
from ...stats.on_rows.risk_curves import bins_of
from ...stats.wald import critical_value
from ...tables import table
from ..evidence import Evidence
from .pooled import Forecast, Forecasts, forecasts, trusted, with_ends

# Of the variance, set by simulation. A sample whose signal is strong by chance raises the cross-validated slope and
# lowers that of its model on new rows, so Wald's interval alone is too narrow.
_SLOPE_INFLATION = 1.5
_MOST_ROWS_SMOOTHED = 50_000  # beyond them, further repeats would change a curve by next to nothing
_POINTS, _MOST_BARS = 41, 25


def calibration(evidence: Evidence) -> pd.DataFrame:
    rows = []
    for learner, own in evidence.get(forecasts).items():
        (observed, predicted), repeats = own.every, len(own.repeats)
        bin_of = bins_of(predicted, int(np.clip(len(predicted) / repeats // 20, 3, 10)))
        for chosen in (bin_of == number for number in range(bin_of.max() + 1)):
            if min(chosen.sum() / repeats, subjects_in(observed.groups, chosen)) >= evidence.min_subjects:
                within = observed.take(chosen)
                rows.append((learner, np.average(predicted[chosen], weights=within.weights), within.mean()))
    return table("learner predicted observed", rows)


def calibration_lines(evidence: Evidence) -> pd.DataFrame:
    rows = []
    for learner, smooth in evidence.get(_smoothed).items():
        found = (trusted(one, evidence) for one in smooth.summary(evidence.analysis.alpha))
        slope, intercept, ratio, gap = found
        if not np.isnan(intercept.estimate):
            rows.append(
                (learner, slope.estimate, intercept.estimate, *slope[1:], *intercept[1:], *ratio, *gap)
            )
    line = "slope intercept slope_low slope_high intercept_low intercept_high"
    return table(f"learner {line} {with_ends('observed_expected', 'mean_gap')}", rows)


def calibration_curve(evidence: Evidence) -> pd.DataFrame:
    rows = []
    for learner, smooth in evidence.get(_smoothed).items():
        low, high = inner_range(smooth.own.repeats[0].predicted, evidence.min_subjects)
        if smooth.curves and low < high:
            points = np.linspace(low, high, _POINTS)
            band = smooth.band(points, evidence.analysis.alpha)
            rows += [(learner, x, *trusted(y, evidence)) for x, y in zip(points, band, strict=True)]
    return table("learner predicted observed low high", rows)


def recalibration(evidence: Evidence) -> pd.DataFrame:
    """It corrects one model, so there is none for several fits."""
    tested = {learner: own for learner, own in evidence.get(forecasts).items() if not own.cross_validated}
    rows = ((learner, *fits.recalibration(*own.every)) for learner, own in tested.items())
    return table("learner intercept slope", (row for row in rows if not np.isnan(row[1])))


def prediction_spread(evidence: Evidence) -> pd.DataFrame:
    """It is a histogram of the first repeat's risks, for each outcome."""
    rows = [
        (learner, *bar)
        for learner, own in evidence.get(forecasts).items()
        for bar in _bars(own.repeats[0], evidence.min_subjects)
    ]
    return table("learner outcome start end share", rows)


def _bars(forecast: Forecast, fewest: int) -> Iterator[tuple[str, float, float, float]]:
    observed, predicted = forecast
    low, high = inner_range(predicted, fewest)
    if not (observed.is_risk and high - low > 1e-9):
        return
    step, counted = round_step(high - low, _MOST_BARS), observed.counted
    bins = np.clip(np.floor(predicted / step), np.floor(low / step), np.ceil(high / step) - 1)
    for outcome, marked in {"event": observed.values > 0, "no event": observed.values == 0}.items():
        chosen = marked & (counted > 0)
        for first, last in full_runs(bins[chosen], observed.take(chosen).groups, fewest):
            share = counted[chosen & (bins >= first) & (bins <= last)].sum() / counted[chosen].sum()
            yield outcome, first * step, (last + 1) * step, share


class Smoothed:
    """It holds a learner's calibration curve in each repeat."""

    def __init__(self, own: Forecasts) -> None:
        self.own, self._inflation = own, own.inflation * (_SLOPE_INFLATION if own.cross_validated else 1)
        repeats = own.repeats[: max(_MOST_ROWS_SMOOTHED // len(own.repeats[0].predicted), 1)]
        self.curves = [(repeat, curve) for repeat in repeats if (curve := fits.smooth_curve(*repeat))]

    def summary(self, alpha: float) -> list[Bounded]:
        """Give the slope, the intercept, observed over expected, and the mean gap."""
        slopes, intercepts = zip(*(fits.line_of(*repeat) for repeat in self.own.repeats), strict=True)
        ratios = [fits.observed_over_expected(*repeat) for repeat in self.own.repeats]
        logged = over_repeats([one._replace(estimate=np.log(one.estimate)) for one in ratios], alpha)
        slope = over_repeats(list(map(self._inflated, slopes)), alpha)
        return [slope, over_repeats(intercepts, alpha), Bounded(*np.exp(logged)), self._gap(alpha)]

    def band(self, points: np.ndarray, alpha: float) -> list[Bounded]:
        observed, predicted = self.own.every
        places = fits.scaled(observed, predicted, points)
        heights, variances = np.mean([curve.at(places) for _, curve in self.curves], axis=0)
        reach = critical_value(self.own.repeats[0].observed.freedom, alpha) * np.sqrt(
            self._inflation * np.abs(variances)
        )
        return [Bounded(*point) for point in fits.unscaled(observed, heights + np.outer([0, -1, 1], reach)).T]

    def _gap(self, alpha: float) -> Bounded:
        """Chance adds to a gap, in whatever direction the curve can bend. So the lower end is Scheffé's."""
        from scipy.special import chdtri, fdtri

        if not self.curves:
            return UNKNOWN
        gaps = [self._inflated(fits.mean_gap(*repeat, curve)) for repeat, curve in self.curves]
        (gap, variance, degrees), terms = np.mean(gaps, axis=0), len(self.curves[0][1].coefficients)
        bound = chdtri(terms, alpha) if np.isinf(degrees) else terms * fdtri(terms, degrees, 1 - alpha)
        low = np.maximum(gap - np.sqrt(bound * variance), 0)
        return Bounded(gap, low, gap + critical_value(degrees, alpha) * np.sqrt(variance))

    def _inflated(self, one: RepeatEstimate) -> RepeatEstimate:
        return one._replace(variance=self._inflation * one.variance)


def _smoothed(evidence: Evidence) -> dict[str, Smoothed]:
    return {
        learner: Smoothed(own) for learner, own in evidence.get(forecasts).items() if not _is_exact(own.every)
    }


def _is_exact(forecast: Forecast) -> bool:
    """Its errors are those of rounding, in which a test would find patterns."""
    observed, predicted = forecast
    return not observed.is_risk and np.abs(observed.values - predicted).max() <= 1e-9 * np.ptp(predicted)
