"""The study records what each learner is given on each dataset."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...errors import count_of
from ...learners.methods import ColumnMethod, InputSummary
from ...learners.saved.method import SavedMethod
from ...notices import notice
from ...tasks.sample import Sample
from ..study import Study
from .missingness import tell_missingness

_CATEGORIES = {
    "as they are": "given_categories",
    "indicators": "given_indicators",
    "contrasts": "given_contrasts",
}


def describe_inputs(study: Study) -> dict[tuple[str, str], dict[str, int]]:
    """It returns, by dataset and learner, the behaviour versions that those rows bring into use."""
    versions, cautioned = {}, set()
    given = {name: Counter[str]() for name in study.fitters}
    for dataset in study.datasets.values():
        sample, imputed = dataset.rows(), {}
        for name, whole in study.fitters.items():
            learner = whole.on(dataset.task)
            versions[dataset.name, name] = learner.behaviour_on(sample)
            if isinstance(learner.method, ColumnMethod):
                continue
            if isinstance(learner.method, SavedMethod):
                tested = sample.among(np.asarray(sample.parts) == 1) if dataset.second_table else sample
                study.notices += learner.method.doubts(tested, dataset.checksum, name, dataset.name)
                continue
            summary = learner.input_on(sample)
            imputed[name] = summary.imputed
            given[name].update(notice(code).text for code in _given(summary, sample, learner.chained))
            if summary.numbered == "for its settings" and name not in cautioned:
                cautioned.add(name)
                classes = [f"{number} is {label!r}" for number, label in enumerate(sample.task.classes)]
                study.notices.append(
                    notice("settings_name_numbers", learner=name, dataset=dataset.name, classes=classes)
                )
        tell_missingness(study, dataset, imputed)
    for name, whole in study.fitters.items():
        if files := whole.identity.outdated:
            study.notices.append(notice("outdated_code", learner=name, files=list(dict.fromkeys(files))))
    study.learners = [
        replace(one, given=_listed(given.get(one.name, {}), len(study.datasets))) for one in study.learners
    ]
    return versions


def _given(summary: InputSummary, sample: Sample, chained: bool) -> Iterator[str]:
    yield _CATEGORIES[summary.categories] if any(sample.features.levels) else "given_numbers"
    if np.isnan(sample.features.values).any():
        yield "given_chained" if chained else "given_imputed" if summary.imputed else "given_gaps"
    if summary.numbered:
        yield "given_class_numbers"
    if summary.by_cause:
        yield "given_each_cause"


def _listed(phrases: dict[str, int], datasets: int) -> list[str]:
    return [
        phrase if count == datasets else f"{phrase} ({count_of(count, 'dataset')})"
        for phrase, count in phrases.items()
    ]
