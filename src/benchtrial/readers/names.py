"""This module matches names, and keeps them text in a spreadsheet."""

import re
import unicodedata
from collections.abc import Sequence

from benchtrial.errors import UnknownColumn, name_some, suggest

UNNAMED = "(unnamed)"

_INVISIBLE = str.maketrans({"\0": None, "\u200b": None, "\ufeff": None, "\xa0": " ", "\u202f": " "})
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def tidy(text: str) -> str:
    """It removes the differences that nobody can see."""
    return unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip()


def loose(name: str) -> str:
    """It removes letter case and word separators."""
    return re.sub(r"[\s_.-]+", "", tidy(name).casefold())


def snake_case(name: str) -> str:
    return "_".join(name.lower().split())


def clipped(text: str) -> str:
    return text if len(text) <= 50 else text[:49] + "…"


def shown(text: str) -> str:
    """Messages quote a cell in this way."""
    return repr(clipped(text))


def find_column(names: Sequence[str], wanted: str, origin: str) -> str:
    """The user means the same name, or else the only one that differs just in case or spacing."""
    if wanted in names:
        return wanted
    for simplify in (tidy, lambda name: tidy(name).casefold(), loose):
        key = simplify(wanted)
        matches = [name for name in names if simplify(name) == key]
        if len(matches) == 1:
            return matches[0]
        if matches:
            listed = name_some(map(repr, matches))
            raise UnknownColumn(f"In {origin}, {wanted!r} fits the columns {listed}. Spell it exactly.")
    raise UnknownColumn(f"{origin} has no column {wanted!r}. {suggest(wanted, names)}")


def spreadsheet_text(text: str) -> str:
    """A name is written into a CSV file so that no spreadsheet runs it as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def from_spreadsheet_text(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
