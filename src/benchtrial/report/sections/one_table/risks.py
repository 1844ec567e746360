"""This section shows ROC, calibration and net benefit on one table."""

from collections.abc import Iterator

import pandas as pd

from ....errors import name_some
from ....notices.numbers import percent
from ....tables import where
from ...drawing import FAINT, INK, Figure, figure
from ...plots.curves import Curves, Trace
from ...report import Block, Columns, Digits, Report
from . import calibration

_MOST_CLASSES_SHOWN = 12


def section(report: Report) -> Iterator[Block]:
    tables, dataset = report.tables, report.dataset
    if dataset is None:
        return
    if len(tables["roc"]):
        yield _roc(report)
    if len(tables["calibration"]):
        yield calibration.curves(report, dataset.words)
    if len(tables["net_benefit"]):
        yield _net_benefit(report)
    yield from calibration.tables(report, dataset.words)
    if 0 < len(dataset.words.listed_classes) <= _MOST_CLASSES_SHOWN:
        by_class = tables["confusion"].groupby(["learner", "actual"], sort=False)["share"]
        shares = [[report.called(learner), actual, *map(percent, own)] for (learner, actual), own in by_class]
        columns: Columns = ["Learner", "Actual class", *dataset.words.listed_classes]
        yield report.table("confusion", "How the rows of each class were predicted.", shares, columns, 25)
    lacking = {*tables["confusion"]["learner"], *tables["kaplan_meier"]["learner"]}
    lacking -= set(tables["net_benefit"]["learner"])
    if lacking and dataset.words.event is not None:
        names = name_some(map(report.called, sorted(lacking)))
        yield f"Calibration needs probabilities, and there are none from {names}."


def _series(report: Report, name: str) -> list[Trace]:
    series = []
    for position, learner in enumerate(report.learners):
        if len(own := where(report.tables[name], learner=learner)):
            x, y = own.iloc[:, 1:3].to_numpy(float).T
            series.append(Trace(x, y, report.called(learner), position))
    return series


def _roc(report: Report) -> Figure:
    areas = sorted(report.rows("performance", measure="auc"), key=lambda row: -row.mean)
    area = Digits(areas).of("mean")
    each = (f"{area(row)} for {report.called(row.learner)}" for row in areas)
    caption = f"The area under the ROC curve is {name_some(each, 3)}." if areas else "ROC curves."
    caption += (
        " Nearer the top left, a learner ranks events above the rest more often; the diagonal is chance."
    )
    caption += "" if report.validation.one_test_set else " The curves are averaged over the splits."
    across, up = "False positive rate (1 − specificity)", "True positive rate (sensitivity)"
    return figure("roc", caption, Curves(_series(report, "roc"), across, up, 2.7, diagonal=("", "")))


def _useful_range(curve: pd.DataFrame) -> str:
    ahead = curve["net_benefit"] > curve["treat_all"].clip(lower=0) + 1e-12
    runs = [own for _, own in curve["threshold"][ahead].groupby((~ahead).cumsum())]
    return "{:g} to {:g}".format(*max(runs, key=len).iloc[[0, -1]]) if runs else ""


def _net_benefit(report: Report) -> Figure:
    table = report.tables["net_benefit"]
    useful = {name: _useful_range(own) for name, own in table.groupby("learner", sort=False)}
    caption = "No learner gives more net benefit than acting on all or on none."
    if each := [f"from {span} for {report.called(name)}" for name, span in useful.items() if span]:
        caption = f"Net benefit beats acting on all and on none at thresholds {name_some(each, 3)}."
        caption += " That is the longest unbroken range. Near its ends the gain may be chance."
    caption += " A curve is for acting where the predicted risk is above the threshold."
    x, y = table.drop_duplicates("threshold")[["threshold", "treat_all"]].to_numpy(float).T
    policies = [
        Trace(x, y, "act on all", style={"color": FAINT, "linewidth": 0.7}),
        Trace([0, 1], [0, 0], "act on none", style={"color": INK, "linewidth": 0.7}),
    ]
    top = max(table[["net_benefit", "treat_all"]].max(axis=None), 0.01)
    limits = {"ylim": (-0.2 * top, 1.1 * top), "xlim": (0, 1)}
    series = [*_series(report, "net_benefit"), *policies]
    return figure("net_benefit", caption, Curves(series, "Threshold of risk", "Net benefit", limits=limits))
