"""A decision acts on every row whose risk is at or above a threshold."""

from collections.abc import Iterator

import numpy as np

from ..wald import kish_count
from .observed import Censored, Observed
from .pooled import RepeatEstimate, Share, share_of
from .risk_curves import net_benefit

# Rows of each outcome that are added to a variance, as in Agresti and Coull's interval. Few may have been flagged.
_UNSEEN_ROWS = 2


class Decision:
    """Censoring is allowed for among the flagged rows and among the others, apart.

    A side on which nobody was followed to the horizon takes the censoring weights of all rows. They count its events,
    but give it no predictive value.
    """

    def __init__(self, observed: Observed, risks: np.ndarray, threshold: float) -> None:
        self.observed, self.flagged, self._odds = observed, risks >= threshold, threshold / (1 - threshold)
        self._events, self._counted = np.zeros(len(risks)), observed.counted.copy()
        self._followed = np.full(len(risks), True)
        for side in (self.flagged, ~self.flagged):
            if len(own := observed.take(side)) and np.isfinite(own.mean()):
                self._events[side], self._counted[side] = own.completed(own.values), own.counted
            else:
                self._events[side] = (observed.values * observed.counted)[side] / own.sizes
                self._followed[side] = False

    @property
    def _cells(self) -> tuple[np.ndarray, ...]:
        true, false = (np.where(self.flagged, own, 0) for own in (self._events, 1 - self._events))
        missed, spared = (np.where(self.flagged, 0, own) for own in (self._events, 1 - self._events))
        return true, false, spared, missed

    def counts(self) -> list[float]:
        """They are the true and the false positives, and the true and the false negatives."""
        return [np.maximum(self.observed.sizes @ cell, 0) for cell in self._cells]

    def shares(self) -> Iterator[Share]:
        """They are the sensitivity, the specificity, the PPV and the NPV: each the right decisions among some rows."""
        (tp, fp, tn, fn), events = self._cells, self.observed.values > 0
        for right, wrong, among in (
            (tp, fn, events),
            (tn, fp, ~events),
            (tp, fp, self.flagged & self._followed),
            (tn, fn, ~self.flagged & self._followed),
        ):
            yield _share(self.observed, events == self.flagged, self._counted * among, right, right + wrong)

    def benefit(self, other: "Decision | None" = None) -> RepeatEstimate:
        """It is the net benefit, less that of another decision on the same rows."""
        found = self.observed.mean_of(self._benefits - (other._benefits if other else 0))
        unseen = _UNSEEN_ROWS * (1 + self._odds**2) / max(kish_count(self._counted + 1e-100), 1) ** 2
        return found._replace(variance=found.variance + unseen)

    @property
    def _benefits(self) -> np.ndarray:
        true, false = self._cells[:2]
        return true - false * self._odds


def risk_of(observed: Observed) -> Share:
    return _share(
        observed,
        observed.values > 0,
        observed.counted,
        observed.completed(observed.values),
        np.ones(len(observed)),
    )


def _share(
    observed: Observed, hits: np.ndarray, counted: np.ndarray, part: np.ndarray, whole: np.ndarray
) -> Share:
    """`hits` and `counted` are of the rows with a known outcome. `part` and `whole` are completed, for all rows."""
    if np.isnan(whole + part).any():
        return Share(np.nan, 0, np.inf)
    known = counted > 0
    groups = None if observed.groups is None else observed.groups[known]
    share = share_of(hits[known], counted[known] if observed.is_weighted else None, groups)
    if not (isinstance(observed, Censored) and share.rows and observed.sizes @ whole > 0):
        return share
    share = share._replace(
        estimate=float(np.clip(observed.sizes @ part / (observed.sizes @ whole), 0, 1).round(12))
    )
    # Censoring weights are estimated from these rows, which makes the share more precise than fixed ones would.
    spread = observed.mean_of((part - share.estimate * whole) / np.average(whole, weights=observed.weights))
    if not (spread.variance > 0 and 0 < share.estimate < 1):
        return share
    rows = share.estimate * (1 - share.estimate) / spread.variance
    return Share(share.estimate, rows, min(share.freedom, spread.freedom))


def benefit_curve(observed: Observed, risks: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    """It is blank where no flagged row was followed to the horizon."""
    if not isinstance(observed, Censored):
        return net_benefit(observed.values > 0, risks, thresholds, observed.weights)
    order = np.argsort(risks)
    starts, place = np.unique(risks[order].searchsorted(thresholds), return_inverse=True)
    flagged = (observed.take(order[start:]) for start in starts)
    size, risk = np.array([(own.sizes.sum(), own.mean() if len(own) else 0) for own in flagged])[place].T
    return size / observed.sizes.sum() * (risk - (1 - risk) * thresholds / (1 - thresholds))
