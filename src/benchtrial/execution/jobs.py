"""What a worker does for each kind of job."""

import random
from dataclasses import dataclass
from time import perf_counter

import numpy as np

from ..learners.identity.provenance import Provenance
from ..learners.inspection.inspection import Inspection, inspect_model
from ..learners.learner import Learner
from ..resampling.splits import SplitId, Splits
from ..stats.seeds import derive_seed
from ..store.outcome import Details, Outcome
from ..store.packing import pack
from ..tasks.sample import Sample


@dataclass(frozen=True)
class Material:
    """A dataset as it travels to a worker."""

    sample: Sample
    splits: Splits


@dataclass(frozen=True)
class Assignment:
    """A series as it travels to a worker."""

    digest: str
    dataset: str
    material_key: str
    learner: bytes  # pickled
    seed: int
    inspection: Inspection | None = None
    folder: str = ""  # for what the learner imports only while it is fitted


def run_job(assignment: Assignment, learner: Learner, material: Material, split: SplitId) -> Outcome:
    started = perf_counter()
    seed = derive_seed(assignment.seed, assignment.dataset, *split, learner.identity.name)
    np.random.seed(seed)  # for learners that take no seed of their own
    random.seed(seed)
    if assignment.inspection is None:
        details, arrays = _fit(learner, material, split, seed)
    else:
        found = inspect_model(learner, material.sample, seed, assignment.inspection)
        details = Details(curves=found.curves, loss=found.loss, rows=found.rows)
        arrays = found.arrays
    details["layout"], packed = pack(arrays)
    return Outcome(split, None, details, packed, perf_counter() - started)


def _fit(
    learner: Learner, material: Material, split: SplitId, seed: int
) -> tuple[Details, dict[str, np.ndarray]]:
    train = material.sample.take(material.splits.training_rows(split)).in_time_order()
    trial = learner.fit_and_predict(train, material.sample.take(material.splits.test_rows(split)), seed)
    if not all(np.isfinite(p.point if p.by_class is None else p.by_class).all() for p in trial.predictions):
        raise ValueError("the predictions hold NaN or an infinite value")
    output, chosen = trial.predictions[0].output, Provenance().describe(trial.chosen)
    details = Details(output=output, seconds=trial.seconds, remarks=trial.remarks, chosen=chosen)
    details["predict_seconds"] = trial.predict_seconds
    return details, material.sample.task.pack(trial.predictions)
