"""Finds the task that a table asks for, and turns the target's cells into the numbers or classes that it reads."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import cast

import numpy as np
import pandas as pd

from ..errors import BenchtrialError, count_of, name_some, suggest
from ..notices import Notice, notice, option
from ..protocol.sections import DatasetFile
from ..readers.cells.levels import listed, punctuation_variants
from ..readers.formats.frames import own_values
from ..tasks import TASKS, Family, Task, task_of
from ..tasks.task import Label
from .roles.columns import ColumnRoles, UsedRows
from .roles.marked_rows import encode_like
from .roles.positive_class import usual_positive
from .status import status_coding

_MOST_INFERRED_CLASSES = 10
_MOST_CLASSES = 1000
_HITS_OF_LABELS = 0.5


class Unsuitable(BenchtrialError):
    """The dataset is readable, but no learner can be scored on it. The message is a phrase, for the flow."""


def read_target(
    rows: UsedRows, roles: ColumnRoles, entry: DatasetFile, trains: np.ndarray
) -> tuple[Task, np.ndarray, list[Notice]]:
    """The training rows alone decide the task and the positive class."""
    cells = _Cells(rows, {"target": roles.target, **roles.further}, entry, trains, [*roles.given.values()])
    if "follow_up" not in roles.further:
        for key in (key for key in ("horizon", "censored") if getattr(entry, key)):
            raise BenchtrialError(
                f"{option(key)} goes with {option('follow_up')}, which names the column of times."
            )
        if entry.task == "survival":
            raise BenchtrialError(f"Survival needs {option('follow_up')}, which names the column of times.")
    for key, name in roles.further.items():
        rows.refuse_blanks(option(key), name, pd.isna(rows[name]), "Fill them in, or remove those rows.")
    if roles.further:
        kind = _task_with_columns(set(roles.further), entry.task)
    else:
        kind = task_of(entry.task or cells.infer_family())
    return *kind.read(cells), cells.notices


def _task_with_columns(keys: set[str], family: Family | None) -> type[Task]:
    for task in TASKS.values():
        if set(task.further_columns) == keys and family in (None, task.family):
            return task
    named = [*map(option, sorted(keys)), *([option("task", family)] if family else [])]
    raise BenchtrialError(f"No task goes with {name_some(named)}. Leave one out.")


@dataclass(frozen=True)
class _Cells:
    """It gives a task the target's columns in the form that the task asks for."""

    rows: UsedRows
    names: dict[str, str]  # by option
    entry: DatasetFile
    trains: np.ndarray
    given: Sequence[str]  # the columns of other models' predictions
    notices: list[Notice] = field(default_factory=list)

    @property
    def horizon(self) -> float | None:
        return self.entry.horizon

    def infer_family(self) -> Family:
        name = self.names["target"]
        column = self.rows[name]
        if not isinstance(column, np.ndarray) or len(distinct := np.unique(column[self.trains])) <= 2:
            return "classification"
        if (distinct != np.round(distinct)).any():
            return "regression"
        # A model of a quantity seldom hits it exactly; one that names classes mostly does.
        hit = any(np.mean(np.asarray(self.rows[given]) == column) > _HITS_OF_LABELS for given in self.given)
        few = len(distinct) <= _MOST_INFERRED_CLASSES or hit
        taken, other = ("classes", "regression") if few else ("a quantity", "classification")
        self.notices.append(
            notice("whole_numbers", column=name, values=len(distinct), taken=taken, other=other)
        )
        return "classification" if few else "regression"

    def numbers(self, key: str) -> np.ndarray:
        name = self.names[key]
        if not isinstance(column := self.rows[name], np.ndarray):
            column, value_codes = column.remove_unused_categories(), self.rows.table.codes.get(name, {})
            labels = list(column.categories)
            numbers = pd.to_numeric(pd.Series([value_codes.get(x, x) for x in labels]), errors="coerce")
            if numbers.isna().any():
                needer = "regression" if len(self.names) == 1 else option(key)
                raise Unsuitable(
                    f"{needer} needs numbers, but the target {name!r} holds "
                    f"{labels[numbers.isna().argmax()]!r}"
                )
            column = numbers.to_numpy(float)[column.codes]
        if key == "target" and (known := column[self.trains]).min() == known.max():
            raise _one_value(name, f"{known[0]:.15g}", len(known))
        return column

    def durations(self, key: str) -> np.ndarray:
        name = self.names[key]
        if not isinstance(times := self.rows[name], np.ndarray):
            raise self.rows.fault(
                "follow-up",
                name,
                "holds labels or dates. It needs each row's time from the start, as a number.",
            )
        if (wrong := (times < 0) | np.isinf(times)).any():
            raise self.rows.refusal(
                "follow-up",
                name,
                "negative or infinite",
                wrong,
                "Correct them, or remove those rows.",
            )
        if not np.ptp(times):
            raise self.rows.fault(
                "follow-up", name, f"is {times[0]:g} in every row. Leave out {option(key)}."
            )
        return times

    def status(self, key: str) -> tuple[np.ndarray, Sequence[str], Sequence[str]]:
        name = self.names[key]
        codes, labels = _labelled(known := self.rows[name][self.trains])
        value_codes = self.rows.table.codes.get(name, {})
        causes, censored = status_coding(name, labels, value_codes, self.entry.positive, self.entry.censored)
        if not self.trains.all():
            codes = encode_like(known, codes, self.rows, name)
        numbers = np.array([causes.index(label) + 1 if label in causes else 0 for label in labels])
        return numbers[codes], causes, censored

    def classes(self, key: str) -> tuple[np.ndarray, Sequence[Label]]:
        name, table = self.names[key], self.rows.table
        known, positive = self.rows[name][self.trains], self.entry.positive if key == "target" else None
        codes, labels = read_classes(name, known, positive, table.codes.get(name, {}))
        if variants := punctuation_variants(labels):
            self.notices.append(notice("punctuated_classes", column=name, groups=listed(variants)))
        if not self.trains.all():
            codes = encode_like(known, codes, self.rows, name)
        return codes, _as_owned(labels, {} if table.frame is None else own_values(table.frame, name))


def _one_value(name: str, value: str, rows: int) -> Unsuitable:
    return Unsuitable(f"the target {name!r} has one value, {value!r}, in all {count_of(rows, 'row')}")


def _labelled(column: np.ndarray | pd.Categorical) -> tuple[np.ndarray, list[str]]:
    if isinstance(column, np.ndarray):
        distinct, codes = np.unique(column, return_inverse=True)
        return codes, [f"{value:.15g}" for value in distinct[: _MOST_CLASSES + 1]]
    column = column.remove_unused_categories()
    return np.asarray(column.codes, np.int64), list(column.categories)


def read_classes(
    name: str, column: np.ndarray | pd.Categorical, positive: str | None, value_codes: Mapping[str, str]
) -> tuple[np.ndarray, list[str]]:
    """`column` has no missing values. Its labels may stand for a package's codes."""
    codes, labels = _labelled(column)
    counts = np.bincount(codes)
    if len(counts) == 1:
        raise _one_value(name, labels[0], len(codes))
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
    if len(labels) != 2:
        return codes, labels
    coded = [value_codes.get(label, label) for label in labels]
    if positive is None:
        event = usual_positive(labels, coded, codes)
    else:
        by_code = positive in coded and positive not in labels
        event = coded.index(positive) if by_code else find_class(name, labels, positive)
    return (codes, labels) if event else (1 - codes, labels[::-1])


def _as_owned(labels: list[str], own: Mapping[str, object]) -> Sequence[Label]:
    """Gives the classes as their owner's frame has them, or as pandas would read them. Each prints as its label."""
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
                return cast(list[Label], values)
    return labels


def find_class(name: str, labels: Sequence[str], wanted: str) -> int:
    for simplify in (str, lambda label: label.strip().casefold().removesuffix(".0")):
        if simplify(wanted) in (simplified := [simplify(label) for label in labels]):
            return simplified.index(simplify(wanted))
    raise BenchtrialError(
        f"The target {name!r} has no class {wanted!r} to be the positive one. {suggest(wanted, labels)}"
    )
