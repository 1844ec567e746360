"""A paper computes some columns from others, such as the gain of its method over the best rival."""

from collections.abc import Iterator
from itertools import compress, permutations
from typing import Any

import numpy as np

_FEWEST_ROWS = 4
_MOST_COLUMNS = 50  # more were not typed for print, and the search is cubic


def derived_columns(columns: dict[str, np.ndarray]) -> list[str]:
    """These equal, as printed, an absolute or relative difference of larger columns."""
    if not 3 <= len(columns) <= _MOST_COLUMNS:
        return []
    names, table = list(columns), np.column_stack(list(columns.values()))
    if len(table := table[~np.isnan(table).any(axis=1)]) < _FEWEST_ROWS:
        return []
    sizes = np.median(np.abs(table), axis=0)
    return [
        name
        for j, name in enumerate(names)
        if _is_difference(table[:, j], table[:, sizes > 2 * sizes[j]])
        or _is_difference(table[:, j], np.delete(table, j, axis=1), in_percent=True)
    ]


def _is_difference(column: np.ndarray, sources: np.ndarray, in_percent: bool = False) -> bool:
    if sources.shape[1] < 2:
        return False
    pairs = list(permutations(sources.T, 2))
    for j, own in enumerate(sources.T):
        rivals = np.delete(sources, j, axis=1)
        pairs += [(own, rivals.max(axis=1)), (rivals.min(axis=1), own)]
    own_step, step = printed_step(column), printed_step(sources)

    def trials(wanted: np.ndarray, first: np.ndarray, second: np.ndarray) -> Iterator[tuple[np.ndarray, Any]]:
        """For each scale it yields where the difference is the wanted one, and the rounding allowed."""
        for scale in (100, 100 / first, 100 / second) if in_percent else (1,):
            rounding = own_step / 2 + step * np.abs(scale) + 1e-9
            yield np.abs(wanted - (first - second) * scale) <= rounding, rounding

    with np.errstate(all="ignore"):
        # The first row rules out nearly every pair, and can be tried on all of them at once.
        heads = np.array([(first[0], second[0]) for first, second in pairs])
        possible = np.any([fits for fits, _ in trials(column[:1], *heads.T)], axis=0)
        return any(
            fits.all() and np.ptp(column) > 5 * np.median(rounding)
            for pair in compress(pairs, possible)
            for fits, rounding in trials(column, *pair)
        )


def printed_step(values: np.ndarray) -> float:
    return next(
        (10.0**-digits for digits in range(7) if np.allclose(values, values.round(digits), 0, 1e-9)), 0.0
    )
