"""Find the jobs that a store lacks, and make them ready for the workers."""

import pickle
from collections import Counter
from collections.abc import Collection
from functools import lru_cache

from ...datasets.disk_cache import DiskCache
from ...execution.batch import Batch, PickledRows
from ...execution.local import LocalPool
from ...execution.pool import Pool
from ...execution.progress import Progress
from ...learners.methods import ForestMethod
from ...notices import notice
from ...resampling.splits import SplitId, Splits
from ...store.digests import Series
from ...store.store import Store
from ..planning.job_list import guess_seconds
from ..study import Study

Left = list[tuple[Series, list[SplitId]]]


def jobs_left(store: Store, study: Study, datasets: Collection[str]) -> Left:
    """A series has none once one has failed: the learner has failed on that dataset, whatever the others do."""
    left = []
    for series in (series for series in study.series if series.dataset in datasets):
        finished, splits = store.finished(series.digest), study.jobs_of(series)
        if not any(map(finished.get, splits)) and (
            missing := [split for split in splits if split not in finished]
        ):
            left.append((series, missing))
    return left


def batches_for(store: Store, study: Study, left: Left) -> tuple[list[Batch], PickledRows]:
    """The longest datasets come first, with each one's jobs together, so that its rows go to a worker once."""
    keys, disk_cache = {series.dataset: study.splits_key(series) for series, _ in left}, DiskCache()
    splits_of = {name: disk_cache.keep(_stored_splits(store, study, name, key)) for name, key in keys.items()}

    @lru_cache(maxsize=2)
    def rows(name: str) -> bytes:
        return pickle.dumps((study.datasets[name].rows(), splits_of[name]()), pickle.HIGHEST_PROTOCOL)

    batches, totals = [], Counter[str]()
    for series, splits in left:
        batch = Batch(
            digest=series.digest,
            dataset=series.dataset,
            splits_key=keys[series.dataset],
            splits=splits,
            learner=study.fitter(series).pickled,
            seed=study.seed,
            inspection=study.inspection if series.role == "inspect" else None,
            folder=str(study.folder),
            cost=guess_seconds(study, series),
        )
        batches.append(batch)
        totals.update({batch.dataset: len(splits) * batch.cost})
    return sorted(batches, key=lambda batch: (-totals[batch.dataset], batch.dataset, -batch.cost)), rows


def compile_forests(study: Study, left: Left, pool: Pool, progress: Progress) -> None:
    """Compile here, once, and not in every worker at the same time."""
    datasets = [
        study.datasets[one.dataset] for one, _ in left if isinstance(study.fitter(one).method, ForestMethod)
    ]
    if datasets and isinstance(pool, LocalPool):
        from ...forest.warm_up import warm_up_for

        tables = [(one.n_rows, one.class_counts, one.task.family == "survival") for one in datasets]
        warm_up_for(tables, study.inspection is not None, lambda: progress.say(notice("compiling")))


def add_splits_of_done(store: Store, study: Study, datasets: Collection[str]) -> None:
    """Fits that were made under more repeats leave nothing to run, but are read with this study's splits."""
    for name, key in study.splits_keys.items():
        if name in datasets and not store.has_arrays(key):
            _stored_splits(store, study, name, key)


def _stored_splits(store: Store, study: Study, name: str, key: str) -> Splits:
    if not store.has_arrays(key):
        sample = study.datasets[name].rows()
        splits = Splits.of(study.resamplings[name].split(sample, name, study.seed))
        store.add_splits(key, splits, sample)
    return store.splits(key)[0]
