"""This section shows what a study of this size can detect."""

from collections.abc import Iterator

from ....notices.numbers import percent, rounded
from ...drawing import figure
from ...plots.curves import Curves, Trace
from ...report import Block, Report


def section(report: Report) -> Iterator[Block]:
    if report.alone or report.fixed or not report.headline or not (rows := report.rows("power")):
        return
    own = rows[0]
    needed = ""
    if report.facts.margin:
        needed = f" A difference as small as the margin needs {rows[1].datasets:,} datasets."
    yield (
        f"At the observed standard deviation of {rounded(own.sd, 2)}, a paired t-test on {own.datasets} "
        f"datasets detects a mean difference of {rounded(own.difference, 2)} in {report.primary.label} "
        f"with {percent(own.power)} power, before any adjustment for several learners.{needed}"
    )
    caption = (
        f"With {own.datasets} datasets, this study detects {rounded(own.difference, 2)}. The curve is the smallest "
        f"mean difference that a study of each size detects with {percent(own.power)} power."
    )
    curve = rows[2 if report.facts.margin else 1 :]
    series = [
        Trace([row.datasets for row in curve], [row.difference for row in curve]),
        Trace([own.datasets], [own.difference], position=1, kind="points"),
    ]
    up, point = f"Difference in {report.primary.label}", ("this study", own.datasets, own.difference)
    yield figure(
        "power", caption, Curves(series, "Datasets", up, 1.9, "x", named=[point], limits={"ylim": (0, None)})
    )
