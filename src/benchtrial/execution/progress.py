"""Tell the user, on standard error, how the work is going."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from functools import partial
from time import monotonic
from typing import TypeVar

from ..errors import printable
from ..notices import Notice

T = TypeVar("T")
_LOG_EVERY = 30.0


class Progress:
    def __init__(self, quiet: bool = False) -> None:
        self._quiet = quiet

    def say(self, told: Notice) -> None:
        self._print(printable(told.text))

    def warn(self, told: Notice) -> None:
        """Even a quiet run says this."""
        print(printable(f"Caution: {told.text}"), file=sys.stderr, flush=True)

    def _print(self, text: str) -> None:
        if not self._quiet:
            print(text, file=sys.stderr, flush=True)

    def track(self, items: Sequence[T], label: str) -> Iterator[T]:
        with self.bar(label, len(items), len(items)) as advance:
            for item in items:
                yield item
                advance(1, 1)

    @contextmanager
    def bar(self, label: str, count: int, weight: float) -> Iterator[Callable[[int, float], None]]:
        """The time remaining follows the weights, since jobs differ in length by a factor of thousands."""
        done, weight_done, started = 0, 0.0, monotonic()
        logged, live = started, not self._quiet and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        with _live_bar(label, weight) if live else nullcontext() as update:

            def advance(more: int, more_weight: float) -> None:
                nonlocal done, weight_done, logged
                done, weight_done, now = done + more, weight_done + more_weight, monotonic()
                if now - logged > (0.1 if live else _LOG_EVERY) and weight_done:
                    left = timedelta(
                        seconds=round((now - started) * max(weight - weight_done, 0) / weight_done)
                    )
                    text, logged = f"{done:,} of {count:,}, about {left} left", now
                    if update:
                        update(completed=weight_done, description=text)
                    else:
                        self._print(f"{label}: {text}")

            yield advance


@contextmanager
def _live_bar(label: str, weight: float) -> Iterator[Callable[..., None]]:
    from rich.console import Console
    from rich.progress import BarColumn, TextColumn
    from rich.progress import Progress as Bars

    console = Console(file=sys.stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)
    columns = TextColumn(label), BarColumn(), TextColumn("{task.description}")
    with Bars(*columns, console=console, transient=True, refresh_per_second=4, redirect_stdout=False) as bars:
        yield partial(bars.update, bars.add_task("", total=weight))
