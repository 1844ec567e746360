"""Separated text: CSV, TSV, and tables that were pasted from a paper or a terminal."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from benchtrial.errors import BenchtrialError
from benchtrial.notices import option

from ...grid import Grid
from ...layout.header import Row
from ...layout.named_columns import lay_out
from ...options import ReadOptions
from . import pasted
from . import regular_rows as plain
from .opening import open_text

if TYPE_CHECKING:
    from _csv import Reader

# The first wins a tie, so commas come after the separators beside which they are decimal marks.
_SEPARATORS = "\t;|,& "
_SPELLED = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 200, 100_000

_EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?\s*', re.IGNORECASE)
_SPACES_IN_SCORE = re.compile(r"\s*(±|\+/-)\s*|(?<=[\d%])\s+(?=\([\d.,]+%?\))")


def read_delimited(path: Path, options: ReadOptions) -> Grid:
    with open_text(path, options) as (lines, line_ends):
        skipped = (options.header_row or 1) - 1
        head = _first_lines(lines, skipped)
        if head and head[0].count("\0") > 1:
            raise BenchtrialError(
                f"{path} is not {options.encoding} text. If it is text, give {option('encoding')}."
            )
        hint = _EXCEL_HINT.fullmatch(head[0]) if head else None
        if hint:
            head[0] = "\n"
        kind = pasted.pasted_kind(head)
        separator = _checked(
            options.separator or (hint[1] if hint else kind or _likeliest_separator(head[skipped:]))
        )
        if separator == kind or (separator == pasted.LATEX and "\\" in "".join(head)):
            rows = pasted.pasted_rows(str(path), chain(head, lines), separator, options.header_row)
            return lay_out(str(path), rows, line_ends, options, separator)
        head[:skipped] = ["\n"] * len(head[:skipped])
        lines = chain(head, lines)
        regular = separator in ",;\t" and options.encoding == "utf-8" and line_ends >= plain.FEWEST_LINES
        at_once = partial(plain.plain_cells, path, separator, options) if regular else None
        grid = lay_out(str(path), _rows(str(path), lines, separator), line_ends, options, separator, at_once)
    return replace(grid, quotes=partial(_quotes, path, options))


def _quotes(path: Path, options: ReadOptions, text: str) -> bool:
    with open_text(path, options) as (lines, _):
        return any(f'"{text}"' in line for line in lines)


def _first_lines(lines: Iterator[str], skipped: int) -> list[str]:
    head, size = [], 0
    for line in lines:
        head.append(line)
        size += len(line)
        if len(head) - skipped >= (_SAMPLE_LINES if size < _SAMPLE_CHARACTERS else 10):
            break
    return head


def _checked(separator: str) -> str:
    separator = _SPELLED.get(separator.lower(), separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise BenchtrialError(
            f"{option('separator')} takes one character, 'tab' or 'space', not {separator!r}."
        )
    return separator


def _likeliest_separator(sample: list[str]) -> str:
    """The one that cuts the most lines into the same number of cells."""

    def agreement(separator: str) -> float:
        widths: list[int] = []
        with suppress(csv.Error):
            widths.extend(len(cells) for cells in _reader(sample, separator, strict=False) if cells)
        counts = Counter(width for width in widths if width > 1)
        if not counts or (separator in " &" and widths[0] == 1):
            return 0
        # Spaces and ampersands are common within cells too.
        return max(counts.values()) * (0.5 if separator in " &" else 1)

    written = "".join(sample)
    written += " " * ("\t" in written)  # between spaces, a tab counts as one
    agreements = {separator: agreement(separator) for separator in _SEPARATORS if separator in written}
    return max(agreements, key=agreements.__getitem__) if any(agreements.values()) else ","


def _without_markup(lines: Iterable[str], separator: str) -> Iterable[str]:
    """Lines are emptied, never dropped, so that their numbers hold."""
    lines = ("\n" if line.startswith("```") else line for line in lines)
    if separator == "|":
        return ("\n" if pasted.RULE.match(line) else line for line in lines)
    if separator == " ":
        return (_SPACES_IN_SCORE.sub(r"\1", line).replace("\t", " ").strip() for line in lines)
    return lines


def _reader(lines: Iterable[str], separator: str, strict: bool) -> "Reader":
    plain = _without_markup(lines, separator)
    return csv.reader(plain, delimiter=separator, skipinitialspace=True, strict=strict)


def _rows(origin: str, lines: Iterable[str], separator: str) -> Iterator[Row]:
    # Strict, or an unclosed quote would swallow the rows after it.
    reader = _reader(lines, separator, strict=True)
    number = 1
    try:
        for cells in reader:
            if reader.line_num > number and any(_holds_rows(cell, separator, len(cells)) for cell in cells):
                raise csv.Error("a quoted cell holds whole rows")
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            # A cell of many lines may also be the rest of the file, behind a stray quotation mark.
            doubt = ", or close its quotation mark if that is open" * (reader.line_num > number)
            raise BenchtrialError(
                f"{origin}, row {number}: a cell has more than {csv.field_size_limit():,} characters, which is "
                f"the limit. Shorten it{doubt}."
            ) from None
        raise BenchtrialError(
            f"{origin}, row {number}: a quotation mark is unclosed or misplaced ({error}). "
            f"Mend the row, or check {option('separator')}."
        ) from None


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """Two stray quotation marks, such as ditto marks, pair up around the rows between them."""
    later_lines = cell.splitlines()[1:]
    return width > 3 and {line.count(separator) for line in later_lines} == {width - 1}
