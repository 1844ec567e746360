"""A notice gets its sentence from a catalogue.

A catalogue maps a level to codes, and a code to a template. Cautions are grouped under a number: the lower, the graver.
A template is a format string, with these additions:

    {rows:#row}         1 row, 2 rows
    {names:some 3}      a, b, c and 4 more; `quoted` is the same with quotes. Five by default
    {share:percent}     as `numbers` writes it; so is `rounded`
    {--ignore}          the option, spelled as this user would write it
    {code:--missing}    the option with that value
"""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, NamedTuple

from ..errors import count_of, name_some
from ..user_objects import UserObject
from . import numbers
from .options import option

_USUAL_GRAVITY = 50


@dataclass(frozen=True)
class Notice:
    """A stored one keeps its sentence, so a later release may reword or retire its code."""

    code: str
    level: str  # caution, remark (on fits), note (on the input), method, progress or answer
    text: str
    dataset: str | None = None
    learner: str | None = None
    column: str | None = None
    values: dict[str, UserObject] = field(default_factory=dict)

    def about(self, dataset: str) -> "Notice":
        return replace(self, dataset=dataset)


class Entry(NamedTuple):
    level: str
    template: str
    gravity: int = _USUAL_GRAVITY


@cache
def catalogue() -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for path in sorted(Path(__file__).parent.glob("*.toml")):
        levels = tomllib.loads(path.read_text(encoding="utf-8"))
        for gravity, templates in levels.pop("caution", {}).items():
            entries |= {code: Entry("caution", text, int(gravity)) for code, text in templates.items()}
        for level, templates in levels.items():
            entries |= {code: Entry(level, text) for code, text in templates.items()}
    return entries


class _Sentence(Formatter):
    def get_value(self, key: Any, args: Any, kwargs: Any) -> Any:
        return option(key[2:]) if key.startswith("--") else kwargs[key]

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec.startswith("--"):
            return option(format_spec[2:], value)
        if format_spec.startswith("#"):
            return count_of(value, format_spec[1:])
        if format_spec in ("percent", "rounded"):
            return getattr(numbers, format_spec)(value)
        kind, _, most = format_spec.partition(" ")
        if kind in ("some", "quoted"):
            return name_some(map(repr if kind == "quoted" else str, value), int(most or 5))
        return format(value, format_spec)


def notice(code: str, /, **values: UserObject) -> Notice:
    """The values are plain data. Those called dataset, learner and column are also the subject."""
    level, template, _ = catalogue()[code]
    text = _Sentence().format(template, **values)
    return Notice(
        code, level, text, values.get("dataset"), values.get("learner"), values.get("column"), values
    )


def gravest_first(notices: Iterable[Notice]) -> list[Notice]:
    def gravity(one: Notice) -> int:
        return catalogue()[one.code].gravity if one.code in catalogue() else _USUAL_GRAVITY

    return sorted(notices, key=lambda one: (one.level != "caution", gravity(one)))
