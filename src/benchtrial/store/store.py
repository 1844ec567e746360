"""Rows are only ever added to study.sqlite, and nothing in them is code."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from time import monotonic
from typing import Literal, TypeVar

import numpy as np

from ..resampling.splits import SplitId, Splits
from ..tasks.sample import Sample
from .events import Event, LookTaken
from .job import Job
from .packing import pack, unpack

FORMAT_VERSION = 3
APPLICATION_ID = int.from_bytes(b"btrl")
_COMMIT_EVERY = 0.5

Purpose = Literal["run", "registration"]
E = TypeVar("E", bound=Event)

SCHEMA = f"""
BEGIN;
CREATE TABLE runs (
    id INTEGER PRIMARY KEY, purpose TEXT NOT NULL, started TEXT NOT NULL, versions TEXT NOT NULL,
    study TEXT NOT NULL, digest TEXT NOT NULL
);
CREATE TABLE events (id INTEGER PRIMARY KEY, run INTEGER NOT NULL, kind TEXT NOT NULL, data TEXT NOT NULL);
CREATE TABLE arrays (key TEXT PRIMARY KEY, layout TEXT NOT NULL, packed BLOB NOT NULL);
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY, run INTEGER NOT NULL, series TEXT NOT NULL, repeat INTEGER NOT NULL, fold INTEGER NOT NULL,
    cause TEXT, elapsed REAL NOT NULL, details TEXT NOT NULL
);
CREATE INDEX jobs_by_series ON jobs (series);
CREATE TABLE outputs (job INTEGER PRIMARY KEY, packed BLOB NOT NULL);
CREATE TABLE scores (
    job INTEGER NOT NULL, measure TEXT NOT NULL, scores TEXT NOT NULL, PRIMARY KEY (job, measure)
) WITHOUT ROWID;
CREATE TABLE superseded (job INTEGER PRIMARY KEY, run INTEGER NOT NULL);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


def _current(only_failures: bool = False) -> str:
    return "series = ? AND id NOT IN (SELECT job FROM superseded)" + " AND cause IS NOT NULL" * only_failures


@dataclass(frozen=True)
class Run:
    id: int
    purpose: Purpose
    started: str
    versions: dict[str, str]
    study: str  # as JSON
    digest: str  # of what a registration fixes, as it was printed then


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db, self._committed = connection, monotonic()

    def add_run(self, purpose: Purpose, study: str, digest: str, versions: dict[str, str]) -> Run:
        started = datetime.now(UTC).isoformat(timespec="seconds")
        row = purpose, started, json.dumps(versions), study, digest
        number = self._db.execute("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid
        return Run(number or 0, purpose, started, versions, study, digest)

    def run_ids(self, purpose: Purpose) -> list[int]:
        return self._column("SELECT id FROM runs WHERE purpose = ? ORDER BY id", purpose)

    def run(self, number: int) -> Run:
        _, purpose, started, versions, *rest = self._db.execute(
            "SELECT * FROM runs WHERE id = ?", [number]
        ).fetchone()
        return Run(number, purpose, started, json.loads(versions), *rest)

    def latest(self, purpose: Purpose = "run") -> Run | None:
        return next((self.run(number) for number in self.run_ids(purpose)[-1:]), None)

    def latest_of_any(self) -> Run | None:
        """A directory that has no run yet is known by its registration."""
        return self.latest() or self.latest("registration")

    def runs_with_jobs(self) -> list[int]:
        return self._column("SELECT DISTINCT run FROM jobs ORDER BY run")

    def runs_with_looks(self) -> list[int]:
        return self._column("SELECT DISTINCT run FROM events WHERE kind = ?", LookTaken.kind)

    def _column(self, query: str, *values: str) -> list[int]:
        return [row[0] for row in self._db.execute(query, values)]

    def add_event(self, run: int, event: Event) -> None:
        self._db.execute(
            "INSERT INTO events (run, kind, data) VALUES (?, ?, ?)",
            [run, event.kind, json.dumps(asdict(event))],
        )
        self.commit()

    def events(self, kind: type[E], run: int | None = None) -> list[E]:
        query = "SELECT data FROM events WHERE kind = ? AND run = coalesce(?, run) ORDER BY id"
        return [kind(**json.loads(row[0])) for row in self._db.execute(query, [kind.kind, run])]

    def has_arrays(self, key: str) -> bool:
        return self._db.execute("SELECT 1 FROM arrays WHERE key = ?", [key]).fetchone() is not None

    def add_arrays(self, key: str, arrays: dict[str, np.ndarray]) -> None:
        layout, packed = pack(arrays)
        self._db.execute("INSERT OR IGNORE INTO arrays VALUES (?, ?, ?)", [key, json.dumps(layout), packed])

    def arrays(self, key: str) -> dict[str, np.ndarray]:
        layout, packed = self._db.execute("SELECT layout, packed FROM arrays WHERE key = ?", [key]).fetchone()
        return unpack(json.loads(layout), packed)

    def add_splits(self, key: str, splits: Splits, sample: Sample) -> None:
        arrays = {"ids": splits.ids, "training": splits.training, "testing": splits.testing}
        of_rows = {"target": sample.target, "groups": sample.groups, "weights": sample.weights}
        self.add_arrays(key, arrays | {name: own for name, own in of_rows.items() if own is not None})

    def splits(self, key: str) -> tuple[Splits, dict[str, np.ndarray]]:
        """It also gives every row's target, and its group and weight where it has them."""
        own = self.arrays(key)
        return Splits(own.pop("ids"), own.pop("training"), own.pop("testing")), own

    def add_job(self, run: int, series: str, job: Job) -> None:
        row = run, series, *job.split, job.cause, job.elapsed, json.dumps(job.details)
        number = self._db.execute("INSERT INTO jobs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
        self._db.execute("INSERT INTO outputs VALUES (?, ?)", [number, job.packed])

    def finished(self, series: str) -> dict[SplitId, bool]:
        """It says of each job that has ended whether it failed."""
        rows = self._db.execute(f"SELECT repeat, fold, cause FROM jobs WHERE {_current()}", [series])
        return {(repeat, fold): cause is not None for repeat, fold, cause in rows}

    def jobs(self, series: str, only_failures: bool = False) -> dict[SplitId, Job]:
        query = (
            f"SELECT repeat, fold, id, run, cause, elapsed, details FROM jobs WHERE {_current(only_failures)}"
        )
        return {
            (repeat, fold): Job(
                (repeat, fold), cause, json.loads(details), elapsed=elapsed, id=number, run=run
            )
            for repeat, fold, number, run, cause, elapsed, details in self._db.execute(query, [series])
        }

    def output(self, job: Job) -> dict[str, np.ndarray]:
        return unpack(
            job.details["layout"],
            self._db.execute("SELECT packed FROM outputs WHERE job = ?", [job.id]).fetchone()[0],
        )

    def supersede(self, run: int, series: str, only_failures: bool) -> int:
        query = f"INSERT INTO superseded SELECT id, ? FROM jobs WHERE {_current(only_failures)}"
        return self._db.execute(query, [run, series]).rowcount

    def supersede_job(self, run: int, job: int) -> None:
        self._db.execute("INSERT INTO superseded VALUES (?, ?)", [job, run])

    def scores(self, series: str) -> dict[tuple[int, str], list[float]]:
        """By job and measure, it gives a score for each tree count."""
        rows = self._db.execute(
            "SELECT job, measure, scores FROM jobs JOIN scores ON job = id WHERE series = ?", [series]
        )
        return {(job, measure): [float(score) for score in scores.split()] for job, measure, scores in rows}

    def add_scores(self, rows: Iterable[tuple[int, str, list[float]]]) -> None:
        self._db.executemany(
            "INSERT OR IGNORE INTO scores VALUES (?, ?, ?)",
            [(job, measure, " ".join(map(repr, scores))) for job, measure, scores in rows],
        )

    def commit(self, when_due: bool = False) -> None:
        if not when_due or monotonic() - self._committed > _COMMIT_EVERY:
            self._db.commit()
            self._committed = monotonic()
