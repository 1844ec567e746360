"""A result's tables, as every part of the report reads them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any

import pandas as pd

from ..errors import count_of
from ..notices.numbers import BLANK, interval, number, p_value, places_of
from ..tables import rows_of, where
from .drawing import Figure

MOST_ROWS = 400
_TIMES = ("seconds", "predict_seconds")


@dataclass(frozen=True)
class Table:
    """Every string is plain text, and each output escapes it in its own way."""

    name: str
    caption: str
    header: list[str]
    rows: list[list[str]]
    folded: bool = False  # long enough to be closed until it is asked for


Block = str | list[str] | Table | Figure
"""A paragraph, a list, a table or a figure."""

Cell = str | Callable[[Any], object]
"""The name of a row's field, or a function of the row."""

Columns = Sequence[str | tuple[str, Cell]]


def capital(text: str) -> str:
    """For a measure or a phrase of ours. A learner's name keeps its case."""
    return text[:1].upper() + text[1:]


class Digits:
    """Cells whose decimals suit the typical interval among the rows of one measure and dataset."""

    def __init__(self, rows: Iterable[Any]) -> None:
        alike = defaultdict(list)
        for row in rows:
            alike[self._kind(row)].append((getattr(row, "low", None), getattr(row, "high", None)))
        self._places = {kind: places_of(*intervals) for kind, intervals in alike.items()}

    @staticmethod
    def _kind(row: Any) -> tuple[object, object]:
        return getattr(row, "measure", None), getattr(row, "dataset", None)

    def of(self, field: str, signed: bool = False) -> Callable[[Any], str]:
        return lambda row: number(getattr(row, field), signed, self._places[self._kind(row)])

    def interval(self, signed: bool = True) -> Callable[[Any], str]:
        return lambda row: interval(row.low, row.high, signed, self._places[self._kind(row)])


def by_position(*headings: str) -> list[tuple[str, Cell]]:
    """The columns of rows that are plain lists."""
    return [(heading, itemgetter(position)) for position, heading in enumerate(headings)]


class Report:
    """A table that the study does not list has no rows.

    Learners go by their labels, or `by_key`, by the names that a command's options take.
    """

    def __init__(self, tables: Mapping[str, pd.DataFrame], by_key: bool = False) -> None:
        self.tables, self._by_key = tables, by_key
        self._indexes: dict[tuple[str, ...], dict[tuple[object, ...], list[Any]]] = {}
        (self.design,) = self.rows("_design")
        self.measures = {measure.name: measure for measure in self.rows("_measures")}
        self.primary = next(iter(self.measures.values()))
        self.scoring_measures = [
            own for own in self.measures.values() if own is self.primary or own.name not in _TIMES
        ]
        self.learners = {name: learner for learner in self.rows("_learners") for name in learner.variants}
        self.pairs = self.rows("_pairs")
        self.first_pair = next(
            iter(self.pairs), None
        )  # the one that is drawn, where a figure has room for one
        self.alone: bool = self.design.alone
        self.confidence = f"{100 * (1 - self.design.alpha):g}%"

    def rows(self, name: str, /, **values: object) -> list[Any]:
        """Sections ask hundreds of times, and pandas takes milliseconds for each."""
        if (index := self._indexes.get((name, *values))) is None:
            index = self._indexes[name, *values] = defaultdict(list)
            every = self.rows(name) if values else rows_of(self.tables[name]) if name in self.tables else []
            for row in every:
                index[tuple(getattr(row, column) for column in values)].append(row)
        return list(index.get(tuple(values.values()), ()))

    def where(self, name: str, /, **values: object) -> pd.DataFrame:
        return where(self.tables[name], **values)

    def told(self, level: str) -> list[str]:
        return list(dict.fromkeys(row.text for row in self.rows("notices", level=level)))

    @cached_property
    def dataset(self) -> Any:
        """The only one, where its rows were seen."""
        return next(iter(self.rows("_datasets")), None) if self.alone else None

    @cached_property
    def headline(self) -> list[Any]:
        """The comparisons that give the answer."""
        return self.rows("_verdicts_shown", measure=self.primary.name)

    @property
    def ranked(self) -> list[Any]:
        """The learners' mean ranks in the primary measure, the best first."""
        return sorted(self.rows("ranks", measure=self.primary.name), key=lambda row: row.mean_rank)

    @cached_property
    def leading_pair(self) -> Any:
        """The comparison that the answer quotes: that of the best learner, or of a claim's strongest rival."""
        known = [row for row in self.headline if pd.notna(row.difference)]
        tested = [row for row in known if row.verdict != "not assessable"] or known
        ordered = sorted(tested, key=lambda row: self.primary.sign * row.difference)
        return ordered[0 if self.design.claim else -1] if ordered else None

    @cached_property
    def _names(self) -> dict[str, str]:
        learners, names = self.rows("_learners"), {}
        uses = Counter(text for own in learners for text in {own.name, own.label})
        for own in learners:
            of_code = own.label.removeprefix("tuned ") in (own.method.rpartition(".")[2], "a command")
            telling = own.own_label or not (of_code or " or " in own.label or own.name.endswith(own.label))
            name = names[own.name] = own.label if telling and uses[own.label] == 1 else own.name
            if own.trees:
                for variant, count in zip(own.variants, own.trees, strict=True):
                    names[variant] = f"{name} ({count_of(count, 'tree')})"
        return names

    def called(self, learner: Any) -> str:
        """Its label, unless another has the same, or we made it from the name of its code or of several methods."""
        return str(learner) if self._by_key else self._names.get(learner, learner)

    def minus(self, pair: Any) -> str:
        return f"{self.called(pair.learner)} − {self.called(pair.baseline)}"

    def in_units(self, measure: str) -> str:
        """Its label, with the unit of a time."""
        return self.measures[measure].label + " (s)" * (measure in _TIMES)

    def has_units(self, measure: Any) -> bool:
        """Whether its values are in other units on each dataset, and so cannot share an axis."""
        return not (self.alone or measure.averages or measure.name in ("r2", *_TIMES))

    def position(self, learner: object) -> int:
        """It decides a learner's colour, dashes and marker."""
        return list(self.learners).index(learner)

    def described(self, learner: str) -> str:
        """'rf (random forest)', unless the name says it all."""
        own = self.learners.get(learner) or self.rows("_learners", name=learner)[0]
        says_all = own.name.endswith(own.label) or own.name.startswith(f"{own.method} with")
        return learner if says_all else f"{learner} ({own.label})"

    def withheld(self, name: str) -> str:
        """The sentence, if any, on the levels that a table lacks."""
        rows = self.rows("_withheld", table=name)
        return "".join(f" Not shown: {count_of(row.levels, 'level')}, {row.why}." for row in rows)

    def table(
        self, name: str, caption: str, rows: Iterable[Any], columns: Columns, open_up_to: int = MOST_ROWS
    ) -> Table:
        """A column is a heading with its cell, or the heading of a usual one. Any other heading names its field.

        A column that is blank throughout is left out.
        """
        digits = Digits(rows := list(rows))
        if "Comparison" in columns and not self._by_key and len(pairs := set(map(self.minus, rows))) == 1:
            caption += f" The comparison is {pairs.pop()}."
            columns = [column for column in columns if column != "Comparison"]
        usual: dict[str, Cell] = {
            "Learner": lambda row: self.called(row.learner),
            "Measure": lambda row: getattr(self.measures.get(row.measure), "label", row.measure),
            "Comparison": self.minus,
            "Difference": digits.of("difference", signed=True),
            "Interval": digits.interval(),
            "p": lambda row: p_value(row.p_value),
            "Adjusted p": lambda row: p_value(row.p_adjusted),
            "Score": digits.of("score"),
            "Baseline's score": digits.of("baseline_score"),
        }
        header, cells = [], []
        for column in columns:
            heading, cell = (column, usual.get(column, column.lower())) if isinstance(column, str) else column
            header.append(f"{self.confidence} interval" if heading == "Interval" else heading)
            cells.append(cell)
        caption += self.withheld(name)
        if len(rows) > MOST_ROWS:
            caption += f" The first {MOST_ROWS} of {len(rows):,} rows; tables/ has them all."
        lines = [
            [str(getattr(row, cell) if isinstance(cell, str) else cell(row)) for cell in cells]
            for row in rows[:MOST_ROWS]
        ]
        used = [
            i for i in range(len(header)) if not lines or any(line[i] not in ("", BLANK) for line in lines)
        ]
        header, *lines = ([line[i] for i in used] for line in [header, *lines])
        return Table(name, caption, header, lines, len(rows) > open_up_to)
