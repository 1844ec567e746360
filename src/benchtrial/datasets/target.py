"""What a target column asks for: the task, the classes, and which of two is the positive one."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
import pandas as pd

from ..errors import BenchtrialError, count_of, suggest
from ..notices import Notice, notice, option
from ..readers.cells.levels import listed, punctuation_variants
from ..tasks import Family, Quantity, Task, classes_task
from .positive_class import usual_positive

_MOST_INFERRED_CLASSES = 10
_MOST_CLASSES = 1000


class Unsuitable(BenchtrialError):
    """A readable dataset that no learner can be scored on. The message is a phrase, for the flow."""


@dataclass(frozen=True)
class Target:
    values: np.ndarray  # class numbers, or values
    task: Task
    notes: list[Notice]


def read_target(
    name: str,
    column: np.ndarray | pd.Categorical,
    task: Family | None,
    positive: str | None,
    value_codes: Mapping[str, str] = MappingProxyType({}),
    own_values: Callable[[], Mapping[str, object]] = dict,
) -> Target:
    """`column` has no missing values. Its labels may stand for a package's codes, or for a frame's own values."""
    notes = []
    if isinstance(column, np.ndarray):
        distinct, codes = np.unique(column, return_inverse=True)
        labels = [f"{value:.15g}" for value in distinct[: _MOST_CLASSES + 1]]
        whole = bool((distinct == np.round(distinct)).all())
        if task is None and len(distinct) > 2:
            task = "classification" if whole and len(distinct) <= _MOST_INFERRED_CLASSES else "regression"
            if whole:
                other = "regression" if task == "classification" else "classification"
                taken = "classes" if task == "classification" else "a quantity"
                notes.append(
                    notice("whole_numbers", column=name, values=len(distinct), taken=taken, other=other)
                )
        if task == "regression" and len(distinct) > 1:
            return Target(column, Quantity(), notes)
    else:
        column = column.remove_unused_categories()
        codes, labels = np.asarray(column.codes, np.int64), list(column.categories)
        if task == "regression":
            numbers = pd.to_numeric(pd.Series([value_codes.get(x, x) for x in labels]), errors="coerce")
            if numbers.isna().any():
                raise Unsuitable(
                    f"regression needs numbers, but the target {name!r} holds "
                    f"{labels[numbers.isna().argmax()]!r}"
                )
            return read_target(name, numbers.to_numpy(float)[codes], task, positive)

    counts = np.bincount(codes)
    if len(counts) == 1:
        raise Unsuitable(
            f"the target {name!r} has one value, {labels[0]!r}, in all {count_of(len(codes), 'row')}"
        )
    if len(counts) > _MOST_CLASSES:
        raise Unsuitable(
            f"the target {name!r} has {len(counts):,} classes, and the limit is {_MOST_CLASSES:,}"
        )
    if counts.min() == 1:
        counted = f" (for a count, give {option('task', 'regression')})" * (
            isinstance(column, np.ndarray) and len(labels) > 2
        )
        raise Unsuitable(
            f"the class {labels[counts.argmin()]!r} of {name!r} has 1 row, and needs at least 2{counted}"
        )
    if positive is not None and len(labels) > 2:
        raise BenchtrialError(
            f"A positive class needs two classes, but {name!r} has {len(labels)}. Leave it out."
        )
    if variants := punctuation_variants(labels):
        notes.append(notice("punctuated_classes", column=name, groups=listed(variants)))
    classes = _as_owned(labels, own_values())
    if len(labels) != 2:
        return Target(codes, classes_task(classes), notes)
    coded = [value_codes.get(label, label) for label in labels]
    if positive is None:
        event = usual_positive(labels, coded, codes)
    else:
        by_code = positive in coded and positive not in labels
        event = coded.index(positive) if by_code else find_class(name, labels, positive)
    if event == 0:
        codes, classes = 1 - codes, classes[::-1]
    return Target(codes, classes_task(classes), notes)


def _as_owned(labels: list[str], own: Mapping[str, object]) -> Sequence[object]:
    """The classes as their owner's frame has them, or as pandas would read them. Each prints as its label."""
    readings: list[Callable[[str], object]] = [
        own.__getitem__,
        int,
        {"True": True, "False": False}.__getitem__,
        lambda label: float(label) if "." in label else int(label),
    ]
    for read in readings:
        with suppress(KeyError, ValueError):
            values = list(map(read, labels))
            if all(isinstance(v, str | int | float) for v in values) and list(map(str, values)) == labels:
                return values
    return labels


def find_class(name: str, labels: Sequence[str], wanted: str) -> int:
    for simplify in (str, lambda label: label.strip().casefold().removesuffix(".0")):
        if simplify(wanted) in (simplified := [simplify(label) for label in labels]):
            return simplified.index(simplify(wanted))
    raise BenchtrialError(
        f"The target {name!r} has no class {wanted!r} to be the positive one. {suggest(wanted, labels)}"
    )
