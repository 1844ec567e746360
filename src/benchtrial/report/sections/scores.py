"""This section shows each learner's own score, on every measure."""

from collections.abc import Iterator

import pandas as pd

from ...errors import name_some
from ...notices.numbers import BLANK, interval, number, places_of, significant
from ..drawing import figure
from ..plots.rows import MOST_LEARNERS_DRAWN, RowChart
from ..report import Block, Columns, Report, capital
from ..text_table import TextTable
from .across_datasets import leaderboard
from .one_table.designs import scores_caption

_MOST_ON_EVERY_MEASURE = 4


def leads(report: Report) -> bool:
    return not report.headline and not leaderboard.leads(report)


def section(report: Report) -> Iterator[Block]:
    if (table := performance_table(report)).rows:
        yield table
    for measure in report.scoring_measures:
        scored = set(report.where("performance", measure=measure.name)["learner"])
        if lacking := [report.called(name) for name in report.learners if name not in scored]:
            yield (
                f"There is no {measure.label} for {name_some(lacking)}. A learner without probabilities "
                "has only the measures that need none."
            )
    if not report.validation.one_test_set and len(report.learners) <= MOST_LEARNERS_DRAWN:
        yield from _boxes(report)


def performance_table(report: Report) -> TextTable:
    lines, yardsticks = [], dict(report.rows("yardstick"))
    for name, measure in report.measures.items():
        rows = report.rows("performance", measure=name)
        places = places_of(*((row.low, row.high) for row in rows))
        for row in rows:
            # Times differ by orders of magnitude, so each has its own digits.
            own = places if measure in report.scoring_measures else places_of((row.low, row.high))
            mean, sd, median = (number(value, places=own) for value in (row.mean, row.sd, row.median))
            median = significant(row.median) if pd.isna(row.mean) else median
            between = interval(row.low, row.high, False, own)
            lines.append([report.in_units(name), report.called(row.learner), mean, sd, between, median])
        if name in yardsticks and report.dataset:
            guess = f"({report.dataset.words.guess})"
            lines.append([measure.label, guess, number(yardsticks[name], places=places), BLANK, BLANK, BLANK])
    count = max((row.datasets for row in report.rows("performance", measure=report.primary.name)), default=0)
    caption = (
        f"Scores over the {count} {report.unit}s that every learner has. The intervals are guarded t intervals"
        f"{f', for new {report.unit}s like these' * report.fixed}."
    )
    if report.facts.related_count_as_one:
        caption += " Related datasets count as one."
    if not all(measure.averages for measure in report.scoring_measures):
        caption += " A measure in the data's own units has no mean."
    if report.primary.by_task:
        caption += (
            " Each measure covers only the datasets of its own task, and each task's error mixes their units."
        )
    if report.alone:
        caption = scores_caption(report)
        caption += " The row in brackets is what knowing no feature would score." if yardsticks else ""
    columns: Columns = ["Measure", "Learner", "Mean", "SD", "Interval", "Median"]
    return report.table("performance", caption, lines, columns)


def _boxes(report: Report) -> Iterator[Block]:
    measures = [own for own in report.scoring_measures if not report.has_units(own)]
    every_measure = not report.alone and len(report.learners) <= _MOST_ON_EVERY_MEASURE
    panels, caption = [], ""
    for measure in measures[: 3 if every_measure else 1]:
        table = report.tables["_values"].loc[measure.name]
        values = {name: own.to_numpy(float) for name, own in table.items() if own.count() > 1}
        if not values:
            continue
        panels.append(
            RowChart(list(map(report.called, values)), capital(measure.label), boxes=list(values.values()))
        )
        if not caption:
            medians = [
                row for row in report.rows("performance", measure=measure.name) if pd.notna(row.median)
            ]
            best = max(medians, key=lambda row: measure.sign * row.median, default=None)
            caption = f"The spread of {measure.label}."
            if best and len(medians) > 1 and sum(row.median == best.median for row in medians) == 1:
                caption = f"The best median {measure.label} is that of {report.called(best.learner)}."
        # On one dataset, the first screen has each split's difference.
        if pairs := [pair for pair in report.pairs if set(pair) <= set(values) and not report.alone]:
            claim = report.facts.has_claim
            names = [report.called(report.common_and_other(pair)[1]) for pair in pairs]
            common = report.called(report.common_and_other(pairs[0])[0])
            across = f"{capital(measure.label)}: {f'{common} minus each' if claim else f'difference from {common}'}"
            gaps = [values[pair.learner] - values[pair.baseline] for pair in pairs]
            panels.append(RowChart(names, across, boxes=gaps, zero=True))
    if panels:
        caption += (
            f" There is one value per {'split' if report.alone else report.unit}. A box spans the middle half of "
            "the values, and its line is the median."
        )
        yield figure("boxplots", caption, *panels)
