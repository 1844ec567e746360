"""The folders of this machine may name a person or a project, so shared text hides them."""

import os
import re
from collections.abc import Iterator
from dataclasses import is_dataclass, replace
from typing import Any

import pandas as pd

_ROOT = r"(?:/|~/|[A-Za-z]:[\\/]|\\\\)"
_PATH = re.compile(
    rf"""(?<=['"]){_ROOT}[^'"\n]*[\\/][^'"\n]*(?=['"])"""  # within quotes it may hold spaces
    rf"""|(?<![^\s(=,\[:])(?!//){_ROOT}(?:[^\s\\/'"]+[\\/]+)+[^\s'"),;\]]*"""
)
# A path that was cut short may end in a folder's name, so none of it stays.
_CUT_SHORT = re.compile(rf"""(?<![^\s(=,\[:'"])(?!//){_ROOT}[^'"\n…]+…""")
_WHOLE = re.compile(rf"{_ROOT}[^\n]*[\\/][^\n]*")


class HiddenPaths:
    """Each path keeps its last name. Two that share it are numbered, since a path may be a learner's name."""

    def __init__(self, known: Any) -> None:
        """`known` is plain data that holds whole paths. One with a space could not be found in a sentence."""
        texts = (text.removeprefix("model:") for text in _texts(known))
        folders = {os.path.dirname(text) for text in texts if _WHOLE.fullmatch(text)}
        self._spaced = sorted((folder for folder in folders if " " in folder), key=len, reverse=True)
        self._by_name: dict[str, list[str]] = {}

    def in_table(self, table: pd.DataFrame) -> pd.DataFrame:
        for name, kind in table.dtypes.items() if len(table) else ():
            if not pd.api.types.is_numeric_dtype(kind):
                cells = table[name].tolist()
                doubtful = (isinstance(cell, dict | list) or _has_slash(cell) for cell in cells)
                if any(doubtful):
                    table = table.copy(deep=False)
                    table[name] = pd.Series([self.within(cell) for cell in cells], table.index, object)
        return table.rename(columns=self.within) if any(map(_has_slash, table.columns)) else table

    def within(self, plain: Any) -> Any:
        if isinstance(plain, dict):
            return {self.within(key): self.within(value) for key, value in plain.items()}
        if isinstance(plain, list | tuple):
            return getattr(plain, "_make", type(plain))(map(self.within, plain))
        if is_dataclass(plain) and not isinstance(plain, type):
            return replace(plain, **{name: self.within(value) for name, value in vars(plain).items()})
        if not _has_slash(plain):
            return plain
        plain = _CUT_SHORT.sub("…", plain)
        for folder in self._spaced:
            plain = plain.replace(folder, folder.replace(" ", "_"))
        if _WHOLE.fullmatch(plain) and not re.search(
            r"[.,:;] ", plain
        ):  # and no sentence that starts with one
            return self._short(plain)
        return _PATH.sub(lambda found: self._short(found[0]), plain)

    def _short(self, path: str) -> str:
        name = re.split(r"[\\/]", path.rstrip("\\/"))[-1]
        if path not in (namesakes := self._by_name.setdefault(name, [])):
            namesakes.append(path)
        return f"…{namesakes.index(path) + 1 if path != namesakes[0] else ''}/{name}"


def _texts(plain: Any) -> Iterator[str]:
    if isinstance(plain, str):
        yield plain
    elif isinstance(plain, dict | list):
        for item in plain.values() if isinstance(plain, dict) else plain:
            yield from _texts(item)


def _has_slash(cell: object) -> bool:
    return isinstance(cell, str) and ("/" in cell or "\\" in cell)
