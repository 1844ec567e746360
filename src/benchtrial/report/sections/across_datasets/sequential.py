"""This section shows a study's path against the boundaries of its planned looks."""

from collections import Counter
from collections.abc import Iterator

from ....errors import name_some
from ....notices.numbers import percent, rounded
from ...drawing import FAINT, figure
from ...plots.curves import Curves, Trace
from ...report import Block, Columns, Digits, Report


def was_planned(report: Report) -> bool:
    return any(not row.exploratory for row in report.rows("looks"))


def section(report: Report) -> Iterator[Block]:
    if not (rows := report.rows("looks")):
        return
    last = rows[-1]
    saved = (
        f"at look {last.look}, after {last.datasets} of {last.planned} datasets, saving "
        f"{percent(1 - last.datasets / last.planned)} of them"
    )
    if last.exploratory:
        yield (
            "Exploratory: this replays the design on finished scores, in one seeded order, and the answer "
            f"above does not rest on it. The study would have stopped {saved}."
        )
    elif last.datasets < last.planned:
        yield (
            f"The study stopped {saved}. The intervals allow for the looks; the difference itself tends to "
            "be overstated by an early stop."
        )
    else:
        yield "The study ran to its last look. The intervals allow for the looks."
    verdicts = Counter(getattr(row, report.deciding_column) for row in rows if row.look == last.look)
    found = name_some(
        f"“{word}”" + f" for {count}" * (verdicts.total() > 1) for word, count in verdicts.items()
    )
    caption = (
        f"At look {last.look}, after {last.datasets} datasets, the verdict is {found}. The evidence is drawn as a z "
        "value. The study stops once every comparison is outside the grey boundaries, after any adjustment for the "
        "others, or is shown to be equivalent."
    )
    limits = {"xlim": (0, 1.04 * last.planned)}
    yield figure(
        "looks", caption, Curves(list(_series(report)), "Datasets", "Evidence, z", zero=True, limits=limits)
    )
    repeated = "Repeated interval", Digits(rows).interval()
    needed = "p needed", lambda row: rounded(row.level, 2)
    verdict = ("Verdict", report.deciding_column)
    columns: Columns = ["Look", "Datasets", "Comparison", "Difference", repeated, "p", needed, verdict]
    yield report.table("looks", "Each look, with O'Brien-Fleming alpha spending.", rows, columns, 10)


def _series(report: Report) -> Iterator[Trace]:
    sizes, boundary = report.tables["_boundaries"][["datasets", "boundary"]].to_numpy(float).T
    for side in (1, -1):
        yield Trace(sizes, side * boundary, style={"color": FAINT, "marker": "_", "linewidth": 0.7})
    for position, pair in enumerate(report.pairs):
        sizes, z = report.where("looks", **pair._asdict())[["datasets", "z"]].to_numpy(float).T
        yield Trace(sizes, z, report.minus(pair), position, "both")
