"""This section shows validation at other centres, in later periods, or on a second table."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import Any

import pandas as pd

from ....errors import count_of
from ....notices.numbers import ends, number, p_value, percent, places_for, rounded
from ...drawing import Figure, figure, label
from ...plots.curves import Curves, Trace
from ...plots.rows import Estimates, RowChart
from ...report import Block, Columns, Digits, Report, capital
from ..differences import sides
from .part_calibration import calibration_by_part

_MOST_PAIRS_DRAWN = 3
_MOST_OPEN = 15


def scores_caption(report: Report) -> str:
    """It captions the learners' own scores on one dataset."""
    has_intervals = report.tables["performance"]["low"].notna().any()
    return report.validation.caption if has_intervals else report.validation.caption_without_intervals


def two_tables(report: Report) -> Iterator[Block]:
    if not (report.dataset and (rows := report.rows("two_tables"))):
        return
    columns: Columns = [
        ("Column", lambda row: row.column + (f" = {row.level}" if pd.notna(row.level) else "")),
        ("Role", lambda row: row.role.replace("_", "-")),
        ("Training rows", partial(_summary, "training")),
        ("Test rows", partial(_summary, "test")),
        ("Standardised difference", _standardised),
    ]
    caption = (
        "The training rows beside the test rows: a level's share, or a number's mean (sd). The last column is "
        "the difference in sds. "
    ) + (
        "The share with the event grows with the follow-up, so it does not compare the cohorts' risks."
        if any(row.role == "follow_up" for row in rows)
        else "Where the event rate differs, expect the risks to be miscalibrated."
    )
    yield report.table("two_tables", caption, rows, columns, 2 * _MOST_OPEN)


def _standardised(row: Any) -> str:
    gap = row.standardised_difference
    return f"{gap:+.2f}".replace("-", "−") if pd.notna(gap) else ""


def _summary(side: str, row: Any) -> str:
    mean, sd, missing = (getattr(row, side + part) for part in ("", "_sd", "_missing"))
    if pd.isna(mean):
        return "all missing"
    places = places_for([row.training_sd])
    shown = percent(mean)
    if pd.isna(row.level):
        shown = f"{number(mean, places=places)} ({number(sd, places=places)})"
    return shown + (f"; {percent(missing)} missing" if missing else "")


def centres(report: Report) -> Iterator[Block]:
    if not (report.dataset and (rows := report.rows("centres"))):
        return
    figures = []
    for position, own in enumerate(_by_comparison(rows)[:_MOST_PAIRS_DRAWN]):
        first = own[0]
        spread = next((row for row in report.rows("heterogeneity") if _who(row) == _who(first)), None)
        if spread:
            paired = bool(report.pairs)
            yield (
                f"At a new centre, {_subject(report, first)} is likely to lie from "
                f"{ends(spread.new_centre_low, spread.new_centre_high, paired)} ({report.confidence} prediction "
                f"interval). The true {'differences' if paired else 'scores'} vary between centres with an sd of "
                f"{rounded(spread.tau, 2)}, which is {percent(spread.i_squared)} of the variance seen (I²); for "
                f"Cochran's Q, p is {p_value(spread.p_value)}."
            )
        if known := [row for row in own if pd.notna(row.weight)]:
            figures.append(_forest(report, f"centres_{position + 1}", known, spread))
    yield from figures
    digits = Digits(rows)
    columns: Columns = [
        *("Centre", *_of_a_part(report)),
        ("Interval", digits.interval(signed=bool(report.pairs))),
        ("Weight", lambda row: percent(row.weight)),
    ]
    caption = f"Each centre's result in {report.primary.label}. Its weight follows from its rows and events."
    yield report.table("centres", caption, rows, columns, _MOST_OPEN)
    yield from calibration_by_part(report, "centre")


def _who(row: Any) -> tuple[str, ...]:
    return (row.learner, row.baseline) if pd.notna(row.baseline) else (row.learner,)


def _by_comparison(rows: list[Any]) -> list[list[Any]]:
    return [list(own) for _, own in groupby(rows, _who)]


def _subject(report: Report, row: Any) -> str:
    return (
        report.minus(row) if report.pairs else f"the {report.primary.label} of {report.called(row.learner)}"
    )


def _of_a_part(report: Report) -> Columns:
    assert report.dataset
    words = report.dataset.words
    shown = rounded if words.event is None else percent
    heading = "Share" if words.mean_heading == "Events" else words.mean_heading
    return [
        "Rows",
        ("Events", lambda row: f"{row.events:,.0f}" if pd.notna(row.events) else ""),
        (heading, lambda row: shown(row.target_mean)),
        *(
            ["Comparison", "Score", "Baseline's score", "Difference"]
            if report.pairs
            else ["Learner", "Score"]
        ),
    ]


def _summed_up(report: Report, rows: list[Any], part: str) -> str:
    first = rows[0]
    if not report.pairs:
        scores = pd.Series([row.score for row in rows], dtype=float)
        return (
            f"Over {count_of(scores.count(), part)}, {_subject(report, first)} runs from "
            f"{ends(scores.min(), scores.max(), False)}."
        )
    gaps = pd.Series([row.difference for row in rows], dtype=float)
    return (
        f"In {(report.primary.sign * gaps > 0).sum()} of {count_of(gaps.count(), part)}, "
        f"{report.called(first.learner)} is ahead of {report.called(first.baseline)}."
    )


def _forest(report: Report, name: str, rows: list[Any], spread: Any) -> Figure:
    first, paired, measure = rows[0], bool(report.pairs), report.primary
    names = [f"{label(row.centre, 22)} ({row.rows:,} rows)" for row in rows]
    values = [[row.difference if paired else row.score, row.low, row.high] for row in rows]
    caption = _summed_up(report, rows, "centre")
    caption += f" A line is the {report.confidence} interval from the centre's own rows."
    caption += " A dot alone has too few rows for one." if any(pd.isna(row.low) for row in rows) else ""
    if spread:
        keys = dict(zip(("learner", "baseline"), _who(first), strict=False))
        (average,) = report.rows("per_dataset" if paired else "performance", measure=measure.name, **keys)
        middle = spread.difference if paired else spread.score
        names += ["Average", "A new centre"]
        values += [
            [middle, average.low, average.high],
            [middle, spread.new_centre_low, spread.new_centre_high],
        ]
        caption += " The diamond is the weighted average" + (
            ", which the verdict is about." if paired else "."
        )
    across = f"{capital(measure.label)}: {report.minus(first) if paired else report.called(first.learner)}"
    ends_named = sides(report) if paired else None
    panel = RowChart(
        names, across, [Estimates(values)], zero=paired, sides=ends_named, summaries=2 * bool(spread)
    )
    return figure(name, caption, panel)


def periods(report: Report) -> Iterator[Block]:
    if not (report.dataset and (rows := report.rows("periods"))):
        return
    if len(report.validation.period_starts) > 1:
        trend = "the gap is widening or closing" if report.pairs else "it is rising or falling"
        caption = _summed_up(report, _by_comparison(rows)[0], "period")
        caption += f" If {trend}, its average is a poor guide to the next period."
        yield figure("periods", caption, _over_time(report))
    trained = "Trained on", lambda row: f"{row.training_rows:,}"
    caption = f"Each period's result in {report.primary.label}."
    yield report.table("periods", caption, rows, ["Period", trained, *_of_a_part(report)], _MOST_OPEN)
    yield from calibration_by_part(report, "period")


def _over_time(report: Report) -> Curves:
    starts = report.validation.period_starts
    series = []
    for name, own in report.tables["scores"].groupby("learner", sort=False):
        folds, scores = own["fold"].to_numpy(), own[report.primary.name].to_numpy()
        series.append(Trace(folds, scores, report.called(name), report.position(name), "both"))
    levels = {"x": {float(place): start for place, start in enumerate(starts, 1)}}
    return Curves(series, "Start of the period", capital(report.primary.label), 2.5, levels=levels)
