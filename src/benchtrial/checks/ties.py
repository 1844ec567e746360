"""Whether the rows that share a value belong to one subject, judged from the rows alone."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from ..tasks.sample import Sample
from .tally import tally

_MOST_COLUMNS_COMPARED, _MOST_ROWS_COMPARED = 40, 20_000
FEWEST_SUBJECTS = 10
_LEAST_SHARE_OF_VARIANCE = 0.15
_LEAST_Z = 4


@dataclass(frozen=True)
class Ties:
    """Each test compares a value with its neighbours in order, so that a count that merely predicts does not pass."""

    sample: Sample
    ids: np.ndarray  # by row, with NaN for a blank
    feature: int | None = None  # the position of the ids among the features, if they are there

    @cached_property
    def tally(self) -> tuple[np.ndarray, np.ndarray]:
        """Gives the ids in order, and how many rows have each."""
        return tally(without_gaps(self.ids))

    @cached_property
    def _rows(self) -> np.ndarray:
        """They come in the order of their ids, and within an id at random."""
        values, sizes = self.tally
        last = values[sizes[:-1].cumsum().searchsorted(_MOST_ROWS_COMPARED, "right")]
        rows = np.random.RandomState(0).permutation(np.flatnonzero(self.ids <= last))
        return rows[np.argsort(self.ids[rows], kind="stable")][:_MOST_ROWS_COMPARED]

    @cached_property
    def _subjects(self) -> np.ndarray:
        return pd.factorize(self.ids[self._rows])[0]

    @cached_property
    def _others(self) -> list[int]:
        first = range(min(len(self.sample.features.names), _MOST_COLUMNS_COMPARED + 1))
        return [j for j in first if j != self.feature][:_MOST_COLUMNS_COMPARED]

    def resemblance(self) -> tuple[float, float]:
        """Rates the features and the target: 1 if a subject's rows are equal, 0 if no more alike than others."""
        features, same = self.sample.features, np.diff(self._subjects) == 0

        def alike(column: np.ndarray, categorical: bool) -> float:
            gaps = np.nan_to_num(np.abs(np.diff(column[self._rows].astype(float))))
            gaps = gaps > 0 if categorical else gaps
            if np.count_nonzero(gaps[~same]) < 8 or not same.any():
                return np.nan
            return float(1 - gaps[same].mean() / gaps[~same].mean())

        each = np.array([alike(features.values[:, j], features.levels[j] is not None) for j in self._others])
        each = each[~np.isnan(each)]
        of_features = float(np.median(each)) if len(each) >= 2 else 0.0
        target, classes = self.sample.target_columns[0]
        return of_features, alike(target, classes is not None)

    @cached_property
    def are_repeated_measures(self) -> bool:
        """Each subject has each occasion at most once, and its own level of the target or fixed traits."""
        if self._subjects.max() + 1 < FEWEST_SUBJECTS:
            return False
        pairs = _pairs(self._subjects)
        # A glance at adjacent rows clears most features, which keeps a wide table quick.
        rows, same = self._rows[:2000], np.diff(self._subjects[:2000]) == 0
        values = self.sample.features.values[rows[:, None], self._others]
        met_next = (values[1:] == values[:-1])[same].sum(axis=0)
        strangers = values[np.random.RandomState(0).permutation(len(rows))]
        met_anywhere = (values == strangers).sum(axis=0)
        for j in compress(self._others, 4 * met_next < met_anywhere):
            occasions = pd.factorize(self.sample.features.values[self._rows, j], use_na_sentinel=False)[0]
            by_chance = pairs * _pairs(occasions) / _pairs(np.zeros_like(occasions))
            met = _pairs(pd.factorize(self._subjects * len(occasions) + occasions)[0])
            once_each = by_chance >= 10 and met <= by_chance / 50
            if once_each and (self._own_levels(occasions) or self._has_fixed_trait()):
                return True
        return False

    def _has_fixed_trait(self) -> bool:
        """Such a feature, as a treatment is, differs between subjects, and never within one."""
        changes = np.diff(self.sample.features.values[self._rows[:, None], self._others], axis=0) != 0
        within = np.diff(self._subjects) == 0
        return bool((changes.any(axis=0) & ~changes[within].any(axis=0)).any())

    def are_clusters(self, distinct: int) -> bool:
        """Each subject's rows stand together in the table, and have their own level of the target."""
        ids = without_gaps(self.ids)
        together = np.count_nonzero(ids[1:] != ids[:-1]) + 1 <= 1.1 * distinct
        return bool(
            together
            and self._subjects.max() + 1 >= FEWEST_SUBJECTS
            and self._own_levels(np.zeros_like(self._subjects))
        )

    def _own_levels(self, occasions: np.ndarray) -> bool:
        """Tells whether subjects' mean targets, given the occasion, stray from their neighbours' beyond their noise."""
        target, classes = self.sample.target_columns[0]
        target, subjects = target[self._rows], self._subjects
        if classes:
            target = target == np.bincount(target).argmax()
        target = pd.Series(target).rank().to_numpy()
        target = target - (np.bincount(occasions, target) / np.bincount(occasions))[occasions]
        sizes = np.bincount(subjects)
        means = np.bincount(subjects, target) / sizes
        within = ((target - means[subjects]) ** 2).sum() / max(len(target) - len(sizes), 1)
        bends = np.diff(means, 2) ** 2
        noise = within * np.convolve(1 / sizes, [1, 4, 1], "valid")
        # A step in a smooth effect bends two triples. Leaving out the largest keeps it from passing for subjects.
        usual = np.argsort(bends)[:-2]
        between = (bends[usual] - noise[usual]).mean() / 6
        # Overlapping triples double the variance of a mean of squares.
        chance = 2 * np.sqrt((noise[usual] ** 2).sum()) / len(usual) / 6
        return bool(between > max(_LEAST_Z * chance, _LEAST_SHARE_OF_VARIANCE * (between + within)))


def without_gaps(values: np.ndarray) -> np.ndarray:
    return values[~gaps] if (gaps := np.isnan(values)).any() else values


def _pairs(codes: np.ndarray) -> float:
    counts = np.bincount(codes)
    return float((counts * (counts - 1)).sum() / 2)
