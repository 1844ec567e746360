"""The coordinator shares this work with any idle workers, and can do it alone."""

import pickle
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

from .local import LocalSlot, put_back, take_idle

MOST_HELPERS = 3
Item = TypeVar("Item")
Value = TypeVar("Value")


def share(function: Callable[[Item], Value], items: Sequence[Item]) -> Callable[[], list[Value]]:
    """Workers start on the items now. The function that is returned does the rest, and gives every value.

    A worker takes an item only once it is ready, so one that is still starting delays nothing.
    """
    waiting = deque(range(len(items)))
    values: list[Future[Value | None]] = [Future() for _ in items]

    def take() -> int | None:
        with suppress(IndexError):
            return waiting.popleft()
        return None

    def assist(slot: LocalSlot) -> None:
        while slot.worker.is_running and (position := take()) is not None:
            value = None
            try:
                with suppress(pickle.PicklingError, AttributeError, TypeError):
                    value = slot.worker.call(function, items[position])
            finally:
                values[position].set_result(value)

    helpers = take_idle(MOST_HELPERS)
    for slot in helpers:
        slot.thread.submit(assist, slot)
    put_back(helpers)  # whatever they are given next waits its turn

    def finish() -> list[Value]:
        try:
            while (position := take()) is not None:
                values[position].set_result(function(items[position]))
        finally:
            waiting.clear()
        # What a worker could not do is done here, where an error can be seen.
        return [value.result() or function(item) for value, item in zip(values, items, strict=True)]

    return finish
