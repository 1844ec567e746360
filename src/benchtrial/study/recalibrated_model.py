"""A saved model gets a new intercept and slope from another table."""

import numpy as np

from ..datasets.dataset import Dataset
from ..errors import BenchtrialError
from ..learners.model_file.parts import ModelFile, Recalibration
from ..learners.saved.model import SavedModel, own_classes
from ..notices import option
from ..stats.on_rows.calibration import recalibration
from ..stats.on_rows.risk_curves import clipping_bounds
from ..tasks import Survival


def recalibrated(file: ModelFile, dataset: Dataset) -> ModelFile:
    """An earlier recalibration gives way to this one."""
    sample, task = dataset.rows(), dataset.task
    if len(classes := own_classes(file, task)) > 2:
        raise BenchtrialError(f"Only two classes can be recalibrated, and this model has {len(classes)}.")
    if tuple(classes) != task.classes:
        raise BenchtrialError(
            f"The model's positive class is {classes[1]!r}. Leave out {option('positive')}."
        )
    original = file.model_copy(update={"recalibration": None})
    observed = task.observed(sample.target, None)
    predicted = task.expected(SavedModel(original, task).predict(sample.features))
    if observed is None or predicted is None:
        raise BenchtrialError(
            f"Too few rows of {dataset.name} are followed to the horizon. Give an earlier {option('horizon')}."
        )
    intercept, slope = recalibration(observed, predicted)
    if not slope > 0:
        why = "no line fits its predictions" if np.isnan(slope) else "its predictions run backwards"
        raise BenchtrialError(f"The model cannot be recalibrated to {dataset.name}: {why} there.")
    within = None
    if observed.is_risk:
        low, high = clipping_bounds(predicted, float(observed.values.mean()))
        within = [low, high] if file.forest or predicted.min() < low or predicted.max() > high else None
    return file.model_copy(
        update={
            "recalibration": Recalibration(intercept=intercept, slope=slope, within=within),
            "title": f"{file.title or 'a saved model'}, recalibrated to {dataset.n_rows:,} other rows",
            "fitted_to": [*file.fitted_to, dataset.checksum],
            "horizon": task.horizon if isinstance(task, Survival) else None,
        }
    )
