"""A given column may hold the classes that a model predicted, in place of its risks."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from ...checks.identifiers import words_of
from ...readers.grid import cell_text
from ...tasks.sample import Sample

_PREDICTED = {"pred", "preds", "predicted", "prediction", "predictions"}
_LEAST_KAPPA = 0.5
_MOST_STRAYS = 0.05  # of the cells; reading them as labels then names the first


def class_numbers(column: np.ndarray | pd.Categorical, classes: Sequence[str]) -> np.ndarray:
    """Gives each cell's position among the classes, or -1 where it is blank or names none."""
    codes, values = pd.factorize(column)
    return np.array([*_positions(map(cell_text, values), classes), -1])[codes]


def _positions(labels: Iterable[str], classes: Sequence[str]) -> list[int]:
    exact = {label: k for k, label in enumerate(classes)}
    folded = {label.casefold(): k for label, k in exact.items()}
    folded = folded if len(folded) == len(exact) else {}
    return [exact.get(label, folded.get(label.casefold(), -1)) for label in labels]


def holds_labels(column: np.ndarray | pd.Categorical, sample: Sample, scored: np.ndarray) -> bool:
    """With two classes, numbers are risks or points unless each names a class."""
    if sample.task.family != "classification":
        return False
    if not (sample.task.predicts_risks and isinstance(column, np.ndarray)):
        return True
    values = column[scored]
    if len(np.unique(values)) > 2 or (numbers := class_numbers(values, sample.task.classes)).min() < 0:
        return False
    if np.isin(values, (0, 1)).all():
        # As risks they name the same classes and have a net benefit too, unless the positive class is 0.
        return bool(np.mean(numbers == sample.target[scored]) > np.mean(values == sample.target[scored]))
    return True


def only_labels_compare(sample: Sample, all_given: bool) -> bool:
    """Says whether the learners must meet on predicted classes: one gives no more, or all give just 0 and 1."""
    certain = sample.task.family == "classification" and all_given and not sample.points
    return bool(sample.labels) or (
        certain and all(np.isin(own, (0, 1)).all() for own in sample.given.values())
    )


def features_are_predictions(sample: Sample) -> bool:
    """Each must name a class in nearly every row, and mostly the right one. So can a yes-or-no feature, so with
    two classes its name must say so."""
    task, features = sample.task, sample.features
    if task.family != "classification" or not features.names:
        return False
    shares = np.bincount(sample.target, minlength=len(task.classes)) / len(sample.target)
    for name, levels, values in features.columns():
        known = ~np.isnan(values)
        if not known.any() or len(pd.unique(values[known])) > 2 * len(task.classes):
            return False
        column = pd.Categorical.from_codes(values[known].astype(int), levels) if levels else values[known]
        if np.mean((numbers := class_numbers(column, task.classes)) < 0) > _MOST_STRAYS:
            return False
        by_chance, right = shares[numbers].mean(), np.mean(numbers == sample.target[known])
        agrees = len(task.classes) > 2 and right - by_chance > _LEAST_KAPPA * (1 - by_chance)
        if not (agrees or _PREDICTED & set(words_of(name))):
            return False
    return True
