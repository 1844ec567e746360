"""The results tell a paper what was found. The answer is the report's own, and every caution goes with it."""

from collections.abc import Iterable, Iterator

import pandas as pd

from ...errors import count_of, name_some
from ...notices.numbers import interval, number, p_value, rounded
from ...verdict import Verdict
from ..answer import answer, contenders, has_ratio, items_ranked, over_items
from ..report import Report
from .prose import Paragraph

_MOST_LISTED, _MOST_RANKED = 8, 5


def results(report: Report) -> list[Paragraph]:
    found: Paragraph = [*_answer(report)]
    if report.facts.compares and not report.facts.unfinished:
        found += [*_comparisons(report), *_ranks(report), *_stopping(report)]
    if not (cautions := report.told("caution")):
        return [found]
    return [found, [f"{'These cautions apply' if len(cautions) > 1 else 'One caution applies'}.", *cautions]]


def _answer(report: Report) -> Iterator[str]:
    """In place of an answer that tells the user what to do next, it says only what is known."""
    unpaired = not (report.facts.unfinished or report.headline)
    if unpaired and report.facts.question == "subsamples" and report.first_pair is None:
        yield "No two learners were compared."
    elif unpaired and report.facts.compares and len(report.facts.learners) > 1 and report.ranked:
        yield "No baseline or claim was named, so there is no verdict."
    else:
        yield answer(report)
    if report.facts.question == "subsamples":
        yield "The subsamples overlap, so this describes one dataset and is not a test."
    elif report.facts.question == "explanation":
        yield "This describes the fitted models, and not what causes the outcome."


def _listed(phrases: Iterable[str]) -> str:
    """Semicolons part the list where a name has a comma."""
    every = list(phrases)
    if len(every) <= _MOST_LISTED and any(", " in phrase for phrase in every):
        return "; ".join(every)
    return name_some(every, _MOST_LISTED)


def _p(report: Report, value: float, adjusted: bool = False) -> str:
    shown, alpha = p_value(value), report.facts.alpha
    if shown == p_value(alpha) and value != alpha:  # rounding would hide on which side it lies
        shown = f"{'<' if value < alpha else '>'} {alpha:g}"
    return f"{'adjusted ' * adjusted}p {shown if shown[0] in '<>' else f'= {shown}'}"


def _deciding_p(report: Report, row: Verdict, unadjusted: bool) -> str:
    if not unadjusted:
        return f"; {_p(report, row.p_adjusted, True)}"
    return "" if report.facts.looks else f"; {_p(report, row.p_value)}"  # that one does not allow for looks


def _counts(report: Report, row: Verdict) -> str:
    return f"ahead on {count_of(row.wins, report.unit)}, level on {row.ties:,} and behind on {row.losses:,}"


def _comparisons(report: Report) -> Iterator[str]:
    tested = [row for row in report.headline if row.tested]
    if len(report.headline) == 1 and tested:
        (row,) = tested
        counts = "" if report.alone else f", and {report.called(row.learner)} is {_counts(report, row)}"
        allowing = ", allowing for the looks" if report.facts.looks else ""
        yield f"The test of no difference gives {_p(report, row.p_adjusted)}{allowing}{counts}."
    elif 0 < len(tested) <= _MOST_LISTED and not any(map(has_ratio, tested)):
        # As in the answer, only a claim that holds rests on the unadjusted tests.
        unadjusted = report.conclusion.unadjusted and report.conclusion.verdict == "supported"
        each = [
            f"{number(row.difference, True)} for {report.called(row.learner)} minus {report.called(row.baseline)} "
            f"({interval(row.low, row.high)}{_deciding_p(report, row, unadjusted)})"
            for row in tested
        ]
        unit = " in percentage points" if report.facts.percent else ""
        yield (
            f"The {tested[0].statistic} differences{unit}, each with its own {report.confidence} interval, are "
            f"{_listed(each)}."
        )


def _ranks(report: Report) -> Iterator[str]:
    ranked = report.ranked
    if len(ranked) < 2 or (report.headline and (report.alone or len(ranked) < 3)):
        return
    if board := over_items(report):
        each = (f"{number(row.score)} for {report.called(row.learner)}" for row in board)
        yield f"Over {items_ranked(report)}, the scores in {report.primary.label} are {_listed(each)}."
        yield f"Of these learners, {contenders(report)}."
        return
    if report.alone:
        scores = {row.learner: row.mean for row in report.rows("performance", measure=report.primary.name)}
        each = (f"{number(scores[row.learner])} for {report.called(row.learner)}" for row in ranked)
        yield f"From the best down, the scores in {report.primary.label} are {_listed(each)}."
        return
    # Learners that are level are named together or not at all.
    last = ranked[-1 if len(ranked) <= _MOST_LISTED else _MOST_RANKED - 1]
    shown = [row for row in ranked if row.mean_rank <= last.mean_rank]
    each = (f"{row.mean_rank:.2f} for {report.called(row.learner)}" for row in shown)
    yield (
        f"Over {count_of(ranked[0].datasets, report.unit)}, the {'best ' * (len(shown) < len(ranked))}mean ranks in "
        f"{report.primary.label} among {len(ranked)} learners are {_listed(each)}."
    )
    for row in report.rows("omnibus", measure=report.primary.name):
        if len(ranked) > 2 and pd.notna(row.p_value):
            found = f"χ² = {rounded(row.statistic)} and {_p(report, row.p_value)}"
            yield f"Friedman's test, which is exploratory, gives {found}."
    if not report.headline and report.rows("leaderboard"):
        yield f"Of these learners, {contenders(report)}."
    elif report.facts.has_claim and report.rows("leaderboard"):
        yield f"In the exploratory ranking, {contenders(report)}."


def _stopping(report: Report) -> Iterator[str]:
    for last in report.rows("looks")[-1:] if report.facts.looks else ():
        if last.datasets < last.planned:
            yield (
                f"The study stopped early, at look {last.look}, after {last.datasets} of {last.planned} datasets, "
                "which tends to overstate a difference."
            )
