"""A study of several tasks judges each by its own measure, as the distance from a perfect score."""

from dataclasses import replace

from ..measures import MEASURES, TASK_ERROR, Measure
from ..verdict import Verdict
from .evidence import Evidence


def own_measures(evidence: Evidence) -> dict[str, Measure]:
    """Each dataset has one in a study of several tasks, and none in any other."""
    if evidence.primary.name != TASK_ERROR.name:
        return {}
    chosen: dict[str, str] = dict(evidence.analysis.task_measures.items())
    return {
        name: MEASURES[chosen.get(own.task.name, own.task.mixed_measure)]
        for name, own in evidence.described.items()
    }


def add_task_errors(evidence: Evidence) -> None:
    scores, by_dataset = evidence.scores, own_measures(evidence)
    for measure in dict.fromkeys(by_dataset.values()):
        rows = scores["dataset"].map(by_dataset) == measure
        scores.loc[rows, TASK_ERROR.name] = measure.sign * (measure.perfect - scores.loc[rows, measure.name])


def with_own_tests(evidence: Evidence, verdicts: list[Verdict]) -> list[Verdict]:
    """Within a dataset, the test of the error is that of the measure itself."""
    by_dataset = own_measures(evidence)
    known = {(one.dataset, one.measure, one.pair): one for one in verdicts if by_dataset}

    def tested(error: Verdict) -> Verdict:
        if error.measure != TASK_ERROR.name or not (measure := by_dataset.get(error.dataset or "")):
            return error
        own = known[error.dataset, measure.name, error.pair]
        if measure.higher_is_better:
            own = replace(own, difference=-own.difference, low=-own.high, high=-own.low)
        return replace(own, measure=error.measure, score=error.score, baseline_score=error.baseline_score)

    return list(map(tested, verdicts))
