"""This section shows when the events came, in the rows of low, middle and high predicted risk."""

from collections.abc import Iterator

import pandas as pd

from ....notices.numbers import percent
from ...drawing import FAINT, Figure, figure
from ...plots.at_risk import AtRisk
from ...plots.curves import Curves, Trace
from ...report import Report

_MOST_LEARNERS = 3


def section(report: Report) -> Iterator[Figure]:
    by_learner = list(report.tables["kaplan_meier"].groupby("learner", sort=False))
    for number, (learner, rows) in enumerate(by_learner[:_MOST_LEARNERS], 1):
        if rows["risk"].count():
            yield _figure(report, f"kaplan_meier_{number}", report.called(learner), rows)


def _figure(report: Report, name: str, learner: str, rows: pd.DataFrame) -> Figure:
    series, counts, horizon = [], {}, rows["horizon"].iloc[0]
    for position, (group, own) in enumerate(rows.groupby("group", sort=False)):
        time, risk, low, high = own.dropna(subset="risk")[["time", "risk", "low", "high"]].to_numpy(float).T
        series.append(Trace(time, risk, f"{group} risk", position, spread=(low, high)))
        counts[str(group)] = own[["time", "at_risk"]].dropna().to_numpy(float).tolist()
    end, top = (
        max(rows["time"].max(), horizon),
        min(1.05 * report.tables["kaplan_meier"][["risk", "high"]].max(axis=None), 1),
    )
    limits = -0.06 * end, 1.05 * end
    mark = Trace([horizon] * 2, [0, top], style={"color": FAINT, "linewidth": 0.7})
    caption = (
        f"{_finding(rows, learner)} These are Kaplan–Meier curves of the risk, or the cumulative incidence where other "
        f"events compete, with {report.confidence} bands. The groups are thirds of the rows where ties allow, and the "
        "upright line is the horizon. Points are joined, and left out where they would show a few subjects alone."
    )
    curves = Curves(
        [*series, mark], "Time", "Share with the event", limits={"xlim": limits, "ylim": (0, top or 1)}
    )
    return figure(name, caption, curves, AtRisk(counts, limits))


def _finding(rows: pd.DataFrame, learner: str) -> str:
    risks = rows.pivot(index="time", columns="group", values="risk")[rows["group"].unique()].dropna()
    risks = risks[(risks.index > 0) & (risks.index <= rows["horizon"].iloc[0])]
    if risks.empty or risks.shape[1] < 2:
        return f"The events over time, by the risk that {learner} predicted."
    last = risks.iloc[-1]
    return (
        f"By time {risks.index[-1]:,.10g}, the event had come to {percent(last.iloc[0])} of those whom {learner} "
        f"ranked lowest, and to {percent(last.iloc[-1])} of those ranked highest."
    )
