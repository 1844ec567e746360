"""Grow trees some at a time, in one thread or several, and keep them."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from .layout import Trees, Workspace

_NODES_PER_BATCH = 2**14  # few enough to be still in the processor's cache when rows are sent down them
_MOST_WORDS_AHEAD = 2**24

T = TypeVar("T")


def batches_of(
    grow: Callable[[int, int, Trees, int, int], int],
    work: Workspace,
    first: int,
    stop: int,
    has_words: bool,
    has_decrease: bool = True,
) -> Iterator[Trees]:
    """It gives the trees from `first` to `stop` - 1, some at a time. Each batch is overwritten by the next."""
    room = _NODES_PER_BATCH + 2 * work.features.n_rows
    words = room if has_words else 0
    trees = Trees(
        np.empty(min(room, stop - first) + 1, np.int64),
        np.empty(room, np.int32),
        np.empty(room, np.int32),
        np.empty(room),
        np.empty(room if has_decrease else 0),
        np.empty(words + 1, np.int64),
    )
    while first < stop:
        if grown := grow(first, stop, trees, room, words):
            feature, left, value, decrease = (array[: trees.root[grown]] for array in trees[1:5])
            subsets = trees.subsets[: work.words_used[0] + 1]  # `goes_right` reads a word at any split
            yield Trees(trees.root[: grown + 1], feature, left, value, decrease, subsets)
        else:
            words *= 4
            trees = trees._replace(subsets=np.empty(words + 1, np.int64))
        first += grown


def kept(batches: Callable[[int, int], Iterator[Trees]], n_trees: int, threads: int) -> list[Trees]:
    shares = in_shares(lambda first, stop: list(_keep(batches(first, stop), stop - first)), n_trees, threads)
    return [trees for share in shares for trees in share]


def _keep(batches: Iterator[Trees], n_trees: int) -> Iterator[Trees]:
    """It cuts copies from a block that is meant to hold them all: many small ones cost a fault for every page."""
    free = np.empty(0, np.int64)
    for trees in batches:
        sizes, grown = [-(-array.nbytes // free.itemsize) for array in trees], len(trees.root) - 1
        if sum(sizes) > len(free):
            later = int(1.05 * sum(sizes) * (n_trees - grown) / grown)
            free = np.empty(sum(sizes) + min(later, _MOST_WORDS_AHEAD), np.int64)
        copies = []
        for array, size in zip(trees, sizes, strict=True):
            copies.append(free[:size].view(array.dtype)[: len(array)])
            copies[-1][:], free = array, free[size:]
        yield Trees(*copies)
        n_trees -= grown


def in_shares(work: Callable[[int, int], T], total: int, threads: int) -> list[T]:
    """Each thread gets the start and the end of its share of `total`."""
    if threads == 1:
        return [work(0, total)]
    ends = [total * part // threads for part in range(threads + 1)]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, ends[:-1], ends[1:]))
