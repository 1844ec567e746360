"""Numbers in a column of LaTeX have their decimal points under one another."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cache, reduce
from operator import or_

from ..text_table import SEPARATOR, is_number
from .characters import unbroken, width_of

_BOLDER = 1.15
_MOST_ADDED = 2.0  # ems; numbers of scales so different that padding would add more are only set flush right
_ALIKE = str.maketrans("123456789+×", "000000000−−")  # in width


@cache
def _halves(shape: str) -> tuple[str, ...]:
    """Each number is cut at its decimal point, and a separator stands between two."""
    halves: list[str] = []
    for place, part in enumerate(re.split(SEPARATOR, shape)):
        point = re.match(r"[^\d∞]*[\d,∞]*", part)
        halves += [part] if place % 2 or not point else [point[0], part[point.end() :]]
    return tuple(halves)


def _paddings(shapes: set[str]) -> dict[str, list[str]]:
    """It gives, by shape, what each half lacks of the widest. A power of ten has no point to align."""
    split = {shape: _halves(shape) for shape in shapes if is_number(shape) and "e" not in shape}
    most = max(map(len, split.values()), default=0)
    split = {shape: halves for shape, halves in split.items() if len(halves) == most}
    widest: list[Counter[str]] = [
        reduce(or_, map(Counter, slot)) for slot in zip(*split.values(), strict=True)
    ]
    padded = width_of("".join(character for slot in widest for character in slot.elements()))
    if padded > max(map(width_of, split), default=0.0) + _MOST_ADDED:
        return {}
    return {
        shape: [
            "".join(sorted((slot - Counter(half)).elements())) if place else ""
            for place, (slot, half) in enumerate(zip(widest, halves, strict=True))
        ]
        for shape, halves in split.items()
    }


def _phantom(text: str) -> str:
    spaces = r"\ " * text.count(" ")
    return rf"\phantom{{{spaces}{unbroken(text)}}}" if text else ""


@cache
def _template(shape: str, padding: tuple[str, ...]) -> list[tuple[int, int, str, str]]:
    """These stretches of a cell stay together, each with the padding before and after it."""
    halves, stretches, start = _halves(shape), [], 0
    for place in range(0, len(halves), 3):
        end = start + len(halves[place] + halves[place + 1])
        separator = "".join(halves[place + 2 : place + 3])
        between = separator.replace("±", unbroken("±"))
        stretches.append((start, end, _phantom(padding[place]), _phantom(padding[place + 1]) + between))
        start = end + len(separator)
    return stretches


def _number(text: str) -> str:
    """Most are all different, and need little."""
    digits = text.lstrip("+−")
    if digits.replace(".", "").isdigit() and digits.isascii():
        return text.replace("−", "$-$")
    return unbroken(text)


def aligned(cells: list[str], bold: Collection[int]) -> tuple[list[str], float]:
    """It gives the cells as LaTeX, and the column's width in ems."""
    shapes = [cell.translate(_ALIKE) for cell in cells]
    paddings, found = _paddings(set(shapes)), []
    for row, (cell, shape) in enumerate(zip(cells, shapes, strict=True)):
        stretches = (
            _template(shape, tuple(paddings[shape])) if shape in paddings else [(0, len(cell), "", "")]
        )
        style = r"\textbf{%s}" if row in bold else "%s"
        found.append(
            "".join(
                before + style % _number(cell[start:end]) + after for start, end, before, after in stretches
            )
        )
    widths = (
        width_of(shape) * (_BOLDER if is_bold else 1) + width_of("".join(paddings.get(shape, ())))
        for shape, is_bold in {(shape, row in bold) for row, shape in enumerate(shapes)}
    )
    return found, max(widths, default=0.0)
