"""The learners' own scores end the answer."""

from math import isnan

from ..errors import name_some
from ..notices.numbers import number
from .report import Report

_MOST_LISTED = 4


def with_own_scores(sentence: str, report: Report) -> str:
    if report.dataset and report.dataset.has_subject_ids:  # a learner that recognises subjects is flattered
        return sentence
    if report.primary.by_task:  # each task has its own units
        return sentence
    kind, scores = ("", _on_one_dataset(report)) if report.alone else _over_datasets(report)
    scores = {name: score for name, score in scores.items() if not isnan(score)}
    if report.fixed and report.has_units(report.primary):  # a score over datasets would mix their units
        return sentence
    if len(scores) > _MOST_LISTED:  # the two whose difference the answer gives
        quoted = report.conclusion.leading or report.headline[0]
        scores = {name: score for name, score in scores.items() if name in (quoted.learner, quoted.baseline)}
    if len(scores) < 2:
        return sentence
    each = name_some(f"{number(score)} for {name}" for name, score in scores.items())
    return f"{sentence.removesuffix('.')}; the {kind}scores are {each}."


def _on_one_dataset(report: Report) -> dict[str, float]:
    rows = report.headline
    if report.conclusion.leading and len({row.items for row in rows}) > 1:  # each pair has its own items
        rows = (report.conclusion.leading,)
    return {row.learner: row.score for row in rows} | {row.baseline: row.baseline_score for row in rows}


def _over_datasets(report: Report) -> tuple[str, dict[str, float]]:
    """There are none, unless they are over the very datasets that the differences are."""
    rows = {row.learner: row for row in report.rows("performance", measure=report.primary.name)}
    names = [*(row.learner for row in report.headline), *(row.baseline for row in report.headline)]
    if len({row.datasets for row in [*rows.values(), *report.headline]}) > 1:
        return "", {}
    by_signs = not report.primary.averages or any(row.test == "sign" for row in report.headline)
    if by_signs and any(row.statistic == "mean" and row.tested for row in report.headline):
        return "", {}
    if report.rows("notices", code="lacking_items"):
        return "", {}
    kind = "median" if by_signs else "mean"
    return f"{kind} ", {name: getattr(rows[name], kind) for name in names if name in rows}
