"""Migrate from format 2, which release 2 wrote. This works on plain data, and on none of today's classes."""

import json
import re
import sqlite3
from dataclasses import asdict
from itertools import product

import numpy as np

from ..notices import notice
from .format_1 import Plain, stored_arrays
from .format_2_learners import migrate_learners
from .packing import pack

_BROKEN_LIMIT = r"\w+ is (-?\d[\d,]*\.?\d*(?:e[-+]\d+)?), (?:above|below) \S+"


def migrate(db: sqlite3.Connection) -> None:
    """It takes one transaction, so that a kill leaves format 2 as it was."""
    db.execute("BEGIN IMMEDIATE")
    migrate_learners(db)
    for number, kind, text in db.execute("SELECT id, kind, data FROM events").fetchall():
        db.execute(
            "UPDATE events SET data = ? WHERE id = ?", [json.dumps(_event(kind, json.loads(text))), number]
        )
    for number, text in db.execute("SELECT id, study FROM runs").fetchall():
        study = json.loads(text)
        _list_known_corrections(study["defaults"])
        if study["question"] == "scores":
            _correct_blanks(db, number, study)
        drawn = [one["values"]["name"] for one in study["notices"] if one["code"] == "drawn"]
        study["drawn_from"] = next(iter(drawn), None)
        _add_figures(study)
        if sum(entry.get("step") is None for entry in study["flow"]) > 1:  # there was no other scope
            study["analysis"].setdefault("scope", "population")
        study["holds_objects"] = _has_placeholder(study["protocol"])
        study["notices"] += _corrections_that_need_fits(study["datasets"])
        db.execute("UPDATE runs SET study = ? WHERE id = ?", [json.dumps(study), number])
    db.execute("PRAGMA user_version = 3")
    db.commit()


def _event(kind: str, data: Plain) -> Plain:
    if kind == "look":
        return {"datasets": data["datasets"], "stop": data["stop"]}
    return {"input": {"columns": data}, "refit": {}}.get(kind, data)


def _has_placeholder(plain: object) -> bool:
    if isinstance(plain, dict | list):
        return any(map(_has_placeholder, plain.values() if isinstance(plain, dict) else plain))
    return isinstance(plain, str) and (plain == "None" or (plain[:1] == "<" and plain.endswith(" object>")))


def _list_known_corrections(defaults: Plain) -> None:
    """Release 2 made two, which show in the defaults with which a directory began."""
    analysis = defaults["analysis"]
    known = {
        "guarded-t": analysis["test"] != "t-and-bootstrap",
        "folds-and-rows": analysis["dataset_test"] != "corrected-t",
    }
    defaults.setdefault("corrections", known)


def _add_figures(study: Plain) -> None:
    """Only sentences held the figure that broke a limit, and the start of a period."""
    for entry in study["flow"]:
        if found := re.fullmatch(_BROKEN_LIMIT, entry.get("reason") or ""):
            entry.setdefault("figure", float(found[1].replace(",", "")))
    for dataset in study["datasets"].values():
        for period in (dataset.get("timing") or {}).get("periods", ()):
            period.setdefault("start", period["name"].partition(" to ")[0])


def _corrections_that_need_fits(datasets: dict[str, Plain]) -> list[Plain]:
    """A study that is only opened keeps its fits, and so it has to say which of them a new run would replace."""
    ids_or_copies, misjudged = [], []
    for name, dataset in datasets.items():
        codes = {one["code"] for one in dataset["notices"]}
        if dataset.get("rules", 1) == 1 and (
            dataset["row_ids"] or dataset["subject_ids"] or "duplicated_rows" in codes
        ):
            ids_or_copies.append(name)
        if codes & {"one_and_two", "negative_as_positive"}:
            misjudged.append(name)
    found = {"corrected_since": ids_or_copies, "positive_corrected_since": misjudged}
    return [asdict(notice(code, datasets=names)) for code, names in found.items() if names]


def _correct_blanks(db: sqlite3.Connection, run: int, study: Plain) -> None:
    """Release 2 took imputed scores as they were, and absent rows as failures. A caution shows where it did."""
    measures = [measure["name"] for measure in study["measures"]]
    for position, one in enumerate(study["notices"]):
        if one["code"] == "imputed_scores":
            _blank_imputed(db, run, measures)
            what = "its reading of imputed scores, which are now failures,"
        # Whoever named a score for failures was told that absent rows would get it, and keeps that rule.
        elif one["code"] == "absent_scores" and study["analysis"]["on_failure"] == "drop":
            _list_unreported(db, run, measures)
            what = "its reading of absent rows, which are no longer failures,"
        else:
            continue
        study["notices"][position] = asdict(notice("corrected_default", what=what))


def _blank_imputed(db: sqlite3.Connection, run: int, measures: list[str]) -> None:
    scores = _frame(db, run)
    for name in measures:
        scores[name] = np.where(scores["imputed"][0], np.nan, scores[name][0]), None
    _put_frame(db, run, "scores", scores)


def _list_unreported(db: sqlite3.Connection, run: int, measures: list[str]) -> None:
    scores = _frame(db, run)
    texts = {"dataset": scores["dataset"][1], "learner": scores["learner"][1], "measure": measures}
    present = set(zip(scores["dataset"][0].tolist(), scores["learner"][0].tolist(), strict=True))
    cells = product(*(range(len(own)) for own in texts.values()))
    codes = np.array([cell for cell in cells if cell[:2] not in present], np.int64).reshape(-1, 3)
    _put_frame(db, run, "unreported", {title: (codes[:, j], texts[title]) for j, title in enumerate(texts)})


def _columns(db: sqlite3.Connection, run: int) -> Plain:
    (text,) = db.execute("SELECT data FROM events WHERE kind = 'input' AND run = ?", [run]).fetchone()
    return json.loads(text)["columns"]


def _frame(db: sqlite3.Connection, run: int) -> Plain:
    """By column of the run's scores, it gives the values and the texts for which they stand."""
    pairs = zip(_columns(db, run)["scores"], stored_arrays(db, f"input {run} scores").values(), strict=True)
    return {title: (values, texts) for (title, texts), values in pairs}


def _put_frame(db: sqlite3.Connection, run: int, name: str, frame: Plain) -> None:
    layout, packed = pack({str(j): values for j, (values, _) in enumerate(frame.values())})
    db.execute("REPLACE INTO arrays VALUES (?, ?, ?)", [f"input {run} {name}", json.dumps(layout), packed])
    columns = _columns(db, run) | {name: [[title, texts] for title, (_, texts) in frame.items()]}
    db.execute(
        "UPDATE events SET data = ? WHERE kind = 'input' AND run = ?", [json.dumps({"columns": columns}), run]
    )
