"""How often, of two rows, the one with the earlier event has the higher score.

A pair counts if one row has the event while the other is still followed, or has had a competing event. Two events at
one time are no pair, a row that is censored at that time outlasts the event, and equal scores earn one half.
"""

import numpy as np

from .censoring import RiskSets, Weights, ratio, uncensored


def concordance(
    truth: np.ndarray, scores: np.ndarray, weights: Weights = None, horizon: float | None = None
) -> float:
    """Gives Harrell's C, or NaN where no pair can be ordered.

    With a horizon it is Uno's: only the events by then count, and each pair is weighted for censoring.
    """
    weights = np.ones(len(truth)) if weights is None else weights
    pairs, (case, rival, inverse) = _Pairs(truth, scores), _roles(truth, weights, horizon)
    right, every = (inverse * pairs.later(weights) + pairs.earlier(weights * rival * inverse)) @ (
        weights * case * inverse
    )
    return float(right / every) if every else np.nan


def concordance_values(
    truth: np.ndarray, scores: np.ndarray, shares: np.ndarray, horizon: float | None = None
) -> np.ndarray:
    """Gives C plus each row's influence on it."""
    pairs, (case, rival, inverse) = _Pairs(truth, scores), _roles(truth, shares, horizon)
    once, twice = case * inverse, case * inverse**2
    # Each has two lines: the weight of a row's pairs that are ordered rightly, and of all its pairs.
    leads, trails = twice * pairs.later(shares), _reversed(pairs.earlier(shares * twice))
    over_rivals = once * pairs.earlier(shares * rival * inverse)
    as_rival = rival * inverse * _reversed(pairs.later(shares * once * rival.any()))
    right, every = (leads + over_rivals) @ shares
    if not every:
        return np.full(len(truth), np.nan)
    score = right / every
    lead, trail, over, under = (
        (own[0] - score * own[1]) / every for own in (leads, trails, over_rivals, as_rival)
    )
    values = score + lead + trail + over + under
    if horizon is None:
        return values
    return values + RiskSets(truth, shares).censoring_influence(truth[:, 0], 2 * lead + over + under)


def _roles(truth: np.ndarray, weights: np.ndarray, horizon: float | None) -> tuple[np.ndarray, ...]:
    """Marks the events that count and the competing ones, and gives the weight for censoring at each row's time."""
    time, status = truth.T
    if horizon is None:
        return status == 1, status > 1, np.ones(len(truth))
    return (status == 1) & (time <= horizon), status > 1, ratio(1, uncensored(truth, weights).before(time))


def _reversed(sums: np.ndarray) -> np.ndarray:
    """It turns the weight of lower scores into that of higher ones."""
    return np.array([sums[1] - sums[0], sums[1]])


class _Pairs:
    """For each row, it weighs the rows that end later or earlier: those with a lower score, and all of them."""

    def __init__(self, truth: np.ndarray, scores: np.ndarray) -> None:
        ends = 2 * np.unique(truth[:, 0], return_inverse=True)[1] + (truth[:, 1] != 1)
        self._order, self._ranks = np.argsort(ends), np.unique(scores, return_inverse=True)[1]
        last = (counts := np.bincount(ends)).cumsum()
        self._tied_from, self._tied_to = (last - counts)[ends], last[ends]

    def later(self, weights: np.ndarray) -> np.ndarray:
        return self._between(weights, self._tied_to, np.full_like(self._order, len(weights)))

    def earlier(self, weights: np.ndarray) -> np.ndarray:
        return self._between(weights, np.zeros_like(self._order), self._tied_from)

    def _between(self, weights: np.ndarray, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        """The rows are parted by each bit of their score's rank in turn, and every range follows its own row's bits."""
        sums = np.zeros((2, len(weights)))
        if not weights.any():
            return sums
        ranks, weights = self._ranks[self._order], weights[self._order]
        running, zeros = np.zeros(len(ranks) + 1), np.zeros(len(ranks) + 1, np.intp)

        def within(values: np.ndarray) -> np.ndarray:
            np.cumsum(values, out=running[1:])
            return running[stop] - running[start]

        sums[1] = within(weights)
        for bit in reversed(range(int(ranks.max()).bit_length())):
            low, own_high = ranks & (1 << bit) == 0, self._ranks & (1 << bit) > 0
            sums[0] += own_high * within(weights * low)
            np.cumsum(low, out=zeros[1:])
            start, stop = (np.where(own_high, zeros[-1] + at - zeros[at], zeros[at]) for at in (start, stop))
            parted = np.argsort(~low, kind="stable")
            ranks, weights = ranks[parted], weights[parted]
        sums[0] += within(weights) / 2
        return sums
