"""Choose where the jobs run."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from ..errors import BenchtrialError
from ..notices import Notice, option
from .pool import Pool


@contextmanager
def open_pool(
    jobs: int | None,
    scheduler: object,
    libraries: set[str],
    say: Callable[[Notice], None],
    wait: float | None = None,
) -> Iterator[Pool]:
    """`libraries` are those whose versions a cluster must share."""
    if jobs is not None and jobs < 1:
        raise BenchtrialError(
            f"{option('jobs')} must be at least 1, not {jobs}. Leave it out to use every core."
        )
    if scheduler is None:
        from .local import LocalPool

        pool: Pool = LocalPool(jobs)
    else:
        from .cluster import ClusterPool

        pool = ClusterPool(scheduler, libraries, say, wait)
    with closing(pool):
        yield pool
        pool.release()
