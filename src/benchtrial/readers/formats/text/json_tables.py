"""This module reads JSON and JSON Lines. A nested field becomes a column such as 'metrics.accuracy'."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

import pandas as pd
import pyarrow as pa

from benchtrial.errors import BenchtrialError
from benchtrial.user_objects import UserObject

from ...options import ReadOptions
from ..frames import from_arrow
from .opening import read_text

Json: TypeAlias = UserObject  # what `json.loads` gives

_TWO_RECORDS = re.compile(rb"\s*\{[^\n]*\}\s*\n\s*\{")


def parse_json(origin: str, text: bytes, line: int = 1) -> Json:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {line + error.lineno - 1}, character {error.colno}"
        raise BenchtrialError(f"{origin}, {place}: this is not JSON ({error.msg}). Correct it.") from None
    except (ValueError, RecursionError) as error:
        raise BenchtrialError(f"{origin} cannot be read as JSON: {error}.") from None


def json_lines(origin: str, text: bytes) -> Iterator[Json]:
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip():
            if not isinstance(record := parse_json(origin, line, number), dict):
                raise BenchtrialError(
                    f"{origin}, line {number}: it is no JSON object. Give one on each line."
                )
            yield record


def holds_lines(text: bytes) -> bool:
    """Many programs give JSON Lines the suffix .json."""
    return bool(_TWO_RECORDS.match(text))


def read_json(path: Path, options: ReadOptions) -> pd.DataFrame:
    origin, text = str(path), read_text(path, options, lines_are_rows=False)[0]
    if not text or text.isspace():
        return pd.DataFrame()
    if not holds_lines(text):
        return _frame(origin, parse_json(origin, text))
    from pyarrow import json as arrow_json

    # Arrow is ten times as fast and as lean, but takes no field whose type varies, as with 0.9 and "timeout".
    try:
        table = arrow_json.read_json(pa.BufferReader(text), arrow_json.ReadOptions(use_threads=False))
    except pa.ArrowException:
        return pd.json_normalize(list(json_lines(origin, text)))
    del text
    while any(map(pa.types.is_struct, table.schema.types)):
        table = table.flatten()
    as_words = [one.with_type(pa.string()) if one.type == pa.bool_() else one for one in table.schema]
    return from_arrow(table.cast(pa.schema(as_words)))


def _frame(origin: str, value: Json) -> pd.DataFrame:
    if _are_records(value):
        return pd.json_normalize(value)
    if not isinstance(value, dict):
        raise _no_table(origin)
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):  # pandas' "split"
        with suppress(ValueError, TypeError):
            return pd.DataFrame(value["data"], value.get("index"), value["columns"])
        raise _no_table(origin)
    lists = [one for one in value.values() if _are_records(one)]
    if len(lists) == 1:  # the rest describes it
        return pd.json_normalize(lists[0])
    if lists and len(lists) == len(value):
        return pd.concat({name: pd.json_normalize(one) for name, one in value.items()}).droplevel(1)
    cells = dict(_cells(value))
    if (depths := set(map(len, cells))) == {2}:  # a column for each outer name, as pandas writes one
        frame = pd.DataFrame({name: pd.Series(one) for name, one in value.items()})
        of_rows = all(map(str.isdigit, value)) and any(isinstance(cell, str) for cell in cells.values())
        return frame.T if of_rows else frame
    if len(depths) != 1 or depths == {1}:
        return pd.json_normalize(value)
    # Which level is the learner, and which the dataset, is for the user to say.
    rows: dict[tuple[str | int, ...], dict[str | int, Json]] = {}
    for path, cell in cells.items():
        listed = isinstance(path[-1], int)
        rows.setdefault(path if listed else path[:-1], {})["score" if listed else path[-1]] = cell
    return pd.DataFrame(
        [{f"level_{i}": name for i, name in enumerate(path)} | row for path, row in rows.items()]
    )


def _are_records(value: Json) -> bool:
    return isinstance(value, list) and len(value) > 0 and all(isinstance(one, dict) for one in value)


def _cells(value: Json, path: tuple[str | int, ...] = ()) -> Iterator[tuple[tuple[str | int, ...], Json]]:
    if not isinstance(value, dict | list):
        yield path, value
        return
    for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield from _cells(inner, (*path, name))


def _no_table(origin: str) -> BenchtrialError:
    return BenchtrialError(f"{origin} holds no table. Give a list of objects, one for each row.")
