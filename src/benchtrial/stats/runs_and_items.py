"""On a fixed test set, a difference is uncertain because of the runs, of the items, or of both.

benchmarks/error_rates_runs_and_items.py measures what these tests give.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from .noise import NORMAL, Noise, average, pooled, unit_weights
from .paired import TIE, Estimate, agreeing, differences, mcnemar_test

FEWEST_RUNS, FEWEST_ITEMS, FEWEST_CLUSTERS = 2, 10, 5
NO_NOISE = "no run or item changes the difference, so nothing shows its uncertainty"
_MOST_AGAINST = {2: 2, 3: 6}  # runs; against more, Welch's degrees of freedom are too bold
_MOVE_TOGETHER = 1.3  # z; independent runs exceed it in about a tenth of studies
# A cluster's sum has a variance of its size to the power 1 if its items are independent, and 2 if they are alike.
_SPREAD_BY_SIZE = 1.5
_NONE = Noise()


def over_its_runs(scores: np.ndarray) -> np.ndarray:
    """Give each item's mean, without copying a single run."""
    return scores[0] if len(scores) == 1 else scores.mean(axis=0)


class ItemDesign:
    """The items are independent, or their clusters are."""

    def __init__(self, count: int, groups: np.ndarray | None) -> None:
        self.count = count
        self._groups = None if groups is None else np.unique(groups, return_inverse=True)[1]
        self.clusters = None if self._groups is None else int(self._groups.max(initial=-1)) + 1

    @property
    def too_few(self) -> bool:
        return self.count < FEWEST_ITEMS if self.clusters is None else self.clusters < FEWEST_CLUSTERS

    def influence(self, values: np.ndarray) -> np.ndarray:
        """Its squares sum to the variance of the values' mean. For clusters, that is the jackknife's."""
        least, most = values.min(), values.max()
        centred = values - values.mean() if most - least > TIE * max(most, -least) else np.zeros(self.count)
        if self._groups is None:
            return centred / np.sqrt(self.count * max(self.count - 1, 1))
        return np.bincount(self._groups, centred) / self.count * np.sqrt(self._leverage)

    def variance(self, values: np.ndarray) -> float:
        influence = self.influence(values)
        return float(influence @ influence)

    @cached_property
    def freedom(self) -> float:
        """Clusters get Bell and McCaffrey's, which a few large ones lower."""
        if self._groups is None or self.clusters == 1:
            return max((self.clusters or self.count) - 1, 1)
        # The residuals have the covariance diag(spread) + shares·pullᵀ + pull·sharesᵀ, which is never built.
        shares, weights, spread = self._shares, self._leverage, self._shares**_SPREAD_BY_SIZE
        pull = spread.sum() * shares / 2 - spread
        both = weights * shares * pull
        squares = (weights * spread) @ (weights * spread + 4 * both)
        squares += 2 * both.sum() ** 2 + 2 * (weights @ shares**2) * (weights @ pull**2)
        return float((weights @ spread + 2 * both.sum()) ** 2 / squares)

    @cached_property
    def _shares(self) -> np.ndarray:
        assert self._groups is not None
        return np.bincount(self._groups) / self.count

    @cached_property
    def _leverage(self) -> np.ndarray:
        return (1 - 1 / len(self._shares)) / np.maximum(1 - self._shares, TIE) ** 2


@dataclass(frozen=True)
class RunSpread:
    """It says how one learner's runs vary."""

    count: int
    variance: float = np.nan  # of a run's score
    residual: float = 0.0  # the part of that which is the luck of each run on each item

    @classmethod
    def on_items(cls, scores: np.ndarray, design: ItemDesign) -> "RunSpread":
        if (count := len(scores)) < 2:
            return cls(count)
        residual = sum(map(design.variance, scores - scores.mean(axis=0))) / (count - 1)
        means = scores.mean(axis=1)
        return cls(count, float(differences(means, means[0]).var(ddof=1)), residual)

    @property
    def noise(self) -> Noise:
        """The spread over items holds the residual already, so only what exceeds it is added."""
        if not (excess := self.variance - self.residual) > 0:
            return Noise()
        # A small excess is uncertain. Satterthwaite's square of its share is needed only with two runs.
        share = (excess / self.variance) ** (2 if self.count == 2 else 1)
        return Noise(excess / self.count, (self.count - 1) * share)


def over_runs(spreads: Sequence[RunSpread]) -> Noise:
    """It is Welch's, or has Hsu's degrees of freedom where very few runs meet many."""
    noise, counts = pooled([one.noise for one in spreads]), [one.count for one in spreads if one.count > 1]
    return Noise(noise.variance, min(noise.freedom, min(counts) - 1)) if too_uneven(counts) else noise


def too_uneven(counts: Sequence[int]) -> bool:
    return bool(counts) and max(counts) > _MOST_AGAINST.get(min(counts), np.inf)


@dataclass(frozen=True)
class Difference:
    """It is one learner's score on a dataset less another's. With one learner, it is that score itself."""

    scores: tuple[float, ...]
    runs: tuple[RunSpread, ...]
    design: ItemDesign | None = None
    item_noise: Noise = _NONE
    won_and_lost: tuple[int, int] | None = None  # where each independent item is scored once, as 0 or 1

    @classmethod
    def on_items(cls, each: Sequence[np.ndarray], groups: np.ndarray | None) -> Self | None:
        """Each learner has its runs by the items. Only those items count that every one of these runs has."""
        shared = ~np.any([np.isnan(own).any(axis=0) for own in each], axis=0)
        if not shared.any():
            return None
        if not shared.all():
            each, groups = [own[:, shared] for own in each], None if groups is None else groups[shared]
        design, means = ItemDesign(int(shared.sum()), groups), [over_its_runs(own) for own in each]
        if groups is None and all(len(own) == 1 and ((own == 0) | (own == 1)).all() for own in each):
            other = means[1] if len(each) == 2 else 0
            counts = int(np.count_nonzero(means[0] > other)), int(np.count_nonzero(means[0] < other))
            noise = Noise(sum(counts) / design.count**2)  # McNemar's; a learner's own score gets Wilson's
        else:
            gaps = means[0] if len(each) == 1 else differences(*means)
            noise, counts = Noise(design.variance(gaps), design.freedom), None
        runs = tuple(RunSpread.on_items(own, design) for own in each)
        return cls(tuple(float(own.mean()) for own in means), runs, design, noise, counts)

    @property
    def value(self) -> float:
        return self.scores[0] if len(self.scores) == 1 else float(differences(*np.array(self.scores)))

    @cached_property
    def noise(self) -> Noise:
        return pooled([self.item_noise, over_runs(self.runs)])

    def test(self, alpha: float) -> Estimate | str:
        if self.design and self.won_and_lost and len(self.scores) == 2:
            estimate = mcnemar_test(*self.won_and_lost, self.design.count, alpha)
            return replace(estimate, spread=(float(np.sqrt(self.noise.variance)), NORMAL))
        if self.noise.variance <= (TIE * max(map(abs, self.scores))) ** 2:
            return NO_NOISE
        return self.noise.test(self._name, self.value, alpha)

    @property
    def _name(self) -> str:
        if self.design is None:
            return "welch"
        if any(one.count > 1 for one in self.runs):
            return "runs-and-items"
        return "items-t" if self.design.clusters is None else "clustered-t"


def average_test(gaps: np.ndarray, parts: Sequence[Noise], units: np.ndarray, alpha: float) -> Estimate | str:
    """Test the mean over exactly these datasets, from the noise within each."""
    noise = average(parts, units)
    return noise.test("fixed-t", unit_weights(units) @ gaps, alpha) if noise.variance > 0 else NO_NOISE


def allowing_for_shared_runs(
    plain: Estimate, by_seed: Sequence[np.ndarray], item_noise: Noise, units: np.ndarray, alpha: float
) -> Estimate:
    """One trained model may be scored on every dataset, and then its luck does not average out.

    `by_seed` has each learner's seeds by datasets. If a seed's scores move together, a test of each seed's mean must
    agree. Always to ask for that would cost separate trainings most of their degrees of freedom.
    """
    by_seed = [own * unit_weights(units) for own in by_seed if len(own) > 1]
    if not by_seed:
        return plain
    centred = np.vstack([own - own.mean(axis=0) for own in by_seed])
    products = centred.T @ centred
    alone = products.diagonal()
    by_chance = 2 * max(alone.sum() ** 2 - alone @ alone, 0) / (len(centred) - len(by_seed))
    if products.sum() - alone.sum() <= _MOVE_TOGETHER * np.sqrt(by_chance) + TIE * alone.sum():
        return plain
    runs = over_runs([RunSpread(len(own), own.sum(axis=1).var(ddof=1)) for own in by_seed])
    name = "fixed-t-and-seeds"
    return agreeing(name, plain, pooled([item_noise, runs]).test(name, plain.difference, alpha))
