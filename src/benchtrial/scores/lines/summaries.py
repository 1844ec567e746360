"""This module decides whether a row or a column that is named like a summary is one, going by its values.

`own` holds its values, and each row of `others` those of a row or column whose name raises no doubt.
"""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from benchtrial.errors import BenchtrialError
from benchtrial.notices import option

from ...readers.cells.words import Summary
from ...readers.names import shown
from .derived import printed_step

_NAMED_SO = "is named like a summary or a count, but its values do not show that it is one"
_MOST = 2 / 3  # of the cells, since printed tables have slips

_STATISTICS: dict[Summary, list[Callable[..., Any]]] = {
    "mean": [np.nanmean, lambda values, axis: np.exp(np.nanmean(np.log(values), axis))],
    "median": [np.nanmedian],
    "total": [np.nansum, np.nanmean],
    "extreme": [np.nanmin, np.nanmax],
    "spread": [
        np.nanstd,
        partial(np.nanstd, ddof=1),
        lambda values, axis: np.nanstd(values, axis, ddof=1) / np.sqrt(len(values)),
    ],
}


def unclear(origin: str, line: str, name: str, otherwise: str, doubt: str = _NAMED_SO) -> BenchtrialError:
    return BenchtrialError(
        f"In {origin}, the {line} {shown(name)} {doubt}. Leave it out with {option('ignore', name)}, or give "
        f"{option('keep', name)} if it is {otherwise}."
    )


def is_summary(kind: Summary, own: np.ndarray, others: np.ndarray) -> bool:
    """It is False where the values leave it open."""
    filled = own[~np.isnan(own)]
    if not len(filled):
        return True
    if np.isnan(others).all():
        return False
    with quietly():
        if any(_equals(own, statistic(others, axis=0), others) for statistic in _STATISTICS.get(kind, [])):
            return True
        if kind in ("mean", "median", "spread"):
            return False
        if kind in ("tally", "extreme") and _counts_wins(own, others):
            return True
        if is_whole(filled) and not is_whole(others) and share_near(own, others, 1.25) < _MOST:
            return True
        if kind in _STATISTICS:
            return False
        if kind == "rank" and filled.min() < 1:
            return False
        if kind == "rank" and _are_ranks(filled, others):
            return True
        if kind == "p-value" and filled.min() >= 0 and filled.max() <= 1:
            return len(filled) < len(own) or share_near(own, others, 1.1) < _MOST
        if len(filled) < len(own) and share_near(own, others, 1.25) < _MOST:
            return True  # blank for the learner that the others are set against
        alike = np.nanmedian(np.nanmax(np.abs(others), 0) / np.nanmin(np.abs(others), 0)) < 3
        return bool(alike and share_near(own, others, 5) < 1 / 2)


def share_near(own: np.ndarray, others: np.ndarray, factor: float) -> float:
    """A cell is near if it is within that factor of the others' range."""
    with quietly():
        low, high = np.nanmin(others, axis=0), np.nanmax(others, axis=0)
        near = (own >= np.minimum(low / factor, low * factor)) & (
            own <= np.maximum(high / factor, high * factor)
        )
        return float(np.mean(near[~np.isnan(own + low)]))


def relative_size(own: np.ndarray, others: np.ndarray) -> float:
    with quietly():
        return float(np.nanmedian(own / np.nanmin(np.abs(others), axis=0)))


def is_whole(values: np.ndarray) -> bool:
    return bool((values[~np.isnan(values)] % 1 == 0).all())


def _equals(own: np.ndarray, expected: np.ndarray, others: np.ndarray) -> bool:
    """They are compared as far as both are printed. A round 1.0 is not taken to stand for anything from 0 to 2."""
    step = printed_step(others[~np.isnan(others)])
    own_step = np.minimum(printed_step(own[~np.isnan(own)]), np.maximum(step, np.abs(expected) / 50))
    close = np.abs(own - expected) <= np.maximum(own_step, step / 2) + 1e-6 * np.abs(expected)
    return bool(np.mean(close[~np.isnan(own + expected)]) >= _MOST)


def _counts_wins(own: np.ndarray, others: np.ndarray) -> bool:
    """The measure may run either way, and ties may count or not."""
    for end in (np.nanmax, np.nanmin):
        best = others == end(others, axis=1, keepdims=True)
        alone = best & (best.sum(axis=1, keepdims=True) == 1)
        if np.array_equal(own, best.sum(axis=0)) or np.array_equal(own, alone.sum(axis=0)):
            return True
    return False


def _are_ranks(values: np.ndarray, others: np.ndarray) -> bool:
    count = len(values)
    if values.max() > count:
        return False
    return bool(np.nanmax(others) <= 1 or abs(values.mean() / ((count + 1) / 2) - 1) < 0.02)


@contextmanager
def quietly() -> Iterator[None]:
    """Blank cells give NaN, which compares as false."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning), np.errstate(all="ignore"):
        yield
