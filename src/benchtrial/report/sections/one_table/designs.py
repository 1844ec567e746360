"""This section shows validation at other centres, in later periods, or on a second table."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from ....errors import count_of
from ....facts import TargetWords
from ....notices.numbers import ends, number, p_value, percent, places_for, rounded
from ....tables import rows_of
from ....verdict import Pair
from ...drawing import Figure, figure, label
from ...plots.curves import Curves, Trace
from ...plots.rows import Estimates, RowChart
from ...report import Block, Columns, Report, capital
from ..differences import sides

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
        "Role",
        ("Training rows", partial(_summary, "training")),
        ("Test rows", partial(_summary, "test")),
        ("Standardised difference", _standardised),
    ]
    caption = (
        "The training rows beside the test rows: a level's share, or a number's mean (sd). The last column is "
        "the difference in sds. Where the event rate differs, expect the risks to be miscalibrated."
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
    if not (report.dataset and report.rows("centres")):
        return
    figures = []
    for position, pair in enumerate(report.pairs[:_MOST_PAIRS_DRAWN]):
        spread = next(iter(report.rows("heterogeneity", **pair._asdict())), None)
        if spread:
            yield (
                f"At a new centre, {report.minus(pair)} is likely to lie from "
                f"{ends(spread.new_centre_low, spread.new_centre_high)} ({report.confidence} prediction "
                f"interval). The true differences vary between centres with an sd of {rounded(spread.tau, 2)}, which "
                f"is {percent(spread.i_squared)} of the variance seen (I²); for Cochran's Q, p is "
                f"{p_value(spread.p_value)}."
            )
        if len(own := report.where("centres", **pair._asdict()).dropna(subset="difference")):
            figures.append(_forest(report, f"centres_{position + 1}", pair, own, spread))
    yield from figures
    weight = "Weight", lambda row: percent(row.weight) if pd.notna(row.weight) else ""
    columns: Columns = ["Centre", *_of_a_part(report.dataset.words), "Interval", weight]
    caption = f"Each centre's result in {report.primary.label}."
    yield report.table("centres", caption, report.rows("centres"), columns, _MOST_OPEN)


def _of_a_part(words: TargetWords) -> Columns:
    shown = rounded if words.event is None else percent
    target: Columns = [(words.mean_heading, lambda row: shown(row.target_mean))] if words.mean_heading else []
    return ["Rows", *target, "Comparison", "Score", "Baseline's score", "Difference"]


def _ahead(report: Report, pair: Pair, own: pd.DataFrame, part: str) -> str:
    wins = (report.primary.sign * own["difference"] > 0).sum()
    return (
        f"In {wins} of {count_of(own['difference'].count(), part)}, {report.called(pair.learner)} is ahead of "
        f"{report.called(pair.baseline)}."
    )


def _forest(report: Report, name: str, pair: Pair, own: pd.DataFrame, spread: Any) -> Figure:
    names = [f"{label(row.centre, 22)} ({row.rows:,} rows)" for row in rows_of(own)]
    values = own[["difference", "low", "high"]].to_numpy(float).tolist()
    caption = _ahead(report, pair, own, "centre")
    caption += f" A line is the {report.confidence} interval from the centre's own rows."
    caption += " A dot alone has too few rows for one." if own["low"].isna().any() else ""
    if spread:
        (average,) = report.rows("per_dataset", measure=report.primary.name, **pair._asdict())
        names += ["Average", "A new centre"]
        values += [[average.difference, average.low, average.high]]
        values += [[average.difference, spread.new_centre_low, spread.new_centre_high]]
        caption += " The diamond is the average, which the verdict is about."
    across, summaries = f"{capital(report.primary.label)}: {report.minus(pair)}", 2 * bool(spread)
    panel = RowChart(names, across, [Estimates(values)], zero=True, sides=sides(report), summaries=summaries)
    return figure(name, caption, panel)


def periods(report: Report) -> Iterator[Block]:
    if not (report.dataset and (rows := report.rows("periods"))):
        return
    if len(report.validation.period_starts) > 1:
        pair = rows[0]
        caption = (
            f"{_ahead(report, pair, report.where('periods', learner=pair.learner, baseline=pair.baseline), 'period')} "
            "If the gap is widening or closing, its average is a poor guide to the next period."
        )
        yield figure("periods", caption, _over_time(report))
    trained = "Trained on", lambda row: f"{row.training_rows:,}"
    columns: Columns = ["Period", trained, *_of_a_part(report.dataset.words)]
    caption = f"Each period's result in {report.primary.label}."
    yield report.table("periods", caption, rows, columns, _MOST_OPEN)


def _over_time(report: Report) -> Curves:
    starts = report.validation.period_starts
    series = []
    for name, own in report.tables["scores"].groupby("learner", sort=False):
        folds, scores = own["fold"].to_numpy(), own[report.primary.name].to_numpy()
        series.append(Trace(folds, scores, report.called(name), report.position(name), "both"))
    levels = {"x": {float(place): start for place, start in enumerate(starts, 1)}}
    return Curves(series, "Start of the period", capital(report.primary.label), 2.5, levels=levels)
