"""Estimates from follow-up that may end before the event.

`truth` has two columns: the time, and the status, which is 0 for a censored row, 1 for the event, and above 1 for
an event that competes with it. At one time, events come before censoring.
"""

from typing import NamedTuple

import numpy as np

Weights = np.ndarray | None


class Steps(NamedTuple):
    """A step function, which has `values[i]` from `times[i]` on."""

    times: np.ndarray
    values: np.ndarray
    start: float

    def at(self, times: np.ndarray | float) -> np.ndarray:
        return np.append(self.start, self.values)[self.times.searchsorted(times, "right")]

    def before(self, times: np.ndarray | float) -> np.ndarray:
        return np.append(self.start, self.values)[self.times.searchsorted(times, "left")]


class RiskSets:
    """It tallies the rows by their distinct times."""

    def __init__(self, truth: np.ndarray, weights: Weights = None) -> None:
        self.times, self.rank = np.unique(truth[:, 0], return_inverse=True)
        self.status = truth[:, 1]
        self.weights = np.ones(len(truth)) if weights is None else weights
        self.censored, self.ended = self.tally(self.status == 0), self.tally(self.status > 0)
        self.at_risk = from_end(self.censored + self.ended)
        # Those who could be censored at a time have had no event by it.
        self.censorable = self.censored + np.append(self.at_risk[1:], 0)

    def tally(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.rank, self.weights * values, len(self.times))

    def free_of_events(self) -> Steps:
        return Steps(self.times, np.cumprod(1 - ratio(self.ended, self.at_risk)), 1.0)

    def uncensored(self) -> Steps:
        return Steps(self.times, np.cumprod(1 - ratio(self.censored, self.censorable)), 1.0)

    def censoring_influence(self, needed_until: np.ndarray, terms: np.ndarray) -> np.ndarray:
        """Gives each row's influence, through the censoring weights, on the mean of the terms.

        A row's term is divided by the chance of staying uncensored until just before its `needed_until`.
        """
        passed = self.times.searchsorted(needed_until, "left")
        later = from_end(np.bincount(passed, self.weights * terms, len(self.times) + 1))[1:]
        jump = ratio(later, np.append(self.at_risk[1:], 0))
        expected = jump * ratio(self.censored, self.censorable)
        return (self.status == 0) * (jump - expected)[self.rank] - (expected.cumsum() - expected)[self.rank]


def from_end(values: np.ndarray) -> np.ndarray:
    return values[::-1].cumsum()[::-1]


def ratio(above: np.ndarray | float, below: np.ndarray) -> np.ndarray:
    """It is 0 where there is nothing to divide by."""
    return np.where(below > 0, above / np.where(below > 0, below, 1), 0)


def kaplan_meier(truth: np.ndarray, weights: Weights = None) -> Steps:
    """Estimates the chance of being free of every kind of event."""
    return RiskSets(truth, weights).free_of_events()


def incidence(truth: np.ndarray, weights: Weights = None, cause: int = 1) -> Steps:
    """Gives Aalen and Johansen's risk of one cause, which is 1 minus Kaplan-Meier's curve if none competes."""
    sets = RiskSets(truth, weights)
    hazard = ratio(sets.tally(sets.status == cause), sets.at_risk)
    return Steps(sets.times, np.cumsum(sets.free_of_events().before(sets.times) * hazard), 0.0)


def uncensored(truth: np.ndarray, weights: Weights = None) -> Steps:
    """Estimates the chance that follow-up goes on, by the reverse Kaplan-Meier method."""
    return RiskSets(truth, weights).uncensored()


def at_risk(truth: np.ndarray, times: np.ndarray | float) -> np.ndarray:
    return len(truth) - np.sort(truth[:, 0]).searchsorted(times, "left")


def outcome_by(truth: np.ndarray, horizon: float, weights: Weights = None) -> tuple[np.ndarray, np.ndarray]:
    """Marks the rows with the event by the horizon, and gives the censoring weights, without `weights` in them.

    A row that is censored by then weighs 0.
    """
    time, status = truth.T
    outlasted = _outlasted(truth, horizon)
    known = (status > 0) | (time >= outlasted)
    chance = uncensored(truth, weights).before(np.minimum(time, outlasted))
    return (status == 1) & (time <= horizon), ratio(known, chance)


def censoring_influence(
    truth: np.ndarray, horizon: float, terms: np.ndarray, weights: Weights = None
) -> np.ndarray:
    """Added to terms that hold `outcome_by`'s weights, it makes their variance allow for estimating those."""
    return RiskSets(truth, weights).censoring_influence(
        np.minimum(truth[:, 0], _outlasted(truth, horizon)), terms
    )


def followed_to(truth: np.ndarray, horizon: float) -> bool:
    """Says whether the rows show the risk by the horizon: one is still at risk then, or the last ones had events."""
    time, status = truth.T
    return bool(len(time) and (time.max() >= horizon or status[time == time.max()].all()))


def _outlasted(truth: np.ndarray, horizon: float) -> float:
    """Gives the time that a row must reach to count as free of the event.

    Usually that is just after the horizon. But where follow-up was cut at the horizon, the few rows beyond it cannot
    stand for the many that end there.
    """
    time, status = truth.T
    cut = np.count_nonzero((time == horizon) & (status == 0)) > np.count_nonzero(time > horizon)
    return horizon if cut else float(np.nextafter(horizon, np.inf))
