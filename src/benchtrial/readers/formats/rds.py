"""This module reads a data frame that R's saveRDS wrote. The parser is pure Python, and evaluates nothing."""

import bz2
import gzip
import lzma
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchtrial.errors import BenchtrialError
from benchtrial.notices import Notice, option

from .. import limits
from ..grid import Grid
from ..layout.repeated_names import one_of_each_name
from ..names import loose
from ..options import ReadOptions
from .labelled import labelled_grid
from .parser_errors import optional_reader, refusing_damage

_OPENERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}


@dataclass(frozen=True)
class _Labelled:
    """The package haven makes this of a Stata or SPSS column."""

    values: pd.Series
    labels: dict[object, str]


@dataclass(frozen=True)
class _Surv:
    """The package survival keeps a time and a status in one column. Only a right-censored one has `status`."""

    time: pd.Series
    status: pd.Series | None


@dataclass(frozen=True)
class _DataFrame:
    columns: Mapping[str, Any]
    names: list[str]


def read_rds(path: Path, options: ReadOptions) -> Grid:
    rdata = optional_reader("rdata", path)
    classes = {
        **{name: rdata.conversion.DEFAULT_CLASS_MAP[name] for name in ("factor", "ordered")},
        "data.frame": lambda columns, attributes: _DataFrame(columns, list(map(str, attributes["names"]))),
        "Date": lambda days, _: pd.to_datetime(_series(days).astype(float), unit="D", errors="coerce"),
        "POSIXct": lambda time, _: pd.to_datetime(_series(time).astype(float), unit="s", errors="coerce"),
        "haven_labelled": _labelled,
        "Surv": _surv,
        "integer64": _integer64,
    }
    convert = partial(rdata.conversion.convert, constructor_dict=classes, default_encoding=options.encoding)
    notes: list[Notice] = []
    with refusing_damage(path, "an .rds file"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of classes that add nothing to a data frame, such as a tibble's
        parsed = rdata.parser.parse_data(_unpacked(path), extension=".rds")
        found = convert(parsed)
        if not isinstance(found, _DataFrame):
            raise BenchtrialError(f"{path} holds no data frame. In R, save as.data.frame(x) with saveRDS.")
        columns = list(found.columns.values())
        if len(columns) < len(found.names):  # by name, only the last of its copies is left
            columns = [convert(column) for column in parsed.object.value]
        series = list(map(_series, columns))
        positions = one_of_each_name(
            str(path),
            found.names,
            lambda one, other: series[one].equals(series[other]),
            options.ignore,
            notes,
        )
        frame = pd.DataFrame({name: series[position] for name, position in positions.items()})
    for name, position in positions.items():
        if isinstance(surv := columns[position], _Surv) and loose(name) not in map(loose, options.ignore):
            _add_time(frame, name, surv, path)
    labels = {name: c.labels for name, j in positions.items() if isinstance(c := columns[j], _Labelled)}
    grid = labelled_grid(str(path), frame, labels, options)
    grid.notes.extend(notes)
    grid.corrected.update({name: "64-bit integers" for name in frame if frame[name].dtype == "Int64"})
    return grid


def _surv(matrix: Any, attributes: Mapping[str, Any]) -> _Surv:
    time, *_, status = map(_series, np.asanyarray(matrix).T)
    kind = str(attributes["type"][0])
    if kind == "mright":
        status = status.map(dict(enumerate(["censored", *map(str, attributes["states"])])))
    return _Surv(time, status if kind in ("right", "mright") else None)


def _add_time(frame: pd.DataFrame, name: str, surv: _Surv, path: Path) -> None:
    """It goes before the status, which keeps the column's name."""
    if surv.status is None:
        problem = "has entry times, or left or interval censoring, and only right censoring is handled"
    elif (time := f"{name}.time") in frame:
        problem = f"needs the name {time!r} for its times, which another column has"
    else:
        frame.insert(list(frame).index(name), time, surv.time)
        return
    raise BenchtrialError(
        f"In {path}, the Surv column {name!r} {problem}. Leave it out with {option('ignore')}."
    )


def _unpacked(path: Path) -> bytes:
    with path.open("rb") as stream:
        opener = _OPENERS.get(stream.read(2), open)
    content = bytearray()
    with opener(path, "rb") as stream:
        while block := stream.read(1 << 24):
            content += block
            limits.check_bytes(str(path), len(content))
    return bytes(content)


def _series(column: Any) -> pd.Series:
    if isinstance(column, _Labelled):
        return column.values
    if isinstance(column, _Surv):
        return column.time if column.status is None else column.status
    if isinstance(column, _DataFrame):
        return pd.Series(list(zip(*map(_series, column.columns.values()), strict=True)))
    if isinstance(column, pd.Series | pd.Categorical | list):
        return pd.Series(column)
    values = np.asanyarray(column)
    if values.ndim > 1 and values.size > len(values):  # a matrix
        return pd.Series(list(values))
    cells = pd.Series(np.ma.getdata(values).ravel())
    return cells.mask(np.ma.getmaskarray(values).ravel())


def _integer64(doubles: Any, _: Mapping[str, Any]) -> pd.Series:
    """The package bit64 keeps each integer in the bytes of a double, and the smallest stands for NA."""
    integers = np.ascontiguousarray(np.ma.getdata(doubles), np.float64).view(np.int64)
    return pd.Series(pd.arrays.IntegerArray(integers, integers == np.iinfo(np.int64).min))


def _labelled(codes: Any, attributes: Mapping[str, Any]) -> _Labelled:
    values = _series(codes)
    unknown = values.isin(list(attributes.get("na_values", ())))
    if "na_range" in attributes:
        unknown |= values.between(*attributes["na_range"])
    labels = {}
    if (named := attributes.get("labels")) is not None:
        names = named.coords[named.dims[0]].values
        labels = dict(zip(named.values.tolist(), map(str, names), strict=True))
    return _Labelled(values.mask(unknown), labels)
