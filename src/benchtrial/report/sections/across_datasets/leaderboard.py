"""This section shows all learners in order, which places are decided, and what each costs in time."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from ....errors import count_of, name_some
from ....notices.numbers import BLANK, interval, number, percent, places_of, rounded
from ...answer import contenders, items_ranked, over_items
from ...drawing import Figure, figure
from ...plots.curves import Front
from ...plots.rows import Estimates, RowChart
from ...report import Block, Columns, Report, capital
from ...text_table import TextTable

_TIMES = {"seconds": "Training", "predict_seconds": "Prediction"}
_MOST_NAMED, _LEADERS = 12, 15


def leads(report: Report) -> bool:
    """Without a baseline or a claim, it is the main result."""
    return not report.pairs and _applies(report)


def _applies(report: Report) -> bool:
    return bool(over_items(report) if report.alone else report.rows("leaderboard"))


def _possible_ranks(row: Any) -> str:
    return " to ".join(map(str, dict.fromkeys([row.rank_low, row.rank_high])))


def item_table(report: Report, name: str = "leaderboard", most: int | None = None) -> TextTable:
    rows = over_items(report)
    places = places_of(*((row.score_low, row.score_high) for row in rows))
    columns: Columns = [
        "Learner",
        (capital(report.primary.label), lambda row: number(row.score, places=places)),
        ("Interval", lambda row: interval(row.score_low, row.score_high, False, places)),
        ("Possible ranks", _possible_ranks),
    ]
    caption = (
        f"Mean scores on the {items_ranked(report)} that every learner has. The possible ranks rest on paired "
        "differences, and allow for all the comparisons at once."
    )
    caption += " Each benchmark has the same weight." * (not report.alone)
    caption += f" These are the first {most} of {len(rows)}." * (len(rows[:most]) < len(rows))
    return report.table(name, caption, rows[:most], columns)


def main_table(report: Report) -> TextTable:
    if over_items(report):
        return item_table(report)
    board = report.tables["leaderboard"]
    columns: Columns = [
        "Learner",
        ("Elo", lambda row: f"{row.elo:.0f}"),
        (
            "Interval",
            lambda row: BLANK if pd.isna(row.elo_low) else f"{row.elo_low:.0f} to {row.elo_high:.0f}",
        ),
        "Mean rank",
        ("Possible ranks", _possible_ranks),
        ("Wins", lambda row: percent(row.win_rate)),
    ]
    optional: dict[str, Any] = {
        "improvability": ("Improvable", lambda row: f"{row.improvability:.0%}"),
        "failures": "Failures",
        "imputed": "Imputed",
        "seconds": ("Fit, s", lambda row: rounded(row.seconds, 2)),
        "predict_seconds": ("Predict, s", lambda row: rounded(row.predict_seconds, 2)),
    }
    caption = (
        f"By {report.primary.label}, on the {count_of(board['datasets'].iloc[0], report.unit)} that every learner has. "
        "400 Elo points are odds of ten to one. Only the possible ranks allow for all the comparisons at once. "
        "Wins are the share of meetings with another learner on a dataset, with a tie as half."
    )
    if (families := board["families"].iloc[0]) < board["datasets"].iloc[0]:
        caption += f" Related datasets count as one, which leaves {families}."
    if board["improvability"].fillna(0).any():
        caption += (
            " Improvable is the mean share of a learner's error that each dataset's best learner avoids."
        )
    shown = [column for name, column in optional.items() if board[name].fillna(0).any()]
    return report.table("leaderboard", caption, report.rows("leaderboard"), [*columns, *shown])


def section(report: Report) -> Iterator[Block]:
    if not _applies(report):
        return
    board = report.tables["leaderboard"]
    yield f"Of the {len(board)} learners, {contenders(report)}."
    yield main_table(report)
    if over_items(report):
        return
    names = list(map(report.called, board["learner"]))
    best = names[: (board["elo"] > board["elo"].iloc[0] - 1e-6).sum()]
    caption = f"The highest Elo rating is {board['elo'].iloc[0]:.0f}, for {name_some(best, 3)}."
    if board["elo_low"].notna().any():
        caption += (
            f" A line is a {report.confidence} interval, which does not allow for the number of learners."
        )
    ratings = Estimates(board[["elo", "elo_low", "elo_high"]].to_numpy(float))
    yield figure("leaderboard", caption, RowChart(names, "Elo rating", [ratings]))
    if times := [name for name in _TIMES if (board[name] > 0).sum() > 1]:
        panels = [_against_time(report, board, time) for time in times]
        front = [name for name, on_front in zip(panels[0].names, panels[0].on_front, strict=True) if on_front]
        caption = (
            f"In {_TIMES[times[0]].lower()}, no other learner is both better and faster than "
            f"{name_some(front[::-1], 3)}. Such learners are the filled points. Times are medians over the datasets."
        )
        yield figure("leaderboard_times", caption, *panels)


def places(report: Report) -> Iterator[Figure]:
    board = report.tables["leaderboard"]
    shown = board.head(_LEADERS)
    dot, these = ("a rank by score", "items") if over_items(report) else ("a mean rank", f"{report.unit}s")
    caption = (
        f"Of the {len(board)} learners, {contenders(report)}. A dot is {dot}, and its line spans the places "
        f"that the learner may have: a long one is a place that these {these} do not decide."
    )
    caption += f" These are the first {len(shown)}." * (len(shown) < len(board))
    ranks = Estimates(shown[["mean_rank", "rank_low", "rank_high"]].to_numpy(float))
    names = list(map(report.called, shown["learner"]))
    yield figure("possible_ranks", caption, RowChart(names, "Rank (1 is best)", [ranks], whole=True))


def _against_time(report: Report, board: pd.DataFrame, time: str) -> Front:
    own = board[board[time] > 0].sort_values([time, "elo"], ascending=[True, False])
    front = (own["elo"] >= own["elo"].cummax()).to_numpy()
    names = [
        report.called(name) if on_front or len(own) <= _MOST_NAMED else ""
        for name, on_front in zip(own["learner"], front, strict=True)
    ]
    return Front(
        names, own[time].to_numpy(), own["elo"].to_numpy(), front, f"{_TIMES[time]}, seconds", "Elo rating"
    )
