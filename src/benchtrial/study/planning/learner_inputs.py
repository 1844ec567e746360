"""What each learner is given on each dataset, and which of our corrections reach it there."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...errors import count_of
from ...learners.methods import ColumnMethod, Handling
from ...notices import notice
from ...resampling.ways.holdout import Holdout
from ...tasks.sample import Sample
from ..study import Study
from .missingness import tell_missingness

_CATEGORIES = {
    "as they are": "given_categories",
    "indicators": "given_indicators",
    "contrasts": "given_contrasts",
}


def settle_handling(study: Study) -> dict[tuple[str, str], dict[str, int]]:
    """By dataset and learner, the parts at their second version. The study records what each learner is given."""
    versions, cautioned = {}, set()
    fitted = {name: own for name, own in study.fitters.items() if not isinstance(own.method, ColumnMethod)}
    given = {name: Counter[str]() for name in fitted}
    for dataset in study.datasets.values():
        sample, way = dataset.rows(), study.resamplings[dataset.name]
        spare = _spare_units(sample, 1 - way.share if isinstance(way, Holdout) else 0.5)
        imputed = {}
        for name, whole in study.fitters.items():
            if isinstance(whole.method, ColumnMethod) and _has_tiny_risks(sample, whole.method.column):
                versions[dataset.name, name] = {"ranking of tiny risks": 2}
        for name, whole in fitted.items():
            learner = whole.on(dataset.task)
            handling = learner.handling(sample)
            corrected, imputed[name] = [*handling.corrected], handling.imputed
            if spare < (2 if learner.search else 1):
                corrected.append("fits to one class")
            versions[dataset.name, name] = dict.fromkeys(corrected, 2)
            given[name].update(notice(code).text for code in _given(handling, sample))
            if handling.numbered == "for its settings" and name not in cautioned:
                cautioned.add(name)
                classes = [f"{number} is {label!r}" for number, label in enumerate(sample.task.classes)]
                study.notices.append(
                    notice("settings_name_numbers", learner=name, dataset=dataset.name, classes=classes)
                )
        tell_missingness(study, dataset, imputed)
    for name, whole in fitted.items():
        if files := [file for own in (whole, *whole.forms.values()) for file in own.identity.outdated]:
            study.notices.append(notice("outdated_code", learner=name, files=list(dict.fromkeys(files))))
    study.learners = [
        replace(one, given=_listed(given.get(one.name, {}), len(study.datasets))) for one in study.learners
    ]
    return versions


def _has_tiny_risks(sample: Sample, column: str) -> bool:
    risks = sample.given[column]
    return (
        bool(sample.n_classes) and column not in sample.points and bool(((risks > 0) & (risks < 1e-12)).any())
    )


def _spare_units(sample: Sample, training_share: float) -> float:
    """How few rows or groups of other classes a training set may have beside its main one, before any split."""
    if not sample.n_classes:
        return np.inf
    if sample.groups is None:
        return int((len(sample.target) - np.bincount(sample.target).max()) * training_share)
    groups = min(len(np.unique(sample.groups[sample.target != k])) for k in np.unique(sample.target))
    return int(groups * training_share) - 1  # groups are dealt less evenly


def _given(handling: Handling, sample: Sample) -> Iterator[str]:
    yield _CATEGORIES[handling.categories] if any(sample.features.levels) else "given_numbers"
    if np.isnan(sample.features.values).any():
        yield "given_imputed" if handling.imputed else "given_gaps"
    if handling.numbered:
        yield "given_class_numbers"


def _listed(phrases: dict[str, int], datasets: int) -> list[str]:
    return [
        phrase if count == datasets else f"{phrase} ({count_of(count, 'dataset')})"
        for phrase, count in phrases.items()
    ]
