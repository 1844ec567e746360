"""A study's design, input and methods, as the tables and notices from which the report describes them."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import pandas as pd

from ...analysis.evidence import Evidence
from ...analysis.pairs import variants_of
from ...datasets.dataset import Dataset
from ...errors import name_some
from ...learners.identity.identity import Identity
from ...learners.methods import BUILT_IN
from ...masking import MASK
from ...notices import Choice, Notice, notice, option
from ...protocol.protocol import has_placeholder
from ...protocol.sections import AUTO
from ...resampling.ways.folds import Folds
from ...resampling.ways.holdout import Holdout
from ...resampling.ways.repeats import repeats_by_size
from ...store.store import Run
from ...tables import Source, table
from ..study import Study


def _objects(rows: list[dict[str, Any]]) -> pd.DataFrame:
    """A table whose cells stay as they are: None, a list or a dict."""
    return pd.DataFrame(rows, dtype=object)


def describe(
    study: Study, evidence: Evidence, run: Run, registration: Run | None, late: bool, tried: dict[str, int]
) -> dict[str, Source]:
    inclusion = study.protocol.get("inclusion", {})
    design = dict(study.analysis) | {
        "title": study.title,
        "seed": study.seed,
        "spelling": study.spelling,
        "percent": study.percent,
        "alone": evidence.alone,
        "unfinished": evidence.unfinished,
        "done": evidence.datasets,
        "not_run": len(evidence.not_run),
        "looks": evidence.looks and evidence.looks.sizes,
        "criteria": study.steps[1:-1],  # between the unreadable and the unsuitable
        "criteria_stated": bool(inclusion.get("order") or inclusion.get("quoted")),
        "quoted": inclusion.get("quoted"),
        "families_stated": bool(evidence.families),
        "started": run.started,
        "versions": run.versions,
        "registered": registration and registration.started,
        "digest": registration and registration.digest,
        "registered_measure": registration and Study.of(registration).measures[0].name,
        "registered_late": late,
        "call": study.call,
        "protocol_suffices": _protocol_suffices(study),
    }
    params = {name: keys.get("params", {}) for name, keys in study.protocol.get("learners", {}).items()}
    labels = {name: keys.get("label") for name, keys in study.protocol.get("learners", {}).items()}
    learners = [
        asdict(one)
        | {"own_label": labels.get(one.name)}
        | {"variants": one.variants, "params": params.get(one.name), "tried": tried.get(one.name, 1)}
        for one in study.learners
    ]
    if not study.series:  # in scores from elsewhere, only the names show the tree counts
        learners = [
            asdict(Identity(name)) | {"variants": own, "own_label": None}
            for name, own in variants_of(study.variants).items()
        ]
    return {
        "reading": partial(_reading, study, evidence),
        "_design": _objects([design]),
        "_learners": _objects(learners),
        "_measures": _objects([vars(measure) | {"sign": measure.sign} for measure in study.measures]),
        "_pairs": table("learner baseline", evidence.headline),
        "_datasets": lambda: _objects([_described(study, dataset) for dataset in study.datasets.values()]),
    }


def _protocol_suffices(study: Study) -> bool:
    """Whether running its protocol.toml is the same study: no part of it is an object, or a file of the user's code."""
    built_in = all(method in BUILT_IN for one in study.learners for method in one.method.split(" or "))
    own_measures = any(measure.version for measure in study.measures)
    return (
        study.question == "study"
        and built_in
        and not own_measures
        and not has_placeholder(study.protocol)
        and MASK not in json.dumps(study.protocol)
    )


def _reading(study: Study, evidence: Evidence) -> pd.DataFrame:
    choices: list[tuple[str | None, Choice]] = [(None, choice) for choice in study.reading]
    if (units := len(set(evidence.units))) < len(evidence.datasets):
        said = f"the {units:,} families that the {len(evidence.datasets):,} datasets form"
        choices = [one for one in choices if one[1].choice != "independent"]
        choices.append((None, Choice("independent", said, "assumed", "independent_datasets")))
    choices += [(name, choice) for name, dataset in study.datasets.items() for choice in dataset.reading]
    rows = [
        (name, one.choice, one.value, one.source, one.option and option(one.option)) for name, one in choices
    ]
    return table("dataset choice value source option", rows)


def _described(study: Study, dataset: Dataset) -> dict[str, Any]:
    classes = dataset.task.classes
    return dataset.model_dump(exclude={"task", "notices", "reading"}) | {
        "n_rows": dataset.n_rows,
        "classes": classes,
        "loss_name": dataset.task.loss_name,
        "shown_class": classes[min(study.inspection.label, len(classes) - 1)]
        if classes and study.inspection
        else None,
    }


def input_notices(study: Study, shown: Callable[[Notice], Notice]) -> Iterator[Notice]:
    told = {
        name: [(one, shown(one.about(name)).text) for one in dataset.notices]
        for name, dataset in study.datasets.items()
    }
    places = defaultdict(list)  # among several datasets, a caution must say which of them it is about
    for name, own in told.items() if len(study.flow) > 1 else ():
        for text in {text for one, text in own if one.level == "caution" and not one.dataset}:
            places[text].append(name)
    for name, dataset in study.datasets.items():
        for one, text in told[name]:
            yield replace(
                one, dataset=name, text=f"{name_some(places[text], 3)}: {text}" if text in places else text
            )
        if dataset.rows_without_target:
            yield notice("rows_without_target", dataset=name, rows=dataset.rows_without_target)
        if len(study.datasets) == 1 and (cells := sum(column.missing for column in dataset.columns)):
            yield notice("missing_values", dataset=name, cells=cells)
        for column, why in dataset.left_out.items():
            yield notice("column_left_out", dataset=name, column=column, why=why)


def method_notices(study: Study) -> Iterator[Notice]:
    by_way, by_size = defaultdict(list), {}
    auto = study.protocol.get("resampling", {}).get("repeats") == AUTO
    for name in dict.fromkeys(series.dataset for series in study.series if series.role == "score"):
        way = study.resamplings[name]
        if auto and isinstance(way, Folds | Holdout):  # one sentence gives the repeats of them all
            way, by_size[name] = replace(way, repeats=1), way.repeats
        by_way[way].append(study.datasets[name])
    yield from {one.text: one for one in (way.methods(datasets) for way, datasets in by_way.items())}.values()
    if by_size:
        yield from repeats_by_size(list(by_size.values()), [study.datasets[name] for name in by_size])
    if weights := [dataset.weights for dataset in study.datasets.values() if dataset.weights]:
        yield notice("weighted_scores", columns=list(dict.fromkeys(weights)))
    if study.inspection:
        yield notice("inspected")
    if not study.series:
        yield notice("scores_elsewhere")
