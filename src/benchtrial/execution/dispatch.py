"""Hand out jobs in batches, and pass on each job as it ends."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import ceil
from queue import Empty, SimpleQueue
from time import monotonic

from ..errors import IncompleteError
from ..protocol.sections import Limits
from ..resampling.splits import SplitId
from ..store.job import Job
from .batch import Batch, PickledRows
from .pool import Pool, Slot, SlotLost

_MOST_LOSSES_IN_A_ROW = 100
_COUNT_EVERY = 1.0
_START_SECONDS = 1.5  # of a worker, roughly


@dataclass(eq=False)
class _Backlog:
    """What is left of a series."""

    whole: Batch
    splits: deque[SplitId]
    seconds: float | None = None  # of one job, as measured
    suspects: list[SplitId] = field(default_factory=list)  # whose process died once
    failed: bool = False

    def jobs_per_batch(self, batch_seconds: float) -> int:
        return max(1, int(batch_seconds / self.seconds)) if self.seconds else 1


@dataclass
class _Running:
    backlog: _Backlog
    waiting: list[SplitId]
    alone: bool


def dispatch(
    batches: list[Batch], rows: PickledRows, pool: Pool, limits: Limits
) -> Iterator[tuple[Batch, Job] | None]:
    """Cut each batch to what the pool takes, and yield each job with the batch that was given for it.

    It yields None now and then while nothing arrives. After a failure, the rest of its series is not run.
    """
    backlogs = [_Backlog(batch, deque(batch.splits)) for batch in batches]
    queue, running, losses = deque(backlogs), dict[Slot, _Running](), 0
    events: SimpleQueue[tuple[Slot, Job | BaseException | None]] = SimpleQueue()
    suspected: deque[_Backlog] = deque()
    wanted, counted, heard = 0, -_COUNT_EVERY, monotonic()

    def run(slot: Slot, batch: Batch) -> None:
        try:
            for job in slot.run(batch, rows):
                events.put((slot, job))
            events.put((slot, None))
        except BaseException as error:
            events.put((slot, error))

    def start(slot: Slot, backlog: _Backlog, splits: list[SplitId], alone: bool) -> None:
        running[slot] = _Running(backlog, list(splits), alone)
        batch = replace(
            backlog.whole, splits=splits, seconds=limits.seconds, memory_mb=limits.memory_mb, fresh=alone
        )
        slot.thread.submit(run, slot, batch)

    def next_in_queue() -> _Backlog | None:
        while queue and (queue[0].failed or queue[0].suspects or not queue[0].splits):
            queue.popleft()
        return queue[0] if queue else None

    def hand_out() -> None:
        nonlocal wanted, counted
        if monotonic() - counted > _COUNT_EVERY:
            live = [one for one in backlogs if not one.failed]
            waiting = sum(ceil(len(one.splits) / one.jobs_per_batch(pool.batch_seconds)) for one in live)
            wanted, counted = len(running) + waiting, monotonic()
            left = sum(len(one.splits) * (one.seconds or one.whole.cost) for one in live)
            if pool.thrifty and max(left, counted - heard) < _START_SECONDS:
                wanted = 1
        slots = pool.slots(wanted)
        for slot in slots:
            if slot not in running and (backlog := next_in_queue()):
                fitting = backlog.jobs_per_batch(pool.batch_seconds)
                share = ceil(len(backlog.splits) / (len(slots) if len(queue) < len(slots) else 1))
                start(slot, backlog, [backlog.splits.popleft() for _ in range(min(fitting, share))], False)
        # A job whose process died waits until it can run alone, since others may have taken its memory.
        while suspected and not running:
            if not (backlog := suspected.popleft()).failed and backlog.suspects:
                start(slots[0], backlog, [backlog.suspects.pop()], True)

    while next_in_queue() or suspected or running:
        hand_out()
        try:
            slot, event = events.get(timeout=0.25 if running else 0)
        except Empty:
            yield None
            continue
        state, heard = running[slot], monotonic()
        backlog = state.backlog
        if isinstance(event, Job):
            state.waiting.remove(event.split)
            backlog.seconds, losses = max(event.elapsed, 1e-4), 0
            if event.died and not state.alone:
                backlog.suspects.append(event.split)
                suspected.append(backlog)
            else:
                backlog.failed |= event.cause is not None
                yield backlog.whole, event
            continue
        del running[slot]
        backlog.splits.extendleft(reversed(state.waiting))
        if (state.waiting or state.alone) and (not queue or queue[0] is not backlog):
            queue.appendleft(backlog)
        if isinstance(event, SlotLost):
            if (losses := losses + 1) > _MOST_LOSSES_IN_A_ROW:
                raise IncompleteError(
                    f"The workers keep being lost ({event}). Run the same command again to resume."
                )
        elif event is not None:
            raise event
