"""A whole new task: predicting a range, whose ends are two columns. It brings a measure and two learners."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from benchtrial.facts import TargetWords
from benchtrial.learners.methods import BUILT_IN, BuiltInMethod
from benchtrial.learners.model import Model
from benchtrial.measures import MEASURES, Measure
from benchtrial.tasks import TASKS, Prediction, Task
from benchtrial.tasks.task import TargetColumn


def predicted_ranges(ends):
    return Prediction("range", ends.mean(axis=1), ends)


class Ranges(Task):
    name = family = "ranges"
    further_columns, outputs, learners = ("upper",), ("range",), ("usual_range", "ends")
    measures = ("range_skill",)
    lead_measure = mixed_measure = tuning_measure = "range_skill"
    tables: ClassVar = {"widths": "actual predicted"}
    described = "is a range"

    @classmethod
    def read(cls, cells):
        return cls(), np.column_stack([cells.numbers("target"), cells.numbers("upper")])

    def target_columns(self, target):
        return [TargetColumn(end, None) for end in target.T]

    def guess(self, truth, weights=None):
        return predicted_ranges(np.tile(np.average(truth, 0, weights), (len(truth), 1)))

    def losses(self, truth, prediction):
        return np.abs(truth - prediction.by_class).sum(axis=1)

    def columns(self, truth, prediction):
        ends = np.column_stack([truth, prediction.by_class]).T
        return dict(zip(["low", "high", "predicted_low", "predicted_high"], ends, strict=True))

    def diagnostics(self, every, folds, repeats):
        return {"widths": [np.diff(ends).mean(axis=0) for ends in (every.truth, every.prediction.by_class)]}

    def words(self, target, class_counts):
        return TargetWords(
            f"The target {target!r} is where a range begins.", "error of the ends", "the mean range"
        )


def range_skill(truth, predicted, weights=None, *, training):
    """It is 0 for predictions that err as much as the training rows' median range."""
    own, usual = (
        np.average(np.abs(truth - ends).sum(axis=1), weights=weights)
        for ends in (predicted, np.median(training, axis=0))
    )
    return 1 - own / usual


@dataclass
class Shrinkage:
    kept: float = 1.0  # the share of the slopes


class Lines(Model):
    def __init__(self, sample, kept):
        super().__init__(sample)
        self.centre, self.ends = sample.features.values.mean(axis=0), sample.target.mean(axis=0)
        self.slopes = (
            kept * np.linalg.lstsq(sample.features.values - self.centre, sample.target - self.ends)[0]
        )

    def predict(self, features):
        return predicted_ranges(self.ends + (features.values - self.centre) @ self.slopes)


@dataclass
class LinesMethod(BuiltInMethod):
    label: str
    kept: float = 1
    family = "ranges"

    def behaviour(self):
        return {"lines": 1}

    def resolve(self, parameters):
        return Shrinkage(**{"kept": self.kept} | parameters)

    def fit(self, sample, parameters, seed):
        return Lines(sample, self.resolve(parameters).kept)


TASKS["ranges"] = Ranges
MEASURES["range_skill"] = Measure(
    "range_skill", "range skill", True, needs="range", formula=range_skill, uses_training=True
)
BUILT_IN.update(usual_range=LinesMethod("the usual range", 0), ends=LinesMethod("a line for each end", 1))
