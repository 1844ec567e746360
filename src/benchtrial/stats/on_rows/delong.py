"""DeLong's test compares AUCs on one set of rows, by ranks."""

from dataclasses import dataclass

import numpy as np

from ..paired import Estimate, has_variance, t_estimate

FEWEST_FOR_NORMAL = 30  # rows of each class; with fewer, the normal approximation is too bold
_NORMAL = 1e12  # degrees of freedom


@dataclass(frozen=True)
class Placements:
    """A row's placement is the share of the other class that it is ranked rightly against. A tie earns one half."""

    of_events: np.ndarray
    of_others: np.ndarray

    @staticmethod
    def of(events: np.ndarray, scores: np.ndarray) -> "Placements":
        positive, negative = scores[events], scores[~events]
        return Placements(_share_below(positive, negative), 1 - _share_below(negative, positive))

    def __sub__(self, other: "Placements") -> "Placements":
        return Placements(self.of_events - other.of_events, self.of_others - other.of_others)

    @property
    def error(self) -> float:
        """The standard error of an AUC, or of a difference between two, needs two rows of each class."""
        sides = [side for side in (self.of_events, self.of_others) if has_variance(side)]
        return float(np.sqrt(sum(side.var(ddof=1) / len(side) for side in sides)))

    def test(self, alpha: float) -> Estimate:
        rarer = min(len(self.of_events), len(self.of_others))
        freedom = _NORMAL if rarer >= FEWEST_FOR_NORMAL else rarer - 1
        return t_estimate("delong", float(self.of_events.mean()), self.error, freedom, alpha)


def _share_below(scores: np.ndarray, others: np.ndarray) -> np.ndarray:
    rising = np.sort(others)
    return (rising.searchsorted(scores, "left") + rising.searchsorted(scores, "right")) / (2 * len(others))
