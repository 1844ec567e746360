"""The migration from format 1, in which a job's digest held our source code and the splits were fold numbers."""

import hashlib
import json
import sqlite3
from dataclasses import asdict
from typing import Any

from ..datasets.dataset import Dataset
from ..learners.identity.identity import Identity
from ..learners.identity.provenance import short_digest
from ..learners.inspection.inspection import Inspection
from ..notices import Notice, notice
from ..resampling.base import Resampling
from ..resampling.splits import Splits
from ..resampling.ways.folds import Folds
from ..resampling.ways.holdout import Holdout
from ..tasks import Quantity, classes_task
from .digests import Series, splits_key
from .store import Store

Json = dict[str, Any]

DEFAULTS: dict[str, Json] = {
    "resampling": {"folds": 5, "repeats": 10, "all_rows": False},
    "analysis": {
        "on_failure": "drop",
        "test": "t-and-bootstrap",
        "dataset_test": "corrected-t",
        "claim_rule": "adjusted",
        "alpha": 0.05,
        "dependence": False,
    },
}
"""Release 1's. A key that came later stands here with the value that does what release 1 did."""

_FOREST = {"n_estimators": 500, "max_features": "default", "max_depth": None, "min_samples_split": None}
_TIMING_FOREST = {"name": "@forest", "method": "forest", "settings": _FOREST | {"replace": True}}
_PARTS = {"forest": "forest", "bagging": "forest", "logistic": "logistic", "linear": "linear"}


def migrate(db: sqlite3.Connection) -> None:
    """In one transaction, so that a kill leaves format 1 as it was."""
    db.execute("BEGIN IMMEDIATE")
    db.execute("ALTER TABLE runs RENAME COLUMN plan TO study")
    db.execute("ALTER TABLE runs ADD COLUMN digest TEXT NOT NULL DEFAULT ''")
    for number, text in db.execute("SELECT id, study FROM runs").fetchall():
        digest, study = _registered_digest(json.loads(text)), _study(db, json.loads(text))
        db.execute(
            "UPDATE runs SET study = ?, digest = ? WHERE id = ?",
            [json.dumps(study, default=asdict), digest, number],
        )
    for limit, key in (("time", "seconds"), ("memory", "memory_mb")):
        query = "UPDATE jobs SET details = ? WHERE cause LIKE ?"
        db.execute(query, [json.dumps({"limit": key}), f"exceeded the {limit} limit of %"])
    db.execute("UPDATE events SET kind = 'refit' WHERE kind = 'look' AND data = '{\"design\": null}'")
    db.execute("PRAGMA user_version = 2")
    db.commit()


def _study(db: sqlite3.Connection, plan: Json) -> Json:
    keys = DEFAULTS["resampling"] | (plan["resampling"] or {})
    way: Resampling = Folds(keys["folds"], keys["repeats"])
    if keys.get("holdout"):
        way = Holdout(keys["holdout"], keys["repeats"])
    datasets = {name: _dataset(facts) for name, facts in plan["datasets"].items()}
    for dataset in datasets.values():
        old = repr([plan["seed"], keys["folds"], keys.get("holdout"), keys["repeats"]])
        _copy_splits(Store(db), short_digest(dataset.name, dataset.checksum, old), dataset, way, plan["seed"])
    learners = {record["name"]: _learner(record) for record in [*plan["learners"], _TIMING_FOREST]}
    series = []
    for old in plan["series"]:
        identity, behaviour = learners[old["learner"]]
        how = Inspection(**plan["inspection"]) if old["role"] == "inspect" else way
        new = Series.of(
            old["role"], datasets[old["dataset"]], identity, how, plan["seed"], behaviour | {how.name: 1}
        )
        db.execute("UPDATE jobs SET series = ? WHERE series = ?", [new.digest, old["digest"]])
        series.append(new)
    notices = [Notice("stored_caution", "caution", text) for text in plan["warnings"]]
    notices += [Notice("stored_note", "note", text) for text in plan["notes"]]
    split = datasets or ([entry["dataset"] for entry in plan["flow"]] if plan["resampling"] else [])
    return plan | {
        "question": plan["kind"],
        "defaults": DEFAULTS,
        "spelling": {"command_line": True},
        "analysis": DEFAULTS["analysis"] | plan["analysis"],
        "learners": [learners[record["name"]][0] for record in plan["learners"]],
        "datasets": {name: dataset.model_dump(mode="json") for name, dataset in datasets.items()},
        "resamplings": {name: {"name": way.name, **asdict(way)} for name in split},
        "series": series,
        "draws": plan["subsamples"],
        "notices": notices,
    }


def _dataset(facts: Json) -> Dataset:
    def columns(kind: str) -> list[str]:
        return [concern["column"] for concern in facts["concerns"] if concern["kind"] == kind]

    notices = [Notice("stored_note", "note", text) for text in facts["notes"]]
    notices += [
        Notice(concern["kind"].replace(" ", "_"), "caution", concern["text"])
        for kind in ("reversed baseline", "stray class", "missing code", "duplicated rows", "few events")
        for concern in facts["concerns"]
        if concern["kind"] == kind
    ]
    if leaks := columns("leak"):
        notices.append(notice("leaks" if leaks[1:] else "leak", column=leaks[0], others=leaks[1:]))
    task = classes_task(facts["classes"]) if facts["classes"] else Quantity()
    row_ids = [column for column in columns("row id") if column not in facts["left_out"]]
    changes = {"task": task, "row_ids": row_ids, "subject_ids": columns("repeated id"), "notices": notices}
    return Dataset.model_validate(facts | changes)


def _learner(record: Json) -> tuple[Identity, dict[str, int]]:
    """Every part of ours was at its first behaviour version."""
    fields = {key: value for key, value in record.items() if key != "fingerprint"}
    method = record["method"]
    parts = ["column" if method.startswith("column:") else _PARTS.get(method, "adapter")]
    parts += ["tuner"] if record.get("tuning") else []
    parts += ["forest", "logistic"] if "benchtrial" in record.get("versions", {}) else []
    for key in ("code", "versions"):
        fields[key] = {name: value for name, value in record.get(key, {}).items() if name != "benchtrial"}
    return Identity(**fields), dict.fromkeys(parts, 1)


def _copy_splits(store: Store, old_key: str, dataset: Dataset, way: Resampling, seed: int) -> None:
    if store.has_arrays(old_key):
        old = store.arrays(old_key)
        masks = ((split, old["fold_of"][split[0]] == split[1]) for split in way.ids())
        splits = Splits.of((split, ~tested, tested) for split, tested in masks)
        store.add_splits(splits_key(dataset, way, seed, 1), splits, old["target"], old.get("groups"))


def _registered_digest(plan: Json) -> str:
    """As release 1 printed it, since it may have been published."""
    fixed: Json = {"seed": plan["seed"], "analysis.primary_measure": plan["measures"][0]["name"]}

    def add(key: str, value: Any) -> None:
        for name, item in value.items() if isinstance(value, dict) else ():
            add(f"{key}.{name}", item)
        if not isinstance(value, dict):
            fixed[key] = value

    for section in ("resampling", "analysis", "inclusion", "limits"):
        fixed |= {f"{section}.{key}": value for key, value in plan["protocol"].get(section, {}).items()}
    fixed["analysis.measures"] = sorted(
        one["name"] + (f" ({one['version']})" if one["version"] else "") for one in plan["measures"]
    )
    if len(plan["learners"]) == 2 and not plan["analysis"]["claim"]:
        fixed.setdefault("analysis.baseline", plan["learners"][0]["name"])
    for record in plan["learners"]:
        add(key := f"learners.{record['name']}", record["method"])
        for part in filter(record.get, ("settings", "trees", "tuning", "code", "versions")):
            add(key if part == "settings" else f"{key}.{part}", record[part])
    for name, facts in plan["datasets"].items():
        fixed[f"datasets.{name}"] = facts["checksum"]
        fixed |= {f"families.{name}": facts["family"]} if facts["family"] else {}
    texts = {
        key: own if isinstance(own, str) else json.dumps(own, ensure_ascii=False)
        for key, own in fixed.items()
    }
    return hashlib.sha256(json.dumps(texts, sort_keys=True).encode()).hexdigest()
