"""How much a learner's loss rises when a feature is shuffled: its error rate, or its mean squared error."""

from dataclasses import dataclass

import numpy as np

from ...stats.folds import deal_folds
from ...tasks import Prediction
from ...tasks.sample import Sample
from ..builtin.forest_model import ForestModel
from ..learner import Learner
from ..model import Model

_FOLDS, _SHUFFLES = 5, 3


@dataclass(frozen=True)
class Importance:
    by_kind: dict[str, np.ndarray]  # "permutation", perhaps "gini": means and standard errors, by features
    loss: float  # before any shuffle
    rows: str  # "out-of-bag" or "held-out"


def importance(learner: Learner, model: Model, sample: Sample, seed: int) -> Importance:
    # A tree's out-of-bag rows include other rows of the groups that it drew, so they flatter what identifies
    # a group.
    if isinstance(model, ForestModel) and sample.groups is None:
        prediction, voted, rises = model.out_of_bag(sample, permute=True)
        found = Importance(
            {"permutation": _mean_and_error(rises)},
            _loss(sample, sample.target[voted], prediction),
            "out-of-bag",
        )
    else:
        found = _on_held_out_rows(learner, sample, seed)
    if isinstance(model, ForestModel):
        found.by_kind["gini"] = _mean_and_error(model.forest.impurity_decrease())
    return found


def _on_held_out_rows(learner: Learner, sample: Sample, seed: int) -> Importance:
    fold_of, random = deal_folds(sample.strata, sample.groups, seed, _FOLDS), np.random.RandomState(seed)
    losses, rises = [], []
    for fold in np.unique(fold_of):
        model, test = learner.fit(sample.take(fold_of != fold), seed), sample.take(fold_of == fold)
        losses.append(_loss(sample, test.target, model.predict(test.features)))
        stacked, truth = (
            test.features.with_values(np.tile(test.features.values, (_SHUFFLES, 1))),
            np.concatenate([test.target] * _SHUFFLES),
        )
        shuffles = (
            (feature, np.concatenate([random.permutation(column) for _ in range(_SHUFFLES)]))
            for feature, column in enumerate(test.features.values.T)
        )
        rises.append([_loss(sample, truth, one) - losses[-1] for one in model.points_with(stacked, shuffles)])
    return Importance({"permutation": _mean_and_error(np.array(rises))}, float(np.mean(losses)), "held-out")


def _loss(sample: Sample, truth: np.ndarray, prediction: Prediction) -> float:
    errors = sample.task.losses(truth, prediction)
    return float(errors.mean()) if len(errors) else np.nan


def _mean_and_error(values: np.ndarray) -> np.ndarray:
    """Both are taken over trees, or over folds."""
    return np.array([values.mean(axis=0), values.std(axis=0) / np.sqrt(max(len(values) - 1, 1))])
