"""Which labels an estimator is given: their owner's, unless it can only work with class numbers."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...tasks import Task
from .estimator_parts import booster_of, parameters_of, parts_of, searched_values

_KEYED_BY_LABEL = ("class_weight", "class_weights", "sampling_strategy")
_A_LABEL = ("pos_label", "constant", "outlier_label")
_ABOUT_LABEL_1 = ("f1", "fbeta", "precision", "recall", "jaccard", "average_precision")


class UnknownLabel(ValueError):
    pass


@dataclass(frozen=True)
class Labelling:
    by_class: dict[int, Any]  # from our number to the estimator's label
    numbered: bool = False  # whether these stand in for the owner's

    def encode(self, target: np.ndarray) -> np.ndarray:
        return np.array(list(self.by_class.values()))[np.searchsorted(list(self.by_class), target)]

    def decode(self, labels: Any, source: str) -> np.ndarray:
        classes = {str(label): number for number, label in self.by_class.items()}
        classes |= {label: number for number, label in self.by_class.items()}
        try:
            return np.array([classes[label] for label in np.asarray(labels).tolist()], np.int64)
        except KeyError:
            raise UnknownLabel(f"{source} gave a value that is not one of the classes") from None


def labellings_for(estimator: Any, task: Task, present: np.ndarray) -> list[Labelling]:
    """It should take the first, and the rest are to try if it refuses. `present` are the training classes."""
    owners, numbers = list(task.labels or task.classes), list(range(len(task.classes)))
    named = named_labels(estimator)
    if not named <= set(owners):
        with suppress(ValueError):  # digits that a file declared to be levels
            if all(isinstance(label, str) and str(int(label)) == label for label in owners):
                owners = [int(label) for label in owners]
    own = Labelling(dict(enumerate(owners)))
    gapless = Labelling({int(number): rank for rank, number in enumerate(present)}, numbered=True)
    if [owners[number] for number in present] == list(gapless.by_class.values()):
        return [own]
    if named and not named <= {*owners, *map(str, owners)} and named <= {*numbers, *map(str, numbers)}:
        return [Labelling(dict(enumerate(numbers)), numbered=True)]
    counted_from_0 = {owners[number] for number in present} == set(gapless.by_class.values())
    if not counted_from_0 and any(booster_of(part) == "xgboost" for part in parts_of(estimator)):
        return [gapless]  # it takes no other labels
    return [own] if named else [own, gapless]


def named_labels(estimator: Any) -> set[Any]:
    """It lists those that the settings refer to, as a class weight does."""
    return {
        label
        for part in parts_of(estimator)
        for name, value in [*parameters_of(part, deep=False).items(), *searched_values(part)]
        for label in _labels_in(name.rpartition("__")[2], value)
    }


def _labels_in(name: str, value: Any) -> Iterator[Any]:
    if name in _KEYED_BY_LABEL and isinstance(value, dict):
        yield from value
    elif name in _A_LABEL and np.isscalar(value) and value != "most_frequent":
        yield value
    elif name == "scoring":
        scorers = value.values() if isinstance(value, dict) else value
        for scorer in scorers if isinstance(value, dict | list | tuple | set) else [value]:
            yield from _label_scored(scorer)


def _label_scored(scorer: Any) -> Iterator[Any]:
    given = getattr(scorer, "_kwargs", {})
    metric = getattr(getattr(scorer, "_score_func", None), "__name__", str(scorer))
    if given.get("pos_label") is not None:
        yield given["pos_label"]
    elif re.sub("_score$", "", metric) in _ABOUT_LABEL_1 and given.get("average", "binary") == "binary":
        yield 1


def match_keys(part: Any, labelling: Labelling) -> None:
    """A protocol's keys are always text, so its `{0 = 4}` weights the label 0."""
    by_text = {str(label): label for label in labelling.by_class.values()}
    for name, value in parameters_of(part, deep=False).items():
        if name in _KEYED_BY_LABEL and isinstance(value, dict) and any(isinstance(key, str) for key in value):
            part.set_params(**{name: {by_text.get(key, key): item for key, item in value.items()}})
