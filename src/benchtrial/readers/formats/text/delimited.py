"""This module reads separated text: CSV, TSV, and tables that were pasted from a paper or a terminal."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import prod
from pathlib import Path

from benchtrial.errors import BenchtrialError
from benchtrial.notices import option

from ... import limits
from ...grid import Grid
from ...layout.named_columns import lay_out
from ...options import ReadOptions
from . import pasted
from .opening import lines_of, read_text
from .splitting import split

# The first wins a tie, so commas come after the separators beside which they are decimal marks.
_SEPARATORS = "\t;|,& "
_SPELLED = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_STAND_IN = "\x1f"  # for a separator beyond ASCII, which Arrow does not take
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 200, 100_000

_EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?\s*', re.IGNORECASE)
_SPACES_IN_SCORE = re.compile(r"\s*(±|\+/-)\s*|(?<=[\d%])\s+(?=\([\d.,]+%?\))")


def read_delimited(path: Path, options: ReadOptions) -> Grid:
    origin, skipped = str(path), (options.header_row or 1) - 1
    data, line_ends = read_text(path, options)
    head = _first_lines(lines_of(data), skipped)
    if head and head[0].count("\0") > 1:
        raise BenchtrialError(
            f"{path} is not {options.encoding} text. If it is text, give {option('encoding')}."
        )
    if hint := _EXCEL_HINT.fullmatch(head[0]) if head else None:
        skipped = max(skipped, 1)
    kind, sample = pasted.pasted_kind(head), "".join(head[skipped:]).encode()
    separator = _checked_separator(
        options.separator or (hint[1] if hint else kind or _likeliest_separator(sample))
    )
    if separator == kind or (separator == pasted.LATEX and "\\" in "".join(head)):
        rows = pasted.pasted_rows(origin, lines_of(data), separator, options.header_row)
        return lay_out(origin, [rows], line_ends, options, separator)
    width, _ = max(Counter(_widths(sample, separator)).items(), key=prod, default=(1, 0))  # most cells
    limits.check_shape(origin, max(line_ends - len(head), 1), width)
    data = _without_markup(data[len("".join(head[:skipped]).encode()) :], separator)
    parts = split(origin, data, separator if separator.isascii() else _STAND_IN, width, skipped + 1)
    return replace(
        lay_out(origin, parts, line_ends, options, separator), quotes=partial(_quotes, path, options)
    )


def _quotes(path: Path, options: ReadOptions, text: str) -> bool:
    return f'"{text}"'.encode() in read_text(path, options)[0]


def _first_lines(lines: Iterator[str], skipped: int) -> list[str]:
    head, size = [], 0
    for line in lines:
        head.append(line)
        size += len(line)
        if len(head) - skipped >= (_SAMPLE_LINES if size < _SAMPLE_CHARACTERS else 10):
            break
    return head


def _checked_separator(separator: str) -> str:
    separator = _SPELLED.get(separator.lower(), separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise BenchtrialError(
            f"{option('separator')} takes one character, 'tab' or 'space', not {separator!r}."
        )
    return separator


def _likeliest_separator(sample: bytes) -> str:
    """It cuts the most lines into the same number of cells."""

    def agreement(separator: str) -> float:
        widths = _widths(sample, separator)
        counts = Counter(width for width in widths if width > 1)
        if not counts or (separator in " &" and widths[0] == 1):
            return 0
        # Spaces and ampersands are common within cells too.
        return max(counts.values()) * (0.5 if separator in " &" else 1)

    written = sample + b" " * (b"\t" in sample)  # between spaces, a tab counts as one
    agreements = {separator: agreement(separator) for separator in _SEPARATORS if ord(separator) in written}
    return max(agreements, key=agreements.__getitem__) if any(agreements.values()) else ","


def _widths(sample: bytes, separator: str) -> list[int]:
    """It counts the cells of each row that is not empty."""
    mark = separator if separator.isascii() else _STAND_IN
    bare = _quoted_cell(mark).sub("cell", _without_markup(sample, separator).decode())
    return [line.count(mark) + 1 for line in re.findall(r"[^\r\n]+", bare)]


def _quoted_cell(separator: str) -> re.Pattern[str]:
    indent = "" if separator == " " else " *+"
    return re.compile(rf'(?<![^{re.escape(separator)}\r\n])({indent}(?:"[^"]*+")+)')


def _without_markup(data: bytes, separator: str) -> bytes:
    """Lines are emptied, never dropped, so that their numbers hold."""
    if separator in "| " or b"`" in data:
        data = "".join(_bare_line(line, separator) for line in lines_of(data)).encode()
    if separator == " " or not separator.isascii():
        gap, mark = (" +", " ") if separator == " " else (separator, _STAND_IN)
        pieces = _quoted_cell(separator).split(data.decode())
        pieces[::2] = [re.sub(gap, mark, piece) for piece in pieces[::2]]
        data = "".join(pieces).encode()
    return data


def _bare_line(line: str, separator: str) -> str:
    if line.startswith("```") or (separator == "|" and pasted.RULE.match(line)):
        return "\r\n"
    if separator == " ":
        return _SPACES_IN_SCORE.sub(r"\1", line).replace("\t", " ").strip() + "\n"
    return line
