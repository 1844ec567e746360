"""The learners and the series of format 2, as format 3 has them.

Release 2 marked each series that its corrections could reach, so that release 1's jobs there went unused. Now
the marks go, and those jobs get behaviour version 0. All of it works on plain data.
"""

import json
import sqlite3
from typing import Any

import numpy as np

from ..masking import masked
from .format_1 import TIMING_FOREST, Plain, series_digest, splits_key, stored_arrays

_UNRECORDED = "not recorded"
_ESTIMATORS = "benchtrial.learners.estimators."
_METHODS = ("adapter", "forest", "logistic", "linear")  # the first that a series has is its learner's own
_MARKS = (
    *("labelling", "choice of input", "handling of groups", "reading of pairwise scores", "seeding"),
    *("fits to one class", "fits to wide tables", "record of learners"),
)


def migrate_learners(db: sqlite3.Connection) -> None:
    studies = {number: json.loads(text) for number, text in db.execute("SELECT id, study FROM runs")}
    vouched = {one["digest"] for own in studies.values() if not _of_release_1(own) for one in own["series"]}
    renamed = {}
    for number, study in studies.items():
        first, before = _of_release_1(study), {one["name"]: one for one in study["learners"]}
        study["learners"] = [_learner(one, study) for one in study["learners"]]
        after = {one["name"]: one for one in study["learners"]}
        for series in study["series"]:
            old, was, learner = series["digest"], series["behaviour"], _form(after, study, series)
            now = {part: version for part, version in was.items() if part not in _MARKS}
            if "adapter" in now:
                now.pop("fits to huge values", None)
            if old not in vouched and _may_be_wrong(db, study, series, learner):
                now[next(part for part in _METHODS if part in now)] = 0
            elif first:  # release 2 has listed it again, or it is built in: it has no state
                learner = learner | {"state": {}}
            elif learner.get("state") == _UNRECORDED:
                now["adapter"] = 0
            if now != was or learner != _form(before, study, series):
                series["behaviour"] = now
                series["digest"] = renamed[old] = series_digest(study, series, learner)
        db.execute("UPDATE runs SET study = ? WHERE id = ?", [json.dumps(study), number])
    jobs = db.execute(
        "SELECT series, id FROM jobs"
    ).fetchall()  # one series may take the name that another leaves
    moved = [(renamed[old], job) for old, job in jobs if renamed.get(old, old) != old]
    db.executemany("UPDATE jobs SET series = ? WHERE id = ?", moved)


def _of_release_1(study: Plain) -> bool:
    return any(one.get("state") is None for one in study["learners"])


def _is_mixed(study: Plain) -> bool:
    return study["protocol"].get("task") == "mixed"


def _form(learners: dict[str, Plain], study: Plain, series: Plain) -> Plain:
    if (learner := learners.get(series["learner"])) is None:
        return TIMING_FOREST
    task = study["datasets"][series["dataset"]]["task"]["name"]
    return learner["settings"][task] if _is_mixed(study) else learner


def _learner(record: Plain, study: Plain) -> Plain:
    first, frozen = record.get("state") is None, json.dumps(record.get("settings"))
    new = record | {part: masked(record[part]) for part in ("settings", "built", "tuning") if part in record}
    new |= {part: _settings(new.get(part), first) for part in ("settings", "tuning")}
    adapted = "estimator" in (record.get("settings") or {})
    # A frozen estimator counts by its pickle, and those of ours have changed.
    if adapted and (first or ("FrozenEstimator" in frozen and _ESTIMATORS in frozen)):
        new["state"] = _UNRECORDED
    if _is_mixed(study):
        new["task_methods"] = list(dict.fromkeys(form["method"] for form in record["settings"].values()))
    return new | {"state": new.get("state") or {}}


def _settings(own: Any, first: bool) -> Any:
    """Our estimators get their public names. Release 1 recorded a distribution differently on every run."""
    if isinstance(own, dict):
        return {
            _settings(key, first): _UNRECORDED
            if first and key.startswith("scipy.stats.")
            else _settings(item, first)
            for key, item in own.items()
        }
    if isinstance(own, list):
        return [_settings(item, first) for item in own]
    return own.replace(_ESTIMATORS, "benchtrial.") if isinstance(own, str) else own


def _may_be_wrong(db: sqlite3.Connection, study: Plain, series: Plain, learner: Plain) -> bool:
    """Nothing stored shows whether release 1 gave an estimator the right labels, input and seeds."""
    used, name = series["behaviour"], series["dataset"]
    dataset = study["datasets"][name]
    if "adapter" in used or "column" in used:
        return "adapter" in used
    if {"logistic", "linear"} & used.keys() and dataset["meta"]["d"] + 1 > max(256, dataset["meta"]["n"]):
        return True
    if not dataset["class_counts"] or not (arrays := stored_arrays(db, splits_key(study, name))):
        return False
    spare = _spare_units(
        arrays["target"], arrays.get("groups"), 1 - study["resamplings"][name].get("share", 0.5)
    )
    return spare < (2 if learner.get("tuning") else 1)  # the training rows may have held one class


def _spare_units(target: np.ndarray, groups: np.ndarray | None, training_share: float) -> int:
    """A training set may have this few rows or groups of other classes beside its main one."""
    if groups is None:
        return int((len(target) - np.bincount(target).max()) * training_share)
    fewest = min(len(np.unique(groups[target != k])) for k in np.unique(target))
    return int(fewest * training_share) - 1  # groups are dealt less evenly
