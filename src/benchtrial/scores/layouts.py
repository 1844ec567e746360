"""This module holds the layouts that are recognised whole. Each is an entry in layouts.toml."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from benchtrial.measures import MEASURES, usual_name

from ..readers.names import UNNAMED, snake_case
from .cells import without_unit
from .table import Scheme

_NOTHING = "(?!)"


@dataclass(frozen=True)
class Layout:
    """A role that it leaves open is filled as in any other table. Measures are spelled in lower case."""

    name: str = ""
    has: Sequence[str] = ()  # patterns, each of which fits a column
    begins: Sequence[str] = ()  # its first columns, exactly
    or_beside: str | None = None  # a file that stands beside it, where it is called scores.csv
    or_named: str = _NOTHING  # the pattern of the names that the tool gives its files
    advice: str = ""  # for a table that has neither datasets nor splits

    learner: Sequence[str] = ()  # Those that are present are joined.
    variant: str | None = None  # It is added to the name of a learner that has several.
    dataset: Sequence[str] = ()  # Here and in the next four, the first that is present counts.
    fold: Sequence[str] = ()
    repeat: Sequence[str] = ()
    item: Sequence[str] = ()
    value: Sequence[str] = ()
    measure: str | None = None  # the column that says what the value is
    value_beside_others: bool = False  # The value is one measure among several, whatever it stands for.
    columns_are: str | None = None
    header: str | None = None  # a pattern that takes a column's name apart
    logged: str = _NOTHING  # the pattern of columns that are no scores, unless they are known measures
    with_settings: bool = False  # Only its name tells a score from a run's settings.
    quoted: bool = False  # Names stand in single quotes, with backslashes as escapes.

    rows_are_folds: bool = False  # where no column numbers them
    folds: int | None = None  # in each repeat, where one column counts through all the repeats
    training_rows: str | None = None  # the label of a split that was scored on its training rows
    scheme: str | None = None  # the column that names the way of splitting
    schemes: dict[str, Scheme] = field(default_factory=dict)
    sizes: Sequence[str] = ()  # the columns that count the test rows and the training rows

    prefix: str = _NOTHING  # of measures' names
    renamed: dict[str, str] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    higher: str = _NOTHING  # patterns of measures that are not built in
    lower: str = _NOTHING
    primary: Sequence[str] = ()  # The first that is present; otherwise the table's first.

    def fits(self, columns: list[str], path: Path | None) -> bool:
        columns = [name for name in columns if name != UNNAMED]
        if columns[: len(self.begins)] != list(self.begins):
            return False
        if self.or_beside and path and path.name == "scores.csv" and path.with_name(self.or_beside).exists():
            return True
        if path and re.fullmatch(self.or_named, path.name) and self.has[0] in columns:
            return True
        return all(
            any(re.fullmatch(pattern, name, re.IGNORECASE) for name in columns) for pattern in self.has
        )

    def measure_name(self, written: str) -> str:
        name = snake_case(without_unit(written).strip("↑↓ ")) or written
        bare = re.sub(f"^(?:{self.prefix})", "", name)
        if bare in self.renamed:
            return self.renamed[bare]
        return usual_name(bare) if usual_name(bare) in MEASURES else name

    def direction(self, name: str) -> bool | None:
        if re.fullmatch(self.higher, name):
            return True
        return False if re.fullmatch(self.lower, name) else None

    def only_logs(self, column: str) -> bool:
        name = self.measure_name(column)
        known = name in MEASURES or name in self.renamed.values() or self.direction(name) is not None
        return not known and bool(re.fullmatch(self.logged, column, re.IGNORECASE))


PLAIN = Layout()


@cache
def layouts() -> list[Layout]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [Layout(name, **keys) for name, keys in entries.items()]


def recognise(columns: list[str], path: Path | None) -> Layout:
    return next((layout for layout in layouts() if layout.fits(columns, path)), PLAIN)
