"""These sentences say what a verdict covers, what it does not, and who wins more often."""

from collections.abc import Sequence

from ..errors import count_of, name_some
from ..notices.numbers import number, p_value
from ..verdict import BETTER, INCONCLUSIVE, NOT_ASSESSABLE, WORSE, Verdict
from .report import Report

_MOST_LISTED = 7


def span(counts: Sequence[int]) -> str:
    return " to ".join(f"{count:,}" for count in sorted({min(counts), max(counts)}))


def sample(report: Report, shown: Sequence[Verdict]) -> str:
    """It names the runs and items behind these verdicts, if there are any."""
    parts, runs = [], report.conclusion.coverage.runs
    if items := [row.items for row in shown if row.items]:
        clusters = [row.groups for row in shown if row.groups]
        parts.append(f"{span(items)} items" + (f" in {span(clusters)} clusters" if clusters else ""))
    if runs:
        parts.append(f"{span(runs)} runs of each learner")
    return " and ".join(parts)


def covers(report: Report) -> str:
    if not (tested := [row for row in report.headline if row.tested]):
        return ""
    row, unit, coverage = tested[0], report.unit, report.conclusion.coverage
    if row.scope == "population":
        return f" The verdict is about new {unit}s like these, not about any one of them."
    if report.alone:
        about = {
            "runs": "new runs on this test set, not about other test items",
            "items": "these fitted models on new items like these, not about training them again",
            "runs and items": f"new runs on new items like these, not about other {unit}s",
        }.get(row.sampled, f"new {row.sampled} like these, not about other {unit}s")
    else:
        these = f"the average over exactly these {unit}s"
        about = {
            "runs": f"new runs and {these}, not about other {unit}s or test items",
            "items": f"these fitted models and {these}, not about other {unit}s or training them again",
        }.get(row.sampled, f"{these}, not about other {unit}s")
    once = coverage.trained_once if row.sampled == "runs and items" else ()
    held = f" With one run, the luck of training {name_some(once, 3)} is not counted." if once else ""
    return f" The verdict is about {about}.{held}"


def on_each_dataset(report: Report) -> str:
    """Where these datasets have no joint verdict, each still has its difference, and perhaps a verdict."""
    if not report.fixed or report.alone or (row := report.conclusion.leading_unequal) is None:
        return ""
    rows = report.rows("per_dataset", measure=row.measure, learner=row.learner, baseline=row.baseline)
    each = [
        f"{number(own.difference, True)} on {own.dataset}"
        + (f" ({own.verdict})" if own.verdict != NOT_ASSESSABLE else "")
        for own in rows
        if own.difference == own.difference
    ]
    return f" The differences are {name_some(each, _MOST_LISTED)}." if len(each) > 1 else ""


def of_wins(report: Report) -> str:
    """It is a second finding, given only where the first is undecided."""
    unadjusted = report.conclusion.unadjusted and len(report.headline) > 1
    found = [
        row
        for row in report.headline
        if row.decision(unadjusted) in (INCONCLUSIVE, NOT_ASSESSABLE) and row.wins_verdict in (BETTER, WORSE)
    ]
    if not found:
        return ""
    each = []
    for row in found:
        ahead = row.wins_verdict == BETTER
        (winner, loser), wins = row.pair[:: 1 if ahead else -1], row.wins if ahead else row.losses
        shown = p_value(row.p_wins)
        each.append(
            f"{winner} beats {loser} on {wins} of {count_of(row.datasets, report.unit)} "
            f"(sign test, p {shown if shown[0] == '<' else f'= {shown}'})"
        )
    return (
        f" As a separate finding, {name_some(each, 3)}: that shows which wins more often on {report.unit}s like "
        "these, not by how much."
    )
