import contextlib
import json
import re
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from typer.main import get_command
from typer.testing import CliRunner

import benchtrial
from benchtrial.cli.commands import app
from benchtrial.report.rendering import render

ROOT = Path(__file__).parent.parent
COMMANDS = get_command(app).commands
SMALL_FOREST = {"method": "forest", "params": {"n_estimators": 20}}
FEW_SPLITS = {"folds": 3, "repeats": 2}


def shared(path):
    """A file of the two papers' data, which the repository does not hold."""
    found = ROOT.parent / "shared" / "data" / path
    if not found.exists():
        pytest.skip("the papers' data are not beside the checkout")
    return found


def undrawn():
    return patch("benchtrial.report.files.render", lambda figure, formats: dict.fromkeys(formats, b""))


def drawn():
    return patch("benchtrial.report.files.render", render)


def table(rows=90, seed=0, signal=2.0, features=3):
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, features)).round(4)
    events = signal * values[:, 0] + random.logistic(size=rows) > 0.3
    return pd.DataFrame(values, columns=[f"x{j}" for j in range(features)]).assign(
        y=np.where(events, "yes", "no")
    )


def write_datasets(folder, count=3, **how):
    folder.mkdir(exist_ok=True)
    for seed in range(count):
        table(seed=seed, **how).to_csv(folder / f"d{seed}.csv", index=False)
    return folder


def protocol(folder, **keys):
    usual = {
        "datasets": {"folder": str(folder)},
        "learners": {"lr": "logistic", "rf": SMALL_FOREST},
        "resampling": FEW_SPLITS,
    }
    return usual | keys


def write_protocol(path, keys):
    import tomli_w

    path.write_text(tomli_w.dumps(keys))
    return path


def run(keys, **options):
    return benchtrial.run(benchtrial.Protocol(**keys), **{"jobs": 1} | options)


def compare(frame, **options):
    return benchtrial.compare(frame, **{"target": "y", "jobs": 1, "repeats": 2} | options)


def scores_of(source):
    """Without the times, which are never the same twice."""
    scores = (
        pd.read_csv(source / "scores.csv", engine="pyarrow")
        if isinstance(source, Path)
        else source.tables["scores"]
    )
    return scores.drop(columns="seconds").sort_values(
        ["dataset", "learner", "repeat", "fold"], ignore_index=True
    )


def row(result, name, **values):
    found = result.tables[name]
    for column, value in values.items():
        found = found[found[column] == value]
    assert len(found) == 1, found
    return next(found.itertuples())


def score_table(measure="accuracy", **by_learner):
    rows = [(f"d{i}", name, score) for name, scores in by_learner.items() for i, score in enumerate(scores)]
    return pd.DataFrame(rows, columns=["dataset", "learner", measure])


def flags_of(command):
    return {flag for one in COMMANDS[command].params for flag in one.opts}


def lacking_options(command, printed, arguments=()):
    """The flags that a command's output names and that it does not take. Every call of `cli` is checked for them."""
    if command not in COMMANDS or "Usage:" in printed:
        return []
    if command == "report" and not printed.startswith(
        "Error"
    ):  # it repeats what the study's own command said
        return []
    printed = re.sub(r"benchtrial \w+ .*", "", printed)  # a whole command may be suggested
    named = set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", printed))
    return sorted(named - flags_of(command) - set(map(str, arguments)))


def cli(*arguments, cwd, status=0):
    with contextlib.chdir(cwd):
        done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code in np.atleast_1d(status), done.stderr
    if not {"--help", "-h"} & set(arguments):
        assert not (lacking := lacking_options(arguments[0], done.output, arguments)), (lacking, done.output)
    return done


def cli_json(*arguments, cwd):
    return json.loads(cli(*arguments, "--json", cwd=cwd).stdout)


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def stored_jobs(directory):
    import sqlite3
    from contextlib import closing

    try:
        with closing(
            sqlite3.connect(f"file:{directory}/study.sqlite?mode=rw", uri=True, timeout=30)
        ) as store:
            return store.execute("SELECT count(*) FROM jobs").fetchone()[0]
    except sqlite3.OperationalError:
        return 0
