from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import count_of
from ..measures import Measure
from ..measures.censored import AT_HORIZON
from ..tasks import Prediction
from .splits import SplitId


@dataclass(frozen=True)
class Tested:
    """It holds what one fit said about its test rows."""

    split: SplitId
    rows: np.ndarray
    truth: np.ndarray
    prediction: Prediction
    groups: np.ndarray | None = None
    weights: np.ndarray | None = None
    remember: Callable[[str, Callable[[], list[float]]], list[float]] = lambda key, compute: compute()
    """It gives further scores of this fit, from the store if it has them under that key."""

    def score(self, measure: Measure, positions: np.ndarray) -> float:
        """Score its test rows at these positions, which may repeat."""
        weights = None if self.weights is None else self.weights[positions]
        return measure.score(self.truth[positions], self.prediction.take(positions), weights)


def by_repeat(fits: Sequence[Tested]) -> dict[int, list[Tested]]:
    """A repeat's folds come in the order of their first rows, so that equal partitions are listed alike."""
    repeats: dict[int, list[Tested]] = {fit.split[0]: [] for fit in fits}
    for fit in sorted(fits, key=lambda fit: fit.rows[0]):
        repeats[fit.split[0]].append(fit)
    return repeats


def joined(fits: Sequence[Tested]) -> tuple[np.ndarray, Prediction, np.ndarray | None]:
    """Put their truths, predictions and weights end to end."""
    weights = [fit.weights for fit in fits if fit.weights is not None]
    truth, prediction = np.concatenate([fit.truth for fit in fits]), [fit.prediction for fit in fits]
    return truth, Prediction.joined(prediction), np.concatenate(weights) if weights else None


def units_behind(fits: Sequence[Tested], by_class: bool, measure: str = "") -> tuple[int, str]:
    """Count the independent things that a score of these fits rests on, as a number and as a phrase.

    With `by_class`, the score is one in which the rarer of two classes counts as much as the other. A score of
    survival rests on the events: those by the horizon, if the `measure` stops there.
    """
    truth = np.concatenate([fit.truth for fit in fits])
    groups = np.concatenate([fit.rows if fit.groups is None else fit.groups for fit in fits])
    if weights := [fit.weights for fit in fits if fit.weights is not None]:
        counted = np.concatenate(weights) > 0
        truth, groups = truth[counted], groups[counted]
    noun = "row" if fits[0].groups is None else "group"
    if timeline := fits[0].prediction.timeline:
        return _survival_units(truth, groups, noun, timeline.horizon if measure in AT_HORIZON else np.inf)
    if by_class and len(labels := np.unique(truth)) == 2:
        units = min(len(np.unique(groups[truth == label])) for label in labels)
        return units, f"{count_of(units, noun)} with the rarer class"
    units = len(np.unique(groups))
    return units, count_of(units, noun)


def _survival_units(truth: np.ndarray, groups: np.ndarray, noun: str, horizon: float) -> tuple[int, str]:
    time, status = truth.T
    events = (status == 1) & (time <= horizon)
    sides = {"with the event": events}
    if horizon < np.inf:
        known = (status > 0) | (time >= horizon)
        sides = {
            "with the event by the horizon": events,
            "known to be without the event at the horizon": known & ~events,
        }
    units, described = min((len(np.unique(groups[rows])), described) for described, rows in sides.items())
    return units, f"{count_of(units, noun)} {described}"
