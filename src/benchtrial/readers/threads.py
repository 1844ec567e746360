"""This module uses several cores for the parts of a long table. Arrow and NumPy release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from threading import current_thread
from typing import TypeVar

Part = TypeVar("Part")
Done = TypeVar("Done")

_NAME = "benchtrial-reader"
_MOST_THREADS = 4
_FEWEST_ROWS = 20_000  # below which threads mostly wait for the GIL


def each_in_table(rows: int, parts: Iterable[Part], work: Callable[[Part], Done]) -> Iterator[Done]:
    """It works as `map` does, with results and errors in order, but on several cores if the table is long."""
    # Threads that waited for threads could all be waiting.
    if rows < _FEWEST_ROWS or current_thread().name.startswith(_NAME):
        yield from map(work, parts)
        return
    started = deque[Future[Done]]()
    for part in parts:
        # The context says how a message spells an option.
        started.append(_threads(os.getpid()).submit(copy_context().run, work, part))
        if len(started) > 2 * _MOST_THREADS:  # so that memory holds few parts at once
            yield started.popleft().result()
    while started:
        yield started.popleft().result()


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    """Each process has its own, since a forked child has none of its parent's."""
    return ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS), _NAME)
