"""This section compares three or more learners at once."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ....errors import name_some
from ....notices.numbers import p_value, rounded
from ...drawing import Figure, figure
from ...plots.curves import Front
from ...plots.ranks import MOST_WINS_WRITTEN, CriticalDifference, Wins
from ...plots.rows import MOST_LEARNERS_DRAWN, MOST_NAMED
from ...report import Block, Columns, Report, capital

_MOST_IN_FULL, _LEADERS = 16, 10


def matters(report: Report) -> bool:
    return not report.alone and len(report.facts.learners) > 2


def _test(report: Report) -> str:
    return "sign" if report.tables["pairwise"]["test"].iloc[0] == "sign" else "Wilcoxon"


def _any_separated(report: Report) -> bool:
    ranked = {row.learner for row in report.ranked}
    return any(
        row.p_adjusted <= report.facts.alpha and {row.learner, row.other} <= ranked
        for row in report.rows("pairwise")
    )


def section(report: Report) -> Iterator[Block]:
    measure, ranked = report.primary, report.ranked
    yield from _unranked(report)
    if len(report.learners) < 3:
        return
    for omnibus in report.rows("omnibus", measure=measure.name):
        yield (
            f"Ranks use the {omnibus.datasets} {report.unit}s that every ranked learner has. Friedman's test, of no "
            f"difference in {measure.label} among all {len(ranked)}, has a statistic of {rounded(omnibus.statistic)} "
            f"and a p-value of {p_value(omnibus.p_value)}. This section is exploratory."
        )
        if not report.rows("_cliques") and not _any_separated(report):
            yield (
                f"With {omnibus.datasets} {report.unit}s and {len(ranked)} learners, {_test(report)} tests with Holm's "
                "correction could not separate any pair, whatever the scores, so there is no critical-difference "
                "diagram."
            )
        yield from diagram(report)
        yield from _wins(report, ranked)
    yield from _times(report)
    if report.rows("omnibus", measure=measure.name):
        yield report.table(
            "ranks", f"Mean rank in {measure.label}; 1 is best.", ranked, ["Learner", "Mean rank"], 0
        )


def _unranked(report: Report) -> Iterator[Block]:
    ranked = {row.learner for row in report.ranked}
    if pairs := [row for row in report.rows("pairwise") if not {row.learner, row.other} <= ranked]:
        against = "Against", lambda row: report.called(row.other)
        columns: Columns = ["Learner", against, "Wins/ties/losses", "Adjusted p"]
        caption = (
            "A learner with unreported scores is not ranked. It meets each other where both have scores."
        )
        yield report.table("pairwise", caption, pairs, columns, _MOST_IN_FULL)


def diagram(report: Report) -> Iterator[Figure]:
    ranked, cliques = report.ranked, [set(row.members) for row in report.rows("_cliques")]
    # With no clique, either every pair is separated or none could be.
    if len(ranked) < 3 or not (cliques or _any_separated(report)):
        return
    shown = ranked if len(ranked) <= _MOST_IN_FULL else ranked[:_LEADERS]
    found = {frozenset(i for i, row in enumerate(shown) if row.learner in clique) for clique in cliques}
    groups = sorted(sorted(own) for own in found if len(own) > 1 and not any(own < other for other in found))
    best = ranked[0].learner
    near = set().union(*(clique for clique in cliques if best in clique))
    rivals = [report.called(row.learner) for row in ranked[1:] if row.learner in near]
    first = "Joint first" if ranked[0].mean_rank == ranked[1].mean_rank else "First"
    apart = f"not separated from {name_some(rivals, 3)}" if rivals else "separated from every other"
    caption = (
        f"{first} in mean rank is {report.called(best)}, which is {apart}. In this critical-difference diagram, "
        f"a thick bar joins learners that {_test(report)} tests, with Holm's correction over all pairs, do "
        "not separate."
    )
    if len(report.headline) > 1:
        caption += " The verdicts come from other tests, of fewer pairs, and may differ."
    if any(len(group) <= group[-1] - group[0] for group in groups):
        caption += " A ring marks a learner that a bar passes and does not include."
    if len(shown) < len(ranked):
        caption += f" These are the first {len(shown)} of {len(ranked)}."
    names, ranks = [report.called(row.learner) for row in shown], [row.mean_rank for row in shown]
    yield figure("critical_difference", caption, CriticalDifference(names, ranks, groups, len(ranked)))


def _wins(report: Report, ranked: list[Any]) -> Iterator[Figure]:
    place = {row.learner: i for i, row in enumerate(ranked[:MOST_NAMED])}
    rates = np.full((len(place), len(place)), np.nan)
    for row in report.rows("pairwise"):
        if row.learner in place and row.other in place:
            i, j, total = place[row.learner], place[row.other], row.wins + row.ties + row.losses
            rates[i, j], rates[j, i] = 100 * row.wins / total, 100 * row.losses / total
    beaten = int((rates[0] > rates[:, 0]).sum())
    names = list(map(report.called, place))
    caption = (
        f"The matrix of wins: {names[0]} wins more often than it loses against {beaten} of the {len(place) - 1} "
        f"others. A cell is the percentage of {report.unit}s on which its row beats its column"
        f"{'' if len(place) <= MOST_WINS_WRITTEN else ', from 0 (white) to 100 (dark)'}. A tie counts for neither."
    )
    if len(place) < len(ranked):
        caption += f" These are the first {len(place)} of {len(ranked)}."
    yield figure("win_rates", caption, Wins(names, rates))


def _times(report: Report) -> Iterator[Figure]:
    rows = [row for row in report.rows("time_tradeoff") if row.seconds > 0]
    if not 1 < len(rows) <= MOST_LEARNERS_DRAWN:
        return
    front = [report.called(row.learner) for row in sorted(rows, key=lambda row: row.seconds) if row.pareto]
    caption = "Score against mean training time."
    if front:
        caption = (
            f"No other learner is both better and faster than {name_some(front, 3)}. Those are the filled "
            "points, the Pareto front."
        )
    panel = Front(
        [report.called(row.learner) for row in rows],
        [row.seconds for row in rows],
        [row.score for row in rows],
        [row.pareto for row in rows],
        across="Seconds per fit",
        up="Mean rank" if rows[0].measure == "mean_rank" else capital(report.primary.label),
    )
    yield figure("time_tradeoff", caption, panel)
