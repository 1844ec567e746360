"""This section shows the comparison within each dataset."""

from collections.abc import Iterator
from math import inf

import pandas as pd

from ....errors import name_some
from ....notices.numbers import ends, percent
from ....tables import rows_of, where
from ....verdict import Pair
from ...drawing import Figure, figure
from ...plots.rows import Estimates, RowChart
from ...report import Block, Columns, Report, capital
from ..differences import sides

_MOST_PAIRS_DRAWN = 3


def matters(report: Report) -> bool:
    return len(report.headline) == 1


def section(report: Report) -> Iterator[Block]:
    if report.alone or not report.headline:
        return
    every, measure = report.where("per_dataset", measure=report.primary.name), report.primary
    if ranges := [] if report.has_units(measure) else report.rows("new_dataset")[:_MOST_PAIRS_DRAWN]:
        each = "; ".join(
            f"{report.minus(row)} lies in the range {ends(row.low, row.high)} "
            f"with a probability of {percent(row.probability)}"
            for row in ranges
        )
        yield (
            f"On one more dataset of this kind, {each}. Such a range is for a single dataset, and so is wider "
            "than the interval of the mean."
        )
    drawn = report.tables["_relative_gaps"] if report.has_units(measure) else every
    tested = every["low"].notna().any()
    for position, pair in enumerate(report.pairs[:_MOST_PAIRS_DRAWN]):
        if (own := where(drawn, **pair._asdict()).dropna(subset="difference"))["difference"].any():
            yield _forest(
                report, f"forest_plot_{position + 1}", pair, own.sort_values("difference", ascending=False)
            )
    if changed := every.query("verdict != unadjusted_verdict")["dataset"].nunique():
        yield f"Holm's adjustment changed a verdict within {changed} of the datasets."
    caption = f"Every {report.unit}'s result in {measure.label}."
    caption += f" These are not adjusted for the number of {report.unit}s." if tested else ""
    columns: Columns = ["Interval", "Adjusted p", "Verdict"] if tested else []
    columns = [
        (capital(report.unit), "dataset"),
        "Comparison",
        "Score",
        "Baseline's score",
        "Difference",
        *columns,
    ]
    yield report.table("per_dataset", caption, rows_of(every), columns, 8)


def _forest(report: Report, name: str, pair: Pair, own: pd.DataFrame) -> Figure:
    measure, learner, baseline = report.primary, report.called(pair.learner), report.called(pair.baseline)
    unit, source = report.unit, report.conclusion.coverage.replicates or "splits"
    if len(verdicts := own[own["verdict"] != "not assessable"]["verdict"].value_counts()):
        caption = (
            f"Against {baseline}, {unit} by {unit}, the verdict for {learner} is "
            f"{name_some(f'{verdict} on {count}' for verdict, count in verdicts.items())}. A line is the "
            f"{report.confidence} interval from the {unit}'s own {source}; one that crosses zero leaves the "
            "direction open."
        )
    else:
        best, worst = own["dataset"].iloc[[0, -1]][:: measure.sign]
        caption = (
            f"Against {baseline}, {learner} does best on {best} and worst on {worst}. Each dot is a {unit}, "
            "within which there is no test, and so no interval."
        )
    across = f"{capital(measure.label)}: {report.minus(pair)}"
    reach = inf
    if report.has_units(measure):
        # A baseline's score near zero makes a line that would dwarf the others.
        reach = max(100, 1.5 * own["difference"].abs().replace(inf, 0).max())
        across += ", in %"
        caption += (
            " The datasets' units differ, so each is in percent of the baseline's score, unless that is zero."
        )
    estimates = Estimates(own[["difference", "low", "high"]].to_numpy(float))
    panel = RowChart(list(own["dataset"]), across, [estimates], zero=True, sides=sides(report), reach=reach)
    return figure(name, caption, panel)
