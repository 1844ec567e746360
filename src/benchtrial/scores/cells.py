"""This module reads the cells of a score table, as programs write them and as papers print them."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pyarrow as pa

from benchtrial.notices import option

from ..readers.cells.missing import is_missing_number
from ..readers.cells.notation import Notation
from ..readers.formats.text.markup import from_latex, from_markdown
from ..readers.grid import Grid, distinct_texts, first_row
from ..readers.names import from_spreadsheet_text, shown, tidy

_MARKS = re.compile("[*`†‡§•◦∘●○▲▼△▽↑↓⇑⇓✓⁎∗★¹²³ᵃᵇᶜ]")
_MARKUP = re.compile(r"[\\{$_~^<&\[]")
_SCORE = re.compile(
    r"""
    (?P<number> [-+−–]? (?: [\d.,] (?:[\d.,'’] | \s(?=\d{3}))* (?:e[-+]?\d+)? | inf(?:inity)? | ∞ ) ) \s* %?
    (?: \s* (?:±|\+/?[-−]|pm) \s* [\d.,]+ (?:e[-+]?\d+)? \s* %? )?
    (?: \s* (?: \([^()]*\) | \[[^][]*\] ) \s* %? )*
    (?: \s+ [v+=≈-] )?  # Weka and others mark significance so.
    """,
    re.IGNORECASE | re.VERBOSE,
)
FAILURES = {"x", "×", "✗", "fail", "failed", "crashed", "error", "timeout", "oom", "oot", "dnf"}
UNFINISHED = {"killed", "cancelled", "canceled", "aborted", "stopped", "preempted", "preempting"}
UNFINISHED |= {"running", "started", "scheduled", "pending", "queued", "unfinished"}
_TRUTHS = {"true": "1", "false": "0", "yes": "1", "no": "0"}
_UNREPORTED = re.compile(r"[-–—−/]+|\.{2,}|…|n/a|n[./]?r\.?|not (reported|run|tested)", re.IGNORECASE)
PERCENT_IN_NAME = re.compile(r"\s*(\((in )?%\)|\[%\]|\s%)$")
_EMPHASIS = re.compile(
    r"\*\*(.+)\*\*|\\(?:textbf|textit|emph|texttt|textsc)\{(.+)\}|<b>(.+)</b>|\[(.+)\]\(http\S+\)"
)


@dataclass(frozen=True)
class Scores:
    values: np.ndarray  # NaN where there is none
    unreported: np.ndarray  # a mask of the dashes and the like
    empty: np.ndarray  # a mask of the cells that do not say why they have no score
    percent: bool = False
    with_spread: bool = False  # as in '85.3 ± 1.2'
    details: np.ndarray | None = None  # for each score, what it is the mean of

    def among(self, rows: np.ndarray) -> "Scores":
        return replace(
            self, values=self.values[rows], unreported=self.unreported[rows], empty=self.empty[rows]
        )


def plain_name(text: str) -> str:
    """A dataset's or learner's name loses its emphasis and the guard against formulas."""
    emphasised = _EMPHASIS.fullmatch(text := tidy(text))
    return from_spreadsheet_text(next(filter(None, emphasised.groups())) if emphasised else text)


def without_unit(name: str) -> str:
    return PERCENT_IN_NAME.sub("", plain_name(name))


def read_score_column(
    grid: Grid, name: str, kept: np.ndarray, notation: Notation, truths: bool = False
) -> Scores | None:
    """It returns the first number in each kept row's cell, or None for a column of words.

    With `truths`, true and false are 1 and 0.
    """
    raw = grid.column(name)
    values = raw if isinstance(raw, np.ndarray) else None if hasattr(raw, "codes") else notation.cast(raw)
    percent = with_spread = False
    if values is None:
        texts, codes = distinct_texts(raw)
        in_use = np.bincount(codes[kept], minlength=len(texts)) > 0
        bare = [bare_cell(text) if used else "" for text, used in zip(texts, in_use, strict=True)]
        bare = [_TRUTHS.get(text.lower(), text) for text in bare] if truths else bare
        with_spread = any(re.search(r"\d\s*%?\s*(±|\+/?[-−]|pm)", text) for text in bare)
        failed = np.array([bool(_gap(text, notation)) for text in bare])
        numbers = [found["number"] if (found := _SCORE.fullmatch(text)) else "" for text in bare]
        if not failed.all() and not any(map(_starts_as_number, bare)):
            return None
        values = np.where(failed, np.nan, notation.parse(name, numbers, codes))
        if (stray := np.isnan(values) & ~failed).any():
            row = first_row(codes, stray)
            remedy = (
                f"Correct it, or give {option('missing')} if it marks a failure, or check "
                f"{option('decimal')} and {option('header_row')}. If the column holds no scores, give "
                f"{option('ignore', name)}."
            )
            raise grid.fault(name, row, f"{shown(texts[codes[row]])} is not a score. {remedy}")
        values, percent = values[codes], any("%" in text for text in bare)
        signed = np.array(["%" in text for text in bare])[codes]
        if (
            percent
            and (fraction := ~signed & (values > 0) & (values < 1)).any()
            and (values[signed] > 10).all()
        ):
            raise grid.fault(
                name, int(fraction.argmax()), "a fraction stands among percentages. Use one scale."
            )
    blank = np.isnan(values) & kept
    texts, codes = distinct_texts(raw.filter(blank) if isinstance(raw, pa.Array) else raw[blank])
    gaps = np.array([_gap(bare_cell(text), notation) for text in texts], object)[codes]
    unreported, empty = np.zeros((2, len(kept)), bool)
    unreported[blank], empty[blank] = gaps == "unreported", gaps == "empty"
    values = notation.without_missing_codes(values[kept])
    return Scores(
        np.where(np.isfinite(values), values, np.nan), unreported[kept], empty[kept], percent, with_spread
    )


def read_any_numbers(grid: Grid, name: str, rows: np.ndarray, notation: Notation) -> np.ndarray:
    """The cells of a summary may hold anything, so each that is no score gives NaN."""
    if isinstance(raw := grid.column(name), np.ndarray):
        return raw[rows]
    texts, codes = distinct_texts(raw)
    found = [_SCORE.fullmatch(bare_cell(text)) for text in texts]
    return notation.parse(name, [match["number"] if match else "" for match in found], codes)[codes[rows]]


def _gap(text: str, notation: Notation) -> Literal["failure", "unreported", "empty"] | None:
    """It says why a cell has no score, if it has none."""
    first = re.split(r"\s*[±(]", text)[0] or text
    if first.lower() in FAILURES or {text, first} & notation.also_missing:
        return "failure"
    if _UNREPORTED.fullmatch(first):
        return "unreported"
    return "empty" if is_missing_number(first) or first.lower() == "none" else None


def bare_cell(text: str) -> str:
    text = from_spreadsheet_text(tidy(text))  # MLflow guards a negative number as it does a formula.
    if _MARKUP.search(text) and not is_missing_number(text):
        text = from_latex(from_markdown(text) if "\\" not in text else text)
    return _MARKS.sub("", text).strip()


def _starts_as_number(text: str) -> bool:
    """Such a cell is a score or an error, unless it is a date."""
    return bool(re.match(r"[-+−–(<>]?[.,]?\d", text)) and not re.match(r"\d+([-/.:])\d+\1\d", text)
