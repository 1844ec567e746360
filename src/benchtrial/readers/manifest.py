"""This module reads the list of a folder's datasets."""

import re
from difflib import get_close_matches
from pathlib import Path

from benchtrial.errors import BenchtrialError
from benchtrial.protocol.sections import DatasetFile, validated

from .grid import Grid, distinct_texts, refuse_repeated_names
from .names import from_spreadsheet_text, loose, shown, tidy
from .options import DEFAULTS, ReadOptions
from .sources import read_grid

_COLUMNS = "file name target ignore keep categorical group family openml_id positive task sheet encoding"
_COLUMNS += " follow_up horizon censored"
_KEYS = {loose(key): key for key in _COLUMNS.split()}
_OTHER_WORDS = {"filename": "file", "path": "file", "exclude": "ignore", "drop": "ignore", "label": "target"}


def read_manifest(path: Path, options: ReadOptions = DEFAULTS) -> list[DatasetFile]:
    """Each row is an entry. Rows may stop short, and columns such as `source` are passed over."""
    grid = read_grid(path, options, index_if=list(_KEYS))
    keys = {name: key for name in grid.names if (key := _key(grid, name))}
    refuse_repeated_names(grid.origin, keys.values())
    if "file" not in keys.values():
        raise BenchtrialError(f"{path} has no column 'file'. Add one that names each dataset's file.")
    columns = {key: distinct_texts(grid.column(name)) for name, key in keys.items()}
    return [
        _entry(grid, row, {key: texts[codes[row]] for key, (texts, codes) in columns.items()})
        for row in range(len(grid.rows))
    ]


def _key(grid: Grid, name: str) -> str | None:
    """A misspelt `target` or `group` would otherwise change the study in silence."""
    word = loose(name)
    if word in _KEYS:
        return _KEYS[word]
    stem = re.sub("(col|column|variable|class|label|name)s?$", "", word)
    meant = [_KEYS[key] for key in get_close_matches(word, _KEYS, n=1, cutoff=0.8) or {stem} & set(_KEYS)]
    if word in _OTHER_WORDS and loose(_OTHER_WORDS[word]) not in map(loose, grid.names):
        meant.append(_OTHER_WORDS[word])
    if meant:
        raise BenchtrialError(
            f"{grid.origin} has a column {shown(name)}. Did you mean {meant[0]!r}? "
            "If not, give it a name less like that one."
        )
    return None


def _entry(grid: Grid, row: int, cells: dict[str, str]) -> DatasetFile:
    # R writes NA for an empty cell, but it is a fair name for a dataset or a class.
    given = {
        key: from_spreadsheet_text(text if key == "file" else tidy(text))
        for key, text in cells.items()
        if text and (text != "NA" or key in ("file", "name"))
    }
    if "file" not in given:
        raise grid.fault("file", row, "the cell is empty. Name the dataset's file, or delete the row.")
    if not re.fullmatch(r"[0-9]{1,12}(\.0)?", openml_id := given.get("openml_id", "0")):
        raise grid.fault("openml_id", row, f"{shown(openml_id)} is not a whole number. Correct it.")
    lists = {
        key: list(filter(None, map(str.strip, given[key].split(";"))))
        for key in given.keys() & {"ignore", "keep", "categorical", "censored"}
    }
    return validated(DatasetFile, given | lists, f"{grid.origin}, in the row for {given['file']}")
