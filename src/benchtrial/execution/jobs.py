"""A job is a fit, or an inspection."""

import random
from time import perf_counter

import numpy as np

from ..learners.inspection.inspection import inspect_model
from ..learners.learner import Learner
from ..resampling.splits import SplitId, Splits
from ..stats.seeds import derive_seed
from ..store.job import Details, Job
from ..store.packing import pack
from ..tasks.sample import Sample
from .batch import Batch


def run_job(batch: Batch, learner: Learner, sample: Sample, splits: Splits, split: SplitId) -> Job:
    started = perf_counter()
    seed = derive_seed(batch.seed, batch.dataset, *split, learner.identity.name)
    np.random.seed(seed)  # for learners that take no seed of their own
    random.seed(seed)
    if batch.inspection is None:
        details, arrays = _fit(learner, sample, splits, split, seed)
    else:
        found = inspect_model(learner, sample, seed, batch.inspection)
        details = Details(curves=found.curves, loss=found.loss, rows=found.rows)
        arrays = found.arrays
    details["layout"], packed = pack(arrays)
    return Job(split, None, details, packed, perf_counter() - started)


def _fit(
    learner: Learner, sample: Sample, splits: Splits, split: SplitId, seed: int
) -> tuple[Details, dict[str, np.ndarray]]:
    train = sample.take(splits.training_rows(split)).in_time_order()
    fit = learner.fit_and_predict(train, sample.take(splits.test_rows(split)), seed)
    if not all(np.isfinite(p.point if p.by_class is None else p.by_class).all() for p in fit.predictions):
        raise ValueError("the predictions hold NaN or an infinite value")
    details = Details(
        output=fit.predictions[0].output,
        seconds=fit.seconds,
        remarks=fit.remarks,
        chosen=fit.chosen,
        predict_seconds=fit.predict_seconds,
    )
    return details, sample.task.pack(fit.predictions)
