"""This module reads tables in LaTeX and Markdown, with whatever stands around them."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from benchtrial.errors import BenchtrialError, name_some
from benchtrial.notices import option

from ...text_rows import Row
from .markup import ARGUMENT, OPTIONS, from_latex, from_markdown

LATEX, MARKDOWN = "&", "|"
RULE = re.compile(r"(?=.*-)[\s|:+=>-]*\Z")

_TABULAR = rf"\{{(?:tabular[x*y]\}}{ARGUMENT}|(?:tabular|longtable|tabu|tblr|NiceTabular)\}})"
_OPENING = re.compile(rf"\\begin{_TABULAR}{OPTIONS}(?:{ARGUMENT})?")
_COMMENT = re.compile(r"(?<![\\\d])%.*")  # After a digit it is a percent sign that was not escaped.
_TOKEN = re.compile(r"(?P<row>\\\\\*?(?:\[[-\d.]+\w+\])?|\\tabularnewline)|\\begin\b|\\end\b|\\.|[{}&\n]")
_SPAN = re.compile(rf"\\multi(column|row){OPTIONS}\s*\{{(\d{{1,3}})\}}")


def pasted_kind(head: list[str]) -> str | None:
    """It returns the separator of the first table that its markup announces, unless that is within a quoted cell."""
    quotes = 0
    for above, line in zip(["", *head], head, strict=False):
        if quotes % 2 == 0:
            if line.lstrip().startswith(("\\", "{")) and _OPENING.search(line):
                return LATEX
            if "&" in line and re.search(r"\\\\\s*(\\\w+\s*)?$", line):  # a row without the wrapper
                return LATEX
            if "|" in above and "|" in line and RULE.match(line):
                return MARKDOWN
        quotes += line.count('"')
    return None


def pasted_rows(origin: str, lines: Iterable[str], kind: str, header_row: int | None) -> list[Row]:
    """Tables with the same column names are parts of one."""
    text = "\n".join(line.rstrip("\r\n") for line in lines)
    found = _latex_tables(text) if kind == LATEX else _markdown_tables(text)
    tables = [rows for rows in found if rows and rows[-1][0] >= (header_row or 0)]
    if header_row:
        tables = tables[:1]
    if any(rows[0][1] != tables[0][0][1] for rows in tables):
        raise BenchtrialError(
            f"{origin} holds {len(tables)} tables, at rows {name_some(str(rows[0][0]) for rows in tables)}. "
            f"Choose one, as with {option('header_row', tables[0][0][0])}."
        )
    return [row for rows in tables for row in rows]


def _markdown_tables(text: str) -> list[list[Row]]:
    tables: list[list[Row]] = []
    note: list[Row] = []
    numbered = enumerate(text.split("\n"), 1)
    for barred, group in groupby(numbered, lambda line: "|" in line[1] or bool(RULE.match(line[1]))):
        lines = list(group)
        rows = [(number, _markdown_cells(line)) for number, line in lines if not RULE.match(line)]
        if not barred:
            note = note or [row for row in rows if row[1][0] and not row[1][0].startswith("```")][:1]
        elif rows and any(RULE.match(line) for _, line in lines[:2]) and len(rows[0][1]) > 1:
            tables.append(_with_full_headings(rows))
            note = []
        elif rows and tables and len(rows[0][1]) == len(tables[-1][0][1]):  # It goes on below a gap.
            tables[-1] += rows
            note = []
    if tables:
        tables[-1] += note  # so that the reading says where the table was taken to end
    return tables


def _markdown_cells(line: str) -> list[str]:
    line = re.sub(r"^\s*(> *)*\||(?<!\\)\|\s*$", "", line)
    return [from_markdown(cell) for cell in re.split(r"(?<!\\)\|", line)]


def _with_full_headings(rows: list[Row]) -> list[Row]:
    """A row of one cell heads those below it, and lacks nothing."""
    width = max((len(cells) for _, cells in rows[:1]), default=0)
    return [(number, cells + [""] * (width - 1) * (len(cells) == 1)) for number, cells in rows]


def _latex_tables(text: str) -> Iterator[list[Row]]:
    text, end = _COMMENT.sub("", text), 0
    while opening := _OPENING.search(text, end):
        rows, end = _latex_rows(text, opening.end(), wrapped=True)
        yield _with_full_headings(_spread_out(rows))
    if not end:
        rows, _ = _latex_rows(text, 0, wrapped=False)
        yield _spread_out([row for row in rows if len(row[1]) > 1 or "\\" not in row[1][0]])


def _latex_rows(text: str, start: int, wrapped: bool) -> tuple[list[Row], int]:
    """It also returns where the table ends. Without its wrapper, each line is a row."""
    rows: list[Row] = []
    cells: list[str] = []
    number = line = text.count("\n", 0, start) + 1
    depth, end = 0, len(text)
    for token in _TOKEN.finditer(text, start):
        mark = token[0]
        if wrapped and mark == "\\end" and depth <= 0:
            end = token.start()
            break
        depth += (mark in ("{", "\\begin")) - (mark in ("}", "\\end"))
        ends_row = (token["row"] and depth <= 0) or (mark == "\n" and not wrapped)
        if ends_row or (mark == "&" and depth <= 0):
            number = number if cells else line
            cells.append(text[start : token.start()])
            start = token.end()
        if ends_row:
            rows.append((number, cells))
            cells, depth = [], 0
        line += mark == "\n"
    return [*rows, (number if cells else line, [*cells, text[start:end]])], end


def _spread_out(rows: list[Row]) -> list[Row]:
    """It gives a cell that spans several to each of them. A row that only groups the column names is left out."""
    plain: list[Row] = []
    hanging: dict[int, tuple[str, int]] = {}  # by column, a text and the rows that it still spans
    groups: list[str] = []
    for number, written in rows:
        cells: list[str] = []
        for cell in written:
            text, spans = from_latex(cell), {way: int(count) for way, count in _SPAN.findall(cell)}
            above, left = hanging.pop(len(cells), ("", 0))
            text, left = (text, spans.get("row", 1)) if text else (above, left)
            if left > 1:
                hanging[len(cells)] = text, left - 1
            cells += [text] + [text if cells and plain else ""] * (spans.get("column", 1) - 1)
        if not plain and len(cells) > len(written):
            groups = cells
        elif any(cells):
            if not plain and len(groups) == len(cells):
                cells = [cell or group for cell, group in zip(cells, groups, strict=True)]
            plain.append((number, cells))
    return plain
