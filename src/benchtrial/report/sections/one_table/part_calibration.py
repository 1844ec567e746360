"""These blocks show calibration within each centre or period, where errors that cancel overall can be seen."""

from collections.abc import Iterator

import pandas as pd

from ....errors import count_of, name_some
from ....notices.numbers import ends, p_value, rounded, within
from ....tables import TableRow, rows_of, where
from ...report import Block, Columns, Report, capital

_MOST_OPEN, _MOST_DESCRIBED = 15, 3
_TERMS = "slope", "slope_low", "slope_high", "intercept", "intercept_low", "intercept_high"


def uneven_calibration(report: Report) -> str:
    """It is a sentence for beside the pooled line, and is empty unless the parts differ beyond chance."""
    rows = [row for row in report.rows("calibration_spread") if row.p_value < report.facts.alpha / 2]
    if not rows:
        return ""
    names = name_some(dict.fromkeys(report.called(row.learner) for row in rows), 3)
    part = "centre" if report.rows("centres") else "period"
    return f"Calibration differs between {part}s for {names}, which the pooled rows hide; see Each {part}."


def calibration_by_part(report: Report, part: str) -> Iterator[Block]:
    if (lines := _lines(report, part)).empty:
        return
    spreads = sorted(report.rows("calibration_spread")[: 2 * _MOST_DESCRIBED], key=lambda row: row.term)
    if spreads:
        yield [_spread(report, part, row, where(lines, learner=row.learner)[row.term]) for row in spreads]
    columns: Columns = [
        (capital(part), "part"),
        "Learner",
        ("Slope", lambda row: within(row.slope, row.slope_low, row.slope_high, False)),
        ("Interval", lambda row: ends(row.slope_low, row.slope_high, False)),
        ("Intercept", lambda row: within(row.intercept, row.intercept_low, row.intercept_high)),
        ("Interval", lambda row: ends(row.intercept_low, row.intercept_high)),
    ]
    caption = (
        f"Calibration within each {part}. An intercept below 0 means predictions that are too high there. A {part} "
        "whose outcomes are all alike has none."
    )
    yield report.table(f"{part}_calibration", caption, rows_of(lines), columns, _MOST_OPEN)


def _lines(report: Report, part: str) -> pd.DataFrame:
    """Each learner has a row for each part, whether it is a baseline or not."""
    every, names = report.tables[f"{part}s"], ["learner", "part", *_TERMS]
    sides = [["learner", part, *_TERMS], ["baseline", part, *(f"baseline_{name}" for name in _TERMS)]]
    lines = pd.concat([every[side].set_axis(names, axis=1) for side in sides[: 1 + bool(report.pairs)]])
    return lines.dropna(subset="intercept").drop_duplicates(["learner", "part"])


def _spread(report: Report, part: str, row: TableRow, values: pd.Series) -> str:
    """The range is that of the parts shown, so it gives away none that is withheld."""
    signed = row.term == "intercept"
    another = f" A new centre's is likely to lie from {ends(row.new_low, row.new_high, signed)}."
    return (
        f"For {report.called(row.learner)}, the calibration {row.term}s of {count_of(values.count(), part)} run "
        f"from {ends(values.min(), values.max(), signed)}. Beyond chance, they vary with an sd of "
        f"{rounded(row.tau, 2)}; for Cochran's Q, p is {p_value(row.p_value)}.{another * (part == 'centre')}"
    )
