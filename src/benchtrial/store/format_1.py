"""The migration from format 1, in which a job's digest held our source code and the splits were fold numbers.

It writes format 2 as plain data, and uses none of today's classes.
"""

import hashlib
import json
import sqlite3
from itertools import product
from typing import Any

import numpy as np

from ..notices import notice
from .packing import pack, unpack

Plain = dict[str, Any]

DEFAULTS: dict[str, Plain] = {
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
"""These are release 1's. A key that came later stands here with the value that does what release 1 did."""

_FOREST = {"n_estimators": 500, "max_features": "default", "max_depth": None, "min_samples_split": None}
TIMING_FOREST = {"name": "@forest", "method": "forest", "settings": _FOREST | {"replace": True}}
_PARTS = {"forest": "forest", "bagging": "forest", "logistic": "logistic", "linear": "linear"}
_CONCERNS = ("reversed baseline", "stray class", "missing code", "duplicated rows", "few events")


def migrate(db: sqlite3.Connection) -> None:
    """It takes one transaction, so that a kill leaves format 1 as it was."""
    db.execute("BEGIN IMMEDIATE")
    db.execute("ALTER TABLE runs RENAME COLUMN plan TO study")
    db.execute("ALTER TABLE runs ADD COLUMN digest TEXT NOT NULL DEFAULT ''")
    for number, text in db.execute("SELECT id, study FROM runs").fetchall():
        digest, study = _registered_digest(json.loads(text)), _study(db, json.loads(text))
        db.execute("UPDATE runs SET study = ?, digest = ? WHERE id = ?", [json.dumps(study), digest, number])
    for limit, key in (("time", "seconds"), ("memory", "memory_mb")):
        query = "UPDATE jobs SET details = ? WHERE cause LIKE ?"
        db.execute(query, [json.dumps({"limit": key}), f"exceeded the {limit} limit of %"])
    db.execute("UPDATE events SET kind = 'refit' WHERE kind = 'look' AND data = '{\"design\": null}'")
    db.execute("PRAGMA user_version = 2")
    db.commit()


def series_digest(study: Plain, series: Plain, learner: Plain) -> str:
    """It is the name that formats 2 and 3 give to the jobs of a series."""
    parts: Plain = {"trees": [], "tuning": None, "code": {}, "versions": {}}
    parts = {part: learner.get(part, parts.get(part)) for part in ("method", "settings", *parts)}
    parts |= {part: learner[part] for part in ("state", "features") if learner.get(part)}
    name, way = series["dataset"], study["resamplings"][series["dataset"]]
    decisive = {"centres": ["name"], "given": ["name", "checksum"]}.get(way["name"], way.keys() - {"repeats"})
    how = study["inspection"] if series["role"] == "inspect" else {key: way[key] for key in decisive}
    subject = [series["role"], name, study["datasets"][name]["checksum"], series["learner"]]
    return _digest([*subject, _digest(parts), study["seed"], how, series["behaviour"]])


def splits_key(study: Plain, name: str) -> str:
    way = dict(study["resamplings"][name])
    return _digest(name, study["datasets"][name]["checksum"], [study["seed"], way.pop("name"), 1, way])


def stored_arrays(db: sqlite3.Connection, key: str) -> dict[str, np.ndarray]:
    found = db.execute("SELECT layout, packed FROM arrays WHERE key = ?", [key]).fetchone()
    return unpack(json.loads(found[0]), found[1]) if found else {}


def _digest(*parts: object) -> str:
    texts = (part if isinstance(part, str) else json.dumps(part, sort_keys=True) for part in parts)
    return hashlib.sha256(b"".join(hashlib.sha256(text.encode()).digest() for text in texts)).hexdigest()[:16]


def _study(db: sqlite3.Connection, plan: Plain) -> Plain:
    keys = DEFAULTS["resampling"] | (plan["resampling"] or {})
    way = {"name": "folds", "folds": keys["folds"], "repeats": keys["repeats"]}
    if keys.get("holdout"):
        way = {"name": "holdout", "share": keys["holdout"], "repeats": keys["repeats"]}
    split = plan["datasets"] or ([entry["dataset"] for entry in plan["flow"]] if plan["resampling"] else [])
    notices = [_notice("stored_caution", "caution", text) for text in plan["warnings"]]
    study: Plain = plan | {
        "question": plan["kind"],
        "defaults": DEFAULTS,
        "spelling": {"command_line": True},
        "analysis": DEFAULTS["analysis"] | plan["analysis"],
        "learners": [_learner(record) for record in plan["learners"]],
        "datasets": {name: _dataset(facts) for name, facts in plan["datasets"].items()},
        "resamplings": dict.fromkeys(split, way),
        "draws": plan["subsamples"],
        "notices": notices + [_notice("stored_note", "note", text) for text in plan["notes"]],
    }
    for name, facts in plan["datasets"].items():
        old = repr([plan["seed"], keys["folds"], keys.get("holdout"), keys["repeats"]])
        _copy_splits(db, _digest(name, facts["checksum"], old), splits_key(study, name), way)
    records = {record["name"]: record for record in [*plan["learners"], TIMING_FOREST]}
    for series in study["series"]:
        record, old = records[series["learner"]], series["digest"]
        how = "inspection" if series["role"] == "inspect" else way["name"]
        series["behaviour"] = dict.fromkeys([*_parts_used(record), how], 1)
        series["digest"] = series_digest(study, series, _learner(record))
        db.execute("UPDATE jobs SET series = ? WHERE series = ?", [series["digest"], old])
    return study


def _notice(code: str, level: str, text: str, **values: object) -> Plain:
    return {"code": code, "level": level, "text": text, "column": values.get("column"), "values": values}


def _dataset(facts: Plain) -> Plain:
    def concerns(kind: str, part: str) -> list[str]:
        return [concern[part] for concern in facts["concerns"] if concern["kind"] == kind]

    notices = [_notice("stored_note", "note", text) for text in facts["notes"]]
    for kind in _CONCERNS:
        notices += [_notice(kind.replace(" ", "_"), "caution", text) for text in concerns(kind, "text")]
    if leaks := concerns("leak", "column"):
        told = notice("leaks" if leaks[1:] else "leak", column=leaks[0], others=leaks[1:])
        notices.append(_notice(told.code, told.level, told.text, **told.values))
    classes = facts["classes"] or []
    task = {0: "regression", 2: "binary"}.get(len(classes), "multiclass")
    return facts | {
        "task": {"name": task, "classes": classes, "labels": classes},
        "row_ids": [column for column in concerns("row id", "column") if column not in facts["left_out"]],
        "subject_ids": concerns("repeated id", "column"),
        "notices": notices,
    }


def _learner(record: Plain) -> Plain:
    """Its `state` is None, by which format 2 tells what release 1 recorded."""
    fields = {key: value for key, value in record.items() if key != "fingerprint"}
    for key in ("code", "versions"):
        fields[key] = {name: value for name, value in record.get(key, {}).items() if name != "benchtrial"}
    return fields | {"state": None}


def _parts_used(record: Plain) -> list[str]:
    parts = ["column" if record["method"].startswith("column:") else _PARTS.get(record["method"], "adapter")]
    parts += ["tuner"] if record.get("tuning") else []
    return parts + (["forest", "logistic"] if "benchtrial" in record.get("versions", {}) else [])


def _copy_splits(db: sqlite3.Connection, old_key: str, key: str, way: Plain) -> None:
    if not (old := stored_arrays(db, old_key)):
        return
    ids = list(product(range(way["repeats"]), range(way.get("folds", 1))))
    fold_of = old.pop("fold_of")
    testing = np.array([np.packbits(fold_of[repeat] == fold) for repeat, fold in ids])
    training = np.array([np.packbits(fold_of[repeat] != fold) for repeat, fold in ids])
    layout, packed = pack({"ids": np.array(ids), "training": training, "testing": testing} | old)
    db.execute("INSERT OR IGNORE INTO arrays VALUES (?, ?, ?)", [key, json.dumps(layout), packed])


def _registered_digest(plan: Plain) -> str:
    """It stays as release 1 printed it, since it may have been published."""
    fixed: Plain = {"seed": plan["seed"], "analysis.primary_measure": plan["measures"][0]["name"]}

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
