"""From format 1, and on through later releases."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

from helpers import ROOT, protocol, run
from store.release_1.studies import assert_cells, count_jobs, is_value, unpack

import benchtrial
from benchtrial.api import register
from benchtrial.protocol.analysis import Analysis
from benchtrial.store.directory import open_store

# Dies before the migration's last statement, with its changes spilled into the file.
KILLED = """
import os, sqlite3, sys
from benchtrial.store.format_1 import migrate
db = sqlite3.connect(sys.argv[1])
db.execute("PRAGMA cache_size = 1")
db.set_trace_callback(lambda statement: "user_version" in statement and os._exit(9))
migrate(db)
"""
PLANNED = """
import json, benchtrial
from benchtrial.protocol.protocol import Protocol
from benchtrial.execution.progress import Progress
from benchtrial.study.planning.plan import defaults_in, plan_study, screen_datasets
protocol = Protocol.read("study.toml")
study = plan_study(protocol, screen_datasets(protocol, Progress()), defaults_in(None, "study"))
print(json.dumps([benchtrial.__file__, [series.digest for series in study.series]]))
"""


def format_of(directory):
    with closing(sqlite3.connect(directory / "study.sqlite")) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def test_a_kill_during_the_migration_loses_nothing(tmp_path):
    record, out = unpack("run", tmp_path), tmp_path / "results"
    jobs, before = count_jobs(out), (out / "study.sqlite").read_bytes()
    assert subprocess.run([sys.executable, "-c", KILLED, out / "study.sqlite"]).returncode == 9
    assert (out / "study.sqlite").read_bytes() != before
    assert_cells(benchtrial.load(out).tables, record["tables"], is_value)
    assert format_of(out) == 1
    with open_store(out, write=True):
        pass
    assert (format_of(out), count_jobs(out)) == (3, jobs)
    assert_cells(benchtrial.load(out).tables, record["tables"], is_value)


def test_a_comment_in_every_source_file_changes_no_job(tmp_path):
    unpack("halfway", tmp_path)
    edited = tmp_path / "edited" / "benchtrial"
    shutil.copytree(ROOT / "src" / "benchtrial", edited, ignore=shutil.ignore_patterns("__pycache__"))
    for path in edited.rglob("*.py"):
        path.write_text(path.read_text() + "\n# A comment.\n")
    environment = os.environ | {"PYTHONPATH": str(edited.parent)}
    printed = subprocess.check_output([sys.executable, "-c", PLANNED], cwd=tmp_path, env=environment)
    source, digests = json.loads(printed)
    with open_store(tmp_path / "results") as store:
        stored = [series["digest"] for series in json.loads(store.latest().study)["series"]]
    assert source.startswith(str(edited))
    assert digests == stored


def test_a_registered_study_keeps_its_defaults(data, monkeypatch, tmp_path):
    register(benchtrial.Protocol(**protocol(data)), out := tmp_path / "out")
    later = Analysis.model_construct(set(), alpha=0.2)
    monkeypatch.setattr(benchtrial.Protocol.model_fields["analysis"], "default", later)

    def under_the_later_default(**options):
        study = benchtrial.Protocol(**protocol(data)).model_copy(update={"analysis": later})
        return benchtrial.run(study, jobs=1, **options)

    assert under_the_later_default().tables["power"]["alpha"][0] == 0.2
    kept = under_the_later_default(out=out)
    assert kept.tables["power"]["alpha"][0] == 0.05
    assert kept.tables["deviations"].empty
    changed = run(protocol(data, analysis={"alpha": 0.2}), out=out)
    assert list(changed.tables["deviations"]["key"]) == ["analysis.alpha"]
