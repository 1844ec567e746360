"""This section shows the main result: how each learner differs from the baseline."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...errors import count_of, name_some
from ...notices.numbers import BLANK, percent, significant, within
from ..answer import has_ratio, margin_text
from ..drawing import Figure, figure, label
from ..plots.curves import Curves, Trace
from ..plots.marks import spans_decades
from ..plots.rows import Estimates, RowChart
from ..report import Block, Columns, Digits, Report, capital
from ..text_table import TextTable
from . import disagreement

_MOST_DRAWN, _MOST_OPEN = 14, 16
_BAYESIAN_TESTS = {"correlated-t": "correlated t-test", "folds-and-rows": "tests over folds and rows"}


def section(report: Report) -> Iterator[Block]:
    if not report.headline:
        return
    yield (main := main_table(report))
    if report.facts.margin:
        yield f"The margin is {margin_text(report)} in {report.primary.label}. {_margin_rule(report)}"
    yield from disagreement.paragraphs(report)
    yield from _bayes(report)
    if len(every := report.rows("per_dataset" if report.alone else "comparisons")) > len(main.rows):
        whole = _table(report, "all_comparisons", "Every comparison, on every measure.", every)
        yield replace(whole, folded=True)
    yield from scatter(report)


def main_table(report: Report) -> TextTable:
    every = report.conclusion.on_every_measure
    # With many pairs, the other measures would bury the primary one.
    rows = report.headline if len(every) > _MOST_OPEN else every
    return _table(report, "comparisons", "Learner minus baseline.", rows)


def _table(report: Report, name: str, caption: str, rows: Sequence[Any]) -> TextTable:
    if any(row.measure != report.primary.name for row in rows):
        caption += f" The primary measure is {report.primary.label}; any other is exploratory."
    by_median = {row.measure for row in report.conclusion.on_every_measure if row.statistic == "median"}
    if medians := dict.fromkeys(
        row.measure for row in rows if row.measure in by_median and not has_ratio(row)
    ):
        named = name_some(report.measures[measure].label for measure in medians)
        caption += f" For {named}, the difference is the median."
    if any(map(has_ratio, rows)):
        caption += " Training time is compared by the median ratio, learner over baseline."
    digits = Digits(rows)
    size, between = digits.of("difference", signed=True), digits.interval()
    columns: Columns = [
        ("Measure", lambda row: (report.label if has_ratio(row) else report.in_units)(row.measure)),
        "Comparison",
        ("Difference", lambda row: f"×{significant(row.ratio, 2)}" if has_ratio(row) else size(row)),
        ("Interval", lambda row: _ratio_interval(row) if has_ratio(row) else between(row)),
        "Adjusted p",
        *([] if report.alone else ["Wins/ties/losses"]),
        "Verdict",
    ]
    if report.conclusion.unadjusted and len(report.headline) > 1:
        caption += " The claim needs every comparison, so it rests on the unadjusted verdicts."
        columns.append(("Unadjusted", "unadjusted_verdict"))
    return report.table(name, caption, rows, columns)


def _ratio_interval(row: Any) -> str:
    if pd.isna(row.ratio_low):
        return BLANK
    return f"{significant(row.ratio_low, 2)} to {significant(row.ratio_high, 2)}"


def _margin_rule(report: Report) -> str:
    if any(row.test == "guarded-t" for row in report.headline):
        return (
            "Equivalence needs the whole interval above to lie inside it, and non-inferiority only the end "
            "that is worse for the learner."
        )
    return (
        "Equivalence is shown by two one-sided tests and non-inferiority by one, so the interval above, "
        "which is two-sided, may reach a little past the margin."
    )


def _bayes(report: Report) -> Iterator[Block]:
    if rows := report.rows("bayes"):
        caption = (
            f"A Bayesian reading, by the {_BAYESIAN_TESTS.get(rows[0].test, 'signed-rank test')}. These are the "
            "probabilities of each state, with the margin as the region of equivalence. It does not replace "
            "the verdict."
        )
        caption += f" Unlike the verdict, it is about new {report.unit}s." * (
            report.fixed and not report.alone
        )
        lines = [
            [
                f"{report.called(row.learner)} against {report.called(row.baseline)}",
                *map(percent, np.clip([row.better, row.equivalent, row.worse], 0.001, 0.999)),
            ]
            for row in rows
        ]
        yield report.table("bayes", caption, lines, ["Comparison", "Better", "Equivalent", "Worse"], 0)


def sides(report: Report, learner: str = "learner", baseline: str = "baseline") -> tuple[str, str]:
    """It says what a difference below zero means, and one above it."""
    left, right = (baseline, learner)[:: report.primary.sign]
    return f"← {left} ahead", f"{right} ahead →"


def estimates(report: Report) -> Iterator[Figure]:
    """It draws each difference with its interval."""
    measure, claim = report.primary, report.facts.has_claim
    judged = zip(report.headline, report.conclusion.decisions, strict=True)
    known = [(row, verdict) for row, verdict in judged if np.isfinite(row.difference)]
    if not known or report.has_units(measure):
        return
    known.sort(key=lambda one: (1 if claim else -1) * measure.sign * one[0].difference)
    rows = [row for row, _ in known[:_MOST_DRAWN]]
    names = [report.called(report.common_and_other(row)[1]) for row in rows]
    common = report.called(report.common_and_other(rows[0])[0])
    verdicts: list[str] = [verdict for _, verdict in known]
    shown = {word: verdicts.count(word) for word in ("better", "worse", "equivalent") if word in verdicts}
    if len(known) == 1:
        size = within(rows[0].difference, rows[0].low, rows[0].high)
        caption = f"The difference, {report.minus(rows[0])}, is {size}, and the verdict is “{verdicts[0]}”."
    elif set(verdicts) == {"not assessable"}:
        caption = "These are the differences that were seen; none can be assessed."
    elif claim:
        caption = (
            f"It is shown that {common} is better than {shown.get('better', 0)} of its {len(known)} rivals"
            f"{'' if report.deciding_column == 'verdict' else ', taking each comparison on its own'}."
        )
    else:
        counts = name_some(f"{count} {'is' if count == 1 else 'are'} {word}" for word, count in shown.items())
        caption = f"Of {len(known)} learners against {common}, {counts or 'none is shown to differ'}."
    if len(rows) < len(known):
        caption += f" These are the {len(rows)} strongest."
    if any(pd.notna(row.low) for row in rows):
        caption += f" A line is a {report.confidence} interval; where it crosses zero, either may be ahead."
        if len(known) > 1 and not report.conclusion.unadjusted:
            caption += " The verdicts also allow for the number of comparisons, and the lines do not."
    dots = []
    if report.alone and len(values := report.tables["_values"].loc[measure.name]) > 1:
        dots = [(values[row.learner] - values[row.baseline]).to_numpy(float) for row in rows]
        caption += " A grey dot is one split."
    if report.facts.margin:
        caption += " The shaded band is the margin."
    panel = RowChart(
        names,
        f"{capital(measure.label)}: {f'{common} minus each rival' if claim else f'difference from {common}'}",
        [Estimates([(row.difference, row.low, row.high) for row in rows])],
        dots=dots,
        zero=True,
        margin=report.facts.margin,
        sides=sides(report, label(common, 14) if claim else "learner", "rival" if claim else "baseline"),
    )
    yield figure("differences", caption, panel)


def scatter(report: Report) -> Iterator[Figure]:
    """It draws the two learners that the answer quotes, with a point for each dataset."""
    if report.alone or (pair := report.conclusion.leading) is None:
        return
    measure = report.primary
    both = report.tables["_values"].loc[measure.name][[pair.baseline, pair.learner]]
    x, y = both[np.isfinite(both).all(axis=1)].to_numpy(float).T
    if len(x) < 2:
        return
    learner, baseline = report.called(pair.learner), report.called(pair.baseline)
    ties = f", with {count_of(pair.ties, 'tie')}" if pair.ties else ""
    caption = (
        f"Of {pair.datasets} {report.unit}s, {learner} is ahead on {pair.wins} and {baseline} on {pair.losses}{ties}. "
        f"Each point is a {report.unit}; on the diagonal, the two score the same."
    )
    if len(x) < pair.datasets:
        caption += f" The {pair.datasets - len(x)} on which one failed are not drawn."
    log = ""
    if report.has_units(measure):
        caption += " Each is in its own units, so only its side of the diagonal can be compared."
        positive = (x > 0) & (y > 0)
        if positive.sum() > 1 and (x >= 0).all() and spans_decades([x[positive], y[positive]]):
            log, x, y = "xy", x[positive], y[positive]
            if not positive.all():
                caption += f" The logarithmic scale leaves out {(~positive).sum()} with a zero."
    above, below = (f"{name} ahead" for name in (learner, baseline)[:: measure.sign])
    style = {"alpha": 0.75, "markeredgewidth": 0, "markersize": 4.5 if len(x) < 80 else 3}
    points = Trace(x, y, kind="points", style=style)
    across, up = (f"{capital(measure.label)}: {name}" for name in (baseline, learner))
    yield figure("scatter", caption, Curves([points], across, up, 2.9, log, diagonal=(above, below)))
