"""These blocks show whether predictions can be taken at face value."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from operator import attrgetter

import numpy as np
import pandas as pd

from ....errors import name_some
from ....facts import TargetWords
from ....notices.numbers import BLANK, ends, number, within
from ....tables import TableRow
from ...drawing import Figure, figure
from ...plots.curves import Curves, Trace
from ...report import Columns, Report
from ...text_table import TextTable
from .part_calibration import uneven_calibration

_MOST_BANDS = 3
_HEADINGS = {
    "slope": "Slope",
    "intercept": "Intercept",
    "observed_expected": "Observed / expected",
    "mean_gap": "Mean gap",
}


def curves(report: Report, words: TargetWords) -> Figure:
    series, smooth = [], report.tables["calibration_curve"]
    for learner, points in report.tables["calibration"].groupby("learner", sort=False):
        own, position = smooth[smooth["learner"] == learner], report.position(learner)
        x, y, low, high = own.iloc[:, 1:].to_numpy(float).T
        band = (low, high) if smooth["learner"].nunique() <= _MOST_BANDS else None
        series.append(Trace(x, y, report.called(learner), position, spread=band))
        x, y = points.iloc[:, 1:].to_numpy(float).T
        series.append(Trace(x, y, "", position, "points", style={"markersize": 2.2}))
    caption = (
        f"{_finding(report, words)} On the diagonal, predictions can be taken at face value. A curve is a smooth fit "
        f"with its {report.confidence} band, and a point is a group of rows with like predictions."
    )
    bars = _bars(report)
    drawn = np.concatenate([*(one.x for one in series + bars), *(one.y for one in series)])
    low, high = np.nanmin(drawn), np.nanmax(drawn)
    room = 0.08 * (high - low) or 0.1
    limits = dict.fromkeys(("xlim", "ylim"), (low - room, high + room))
    sides = "predicted too low", "predicted too high"
    panels = [Curves(series, *words.calibration_axes, 2.7, diagonal=sides, limits=limits)]
    if bars:
        caption += " Below is where the predictions lie, for each outcome."
        levels = {"y": {-0.5: "no event", 0.5: "event"}}
        across, xlim = words.calibration_axes[0], {"xlim": limits["xlim"]}
        panels = [
            replace(panels[0], across=""),
            Curves(bars, across, "", 1.1, zero=True, levels=levels, limits=xlim),
        ]
    return figure("calibration", caption, *panels)


def _bars(report: Report) -> list[Trace]:
    """Each is the outline of a histogram. Those of the rows without the event hang downwards."""
    rows, series = report.tables["prediction_spread"], []
    rows = rows.assign(height=rows["share"] / (rows["end"] - rows["start"]))
    for (learner, outcome), own in rows.groupby(["learner", "outcome"], sort=False):
        x = own[["start", "end"]].to_numpy(float).repeat(2)
        heights = own["height"] / rows["height"].max() * (-0.95 if outcome == "no event" else 0.95)
        y = np.outer(heights, [0, 1, 1, 0]).ravel()
        thin = {"linewidth": 0.5, "linestyle": "-"}
        series.append(Trace(x, y, "", report.position(learner), spread=(0 * y, y), style=thin))
    return series


def _finding(report: Report, words: TargetWords) -> str:
    lines = [row for row in report.rows("calibration_lines") if pd.notna(row.slope_low)]
    faults = [
        f"{fault} for {name_some(names, 3)}"
        for fault, shown in (
            ("too extreme", lambda row: row.slope_high < 1),
            ("too moderate", lambda row: row.slope_low > 1),
            ("too high", lambda row: row.intercept_high < 0),
            ("too low", lambda row: row.intercept_low > 0),
        )
        if (names := [report.called(row.learner) for row in filter(shown, lines)])
    ]
    uneven = uneven_calibration(report)
    if faults:
        return (
            f"The predicted {'risks' if words.event else 'values'} are {'; '.join(faults)}. {uneven}".strip()
        )
    if uneven:
        return uneven
    if bent := [report.called(row.learner) for row in lines if row.mean_gap_low > 0]:
        return f"The curve departs from the diagonal for {name_some(bent, 3)}."
    return "No calibration slope or intercept is shown to be off." if lines else "Calibration."


def tables(report: Report, words: TargetWords) -> Iterator[TextTable]:
    what, scale = ("risks", "log odds") if words.event else ("predictions", "prediction")
    if rows := report.rows("calibration_lines"):
        caption = (
            f"Calibration, with {report.confidence} intervals. A slope below 1 means {what} that are too extreme. An "
            f"intercept below 0, or observed over expected below 1, means {what} that are too high overall. The mean "
            "gap is their distance from the smooth curve, to which chance adds."
        )
        columns: Columns = [
            (heading, partial(bounded, name, name == "intercept")) for name, heading in _HEADINGS.items()
        ]
        yield report.table("calibration", caption, rows, ["Learner", *columns])
    if rows := report.rows("recalibration"):
        caption = (
            f"To recalibrate a model to these rows, multiply its {scale} by the slope and add the intercept. "
            "The result needs new rows to test it. The command fit can save it as a model's file."
        )
        columns = [
            ("Intercept", lambda row: number(row.intercept, True)),
            ("Slope", lambda row: number(row.slope)),
        ]
        yield report.table("recalibration", caption, rows, ["Learner", *columns], 0)


def bounded(name: str, signed: bool, row: TableRow) -> str:
    found = attrgetter(name, f"{name}_low", f"{name}_high")(row)
    shown = within(*found, signed)
    return shown if BLANK in (shown, interval := ends(*found[1:], signed)) else f"{shown} ({interval})"
