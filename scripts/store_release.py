"""Store small studies with the installed benchtrial, for later releases to open.

    python scripts/store_release.py tests/store/release_1/stored /srv/study

The second folder is made, worked in and removed. The stores name it, so its path should say nothing of the machine.
Each archive holds a study's simulated inputs, its directory `results` without the report and the tables' files, and
`record.json`: the commands, and the tables that they gave. An archive that exists is never written again.
"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir, closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import tomli_w

import benchtrial

RESULTS = Path("results")
KEPT = ("study.sqlite", "protocol.toml", "predictions.csv", ".derived", ".lock")
Record = dict[str, Any]


def command(line: str, succeeds: bool = True) -> dict[str, Any]:
    arguments = [sys.executable, "-m", "benchtrial", *line.split(), "--json"]
    done = subprocess.run(arguments, capture_output=True, text=True)
    if (done.returncode == 0) != succeeds:
        sys.exit(f"{line}: exit status {done.returncode}\n{done.stderr}")
    return json.loads(done.stdout) if succeeds else {}


def state_of(directory: Path) -> Record:
    tables = benchtrial.load(directory).tables
    return {
        "tables": {name: table.to_dict("list") for name, table in tables.items()},
        "status": command(f"status {directory}")["status"],
    }


def finish(line: str) -> Record:
    command(f"{line} --out {RESULTS}")
    return {"command": line, **state_of(RESULTS)}


def register(keys: dict[str, Any], directory: Path = RESULTS) -> str:
    Path("study.toml").write_text(tomli_w.dumps(keys))
    return command(f"register study.toml --out {directory}")["registration"][0]["digest"]


def write_datasets(count: int, curved: bool = False) -> None:
    """Of different sizes, and with no value below zero."""
    Path("data").mkdir()
    for number in range(count):
        random, rows = np.random.default_rng(number), 40 + 4 * number
        frame = pd.DataFrame(random.integers(0, 5, (rows, 2 + number % 2))).add_prefix("x")
        signal = 8 * (abs(frame["x0"] - 2) - 1.4) if curved else frame["x0"] - frame["x1"]
        frame["y"] = np.where(signal + random.logistic(size=rows) > 0, "yes", "no")
        frame.to_csv(f"data/d{number}.csv", index=False)


def write_patients() -> None:
    random, count = np.random.default_rng(1), 50
    patient = np.repeat(np.arange(count), 2)
    age = random.integers(30, 90, count)[patient]
    lactate = random.lognormal(0.4, 0.5, len(patient)).round(1)
    risk = 1 / (1 + np.exp(-(age - 68) / 12 - (lactate - 1.5)))
    frame = pd.DataFrame(
        {
            "record_id": np.arange(len(patient)) + 1001,
            "patient": [f"P{number:02}" for number in patient],
            "age": age,
            "ward": random.choice(["medicine", "surgery", "intensive"], len(patient)),
            "lactate": lactate,
            "pressure": random.normal(120, 15, len(patient)).round(),
            "old_risk": (risk + random.normal(0, 0.15, len(patient))).clip(0.02, 0.98).round(2),
            "died": np.where(random.random(len(patient)) < risk, "yes", "no"),
        }
    )
    frame.loc[[5, 17, 60], "lactate"] = np.nan
    frame.loc[[8, 41], "ward"] = None
    frame.loc[30, "died"] = None
    frame.loc[12, "pressure"] = -999
    frame.to_csv("patients.csv", index=False)


def small_forest(trees: int) -> dict[str, Any]:
    return {"method": "forest", "params": {"n_estimators": trees}}


def two_learners(**analysis: Any) -> dict[str, Any]:
    return {
        "datasets": {"folder": "data"},
        "learners": {"lr": "logistic", "rf": small_forest(10)},
        "resampling": {"folds": 2, "repeats": 1},
        "analysis": analysis,
    }


def run() -> Record:
    """Registered, with looks, tree counts, tuning, curves, an exclusion and a failure."""
    write_datasets(11)
    negative = pd.read_csv("data/d3.csv")
    negative.assign(x1=negative["x1"] - 2).to_csv("data/d3.csv", index=False)  # which the Bayes model refuses
    keys = two_learners(baseline="lr", measures=["accuracy", "auc"], margin=0.02, looks=2, dependence=True)
    keys["inclusion"] = {"max": {"n": 78}}
    keys["learners"] = {
        "lr": "logistic",
        "rf": {"method": "forest", "trees": [3, 10]},
        "bayes": {
            "method": "sklearn.naive_bayes.MultinomialNB",
            "tune": {"alpha": [0.1, 100.0]},
            "search": {"folds": 2},
        },
    }
    return {"digest": register(keys), **finish("run study.toml --jobs 1")}


def stopped() -> Record:
    """Registered, and stopped at its first look."""
    write_datasets(9, curved=True)
    digest = register(two_learners(measures=["accuracy"], looks=[7, 9]))
    return {"digest": digest, **finish("run study.toml --jobs 1")}


def amended() -> Record:
    """Registered, run, and then run with another forest, another primary measure and a dataset fewer."""
    write_datasets(5)
    digest = register(two_learners(measures=["accuracy", "auc"]))
    finish("run study.toml --jobs 1")
    keys = two_learners(measures=["auc", "accuracy"]) | {"inclusion": {"exclude": {"d2": "a second thought"}}}
    keys["learners"]["rf"] = small_forest(5)
    Path("study.toml").write_text(tomli_w.dumps(keys))
    return {"digest": digest, **finish("run study.toml --jobs 1")}


def halfway() -> Record:
    """Registered, and cut off between its first look and its second. `undisturbed` is the same study, run whole."""
    write_datasets(9)
    keys = two_learners(baseline="lr", measures=["accuracy", "auc"], looks=3)
    keys["learners"] = {
        "lr": "logistic",
        "rf": {"method": "forest", "trees": [3, 10]},
        "tuned": small_forest(5) | {"tune": {"max_depth": [1, 4]}, "search": {"folds": 2}},
    }
    with tempfile.TemporaryDirectory() as folder:
        register(keys, whole := Path(folder))
        command(f"run study.toml --jobs 1 --out {whole}")
        [(jobs,)] = ask(whole, "SELECT count(*) FROM jobs")
        undisturbed = {"jobs": jobs, **state_of(whole)}
    digest = register(keys)
    # The run ends at a chosen job, and its store is what a kill just after that commit would leave.
    ask(
        RESULTS,
        f"CREATE TRIGGER cut BEFORE INSERT ON jobs WHEN (SELECT count(*) FROM jobs) > {jobs // 2} "
        "BEGIN SELECT RAISE(ABORT, 'cut off'); END",
    )
    command(f"run study.toml --jobs 1 --out {RESULTS}", succeeds=False)
    ask(RESULTS, "DROP TRIGGER cut")
    return {"digest": digest, "undisturbed": undisturbed, **state_of(RESULTS)}


OWN_LEARNERS = """
from lightgbm import LGBMClassifier
from scipy.stats import loguniform
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV

STRENGTH = 0.5

class Own(LogisticRegression):
    pass

def own():
    return Own(C=STRENGTH)

def weighted():
    return LogisticRegression(class_weight={0: 4, 1: 1})

def drawn():
    return RandomizedSearchCV(LogisticRegression(), {"C": loguniform(0.1, 10)}, n_iter=2, cv=2)

def wrapped():
    return GridSearchCV(LGBMClassifier(n_estimators=3, min_child_samples=3, verbose=-1), {}, cv=2)
"""


def corrected() -> Record:
    """Registered, with learners and datasets that later corrections reach, and others that they do not."""
    random = np.random.default_rng(5)
    files = []
    for name in ("usual", "reversed", "words", "huge"):
        frame = pd.DataFrame(random.normal(size=(60, 2)).round(2)).add_prefix("x")
        events = 2 * frame["x0"] + random.logistic(size=len(frame)) > 0.7
        if name == "words":
            frame["ward"] = random.choice(["east", "west", "north"], len(frame))
            frame.loc[::9, "x1"] = np.nan
        if name == "huge":
            frame.loc[events.idxmax(), "x0"] = 999999999
        frame["y"] = np.where(events, "died", "lived") if name == "words" else events.astype(int)
        frame.to_csv(f"{name}.csv", index=False)
        files.append({"file": f"{name}.csv"} | ({"positive": "0"} if name == "reversed" else {}))
    Path("mine.py").write_text(OWN_LEARNERS)
    Path("constants.py").write_text("STRENGTH = 0.5")
    Path("importer.py").write_text(OWN_LEARNERS.replace("STRENGTH = 0.5", "from constants import STRENGTH"))
    keys = two_learners(baseline="lr", measures=["auc", "accuracy", "brier"]) | {"datasets": {"files": files}}
    keys["learners"] |= {name: f"mine.{name}" for name in ("own", "weighted", "drawn", "wrapped")}
    keys["learners"]["importer"] = "importer.own"
    keys["learners"]["theirs"] = {
        "method": "sklearn.ensemble.RandomForestClassifier",
        "params": {"n_estimators": 4},
    }
    return {"digest": register(keys), **finish("run study.toml --jobs 1")}


def ask(directory: Path, statement: str) -> list[Any]:
    with closing(sqlite3.connect(directory / "study.sqlite", isolation_level=None)) as store:
        return store.execute(statement).fetchall()


def compare() -> Record:
    write_patients()
    return finish(
        "compare patients.csv --target died --group patient --baseline-column old_risk --margin 0.05 "
        "--folds 3 --repeats 2 --jobs 1"
    )


def holdout() -> Record:
    random = np.random.default_rng(2)
    kind = random.choice(3, 120, p=[0.5, 0.3, 0.2])
    frame = pd.DataFrame(random.normal(size=(len(kind), 2)) + 1.5 * kind[:, None]).round(2).add_prefix("x")
    frame.assign(tree=np.array(["oak", "ash", "elm"])[kind]).to_csv("leaves.csv", index=False)
    return finish("compare leaves.csv --target tree --holdout 0.3 --jobs 1")


def analyze() -> Record:
    random, names = np.random.default_rng(3), [f"d{number}" for number in range(22)]
    meta = pd.DataFrame(
        {
            "dataset": names,
            "n": np.geomspace(50, 20_000, len(names)).round().astype(int),
            "p": random.integers(3, 60, len(names)),
            "noise": random.random(len(names)).round(2),
            "family": [f"f{number // 2}" for number in range(len(names))],
        }
    )
    rows = []
    for name, size in zip(names, meta["n"], strict=True):
        ease = random.uniform(0.6, 0.85)
        for learner, gain in {"lr": 0, "rf": 0.06 * (size > 1000), "knn": -0.01}.items():
            rows += [(name, learner, 1, fold, ease + gain + random.normal(0, 0.01)) for fold in (1, 2, 3)]
    scores = pd.DataFrame(rows, columns=["dataset", "learner", "repeat", "fold", "accuracy"]).round(3)
    scores.loc[(scores["dataset"] == "d4") & (scores["learner"] == "knn"), "accuracy"] = np.nan
    scores.to_csv("folds.csv", index=False)
    meta.to_csv("meta.csv", index=False)
    return finish("analyze folds.csv --meta meta.csv --baseline lr --margin 0.02 --cuts n=500,2000 --looks 2")


def explain() -> Record:
    write_patients()
    return finish(
        "explain patients.csv --target died --ignore patient --ignore old_risk --feature age --feature ward --jobs 1"
    )


def subsample() -> Record:
    random = np.random.default_rng(4)
    frame = pd.DataFrame(random.normal(size=(80, 4))).add_prefix("x")
    frame["price"] = 3 * frame["x0"] + frame["x1"] ** 2 + random.normal(size=len(frame))
    frame.round(2).to_csv("houses.csv", index=False)
    return finish(
        "subsample houses.csv --target price --rows 30,60 --features 2 --draws 3 --folds 2 --repeats 1 --jobs 1"
    )


def store(study: Callable[[], Record], archive: Path, folder: Path) -> None:
    with working_in(folder):
        record = study()
        derived = [path for path in files_in(RESULTS) if path.name not in KEPT]
        record |= {"version": benchtrial.__version__, "written": list(map(str, derived))}
        Path("record.json").write_text(json.dumps(record))
        kept = [path for path in files_in(Path()) if path not in derived]
        for place in (tempfile.gettempdir(), sys.prefix, str(Path(benchtrial.__file__).parent)):
            if telling := [path for path in kept if os.fsencode(place) in path.read_bytes()]:
                sys.exit(f"{telling[0]} holds the path {place}.")
        with tarfile.open(archive, "x:xz") as packed:
            for path in kept:
                packed.add(path, filter=without_owner)


@contextmanager
def working_in(folder: Path) -> Iterator[None]:
    folder.mkdir()  # refuses one that exists, which is not ours to remove
    try:
        with chdir(folder):
            yield
    finally:
        shutil.rmtree(folder)


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    destination = Path(sys.argv[1]).absolute()
    destination.mkdir(parents=True, exist_ok=True)
    for study in (run, stopped, amended, halfway, corrected, compare, holdout, analyze, explain, subsample):
        if not (archive := destination / f"{study.__name__}.tar.xz").exists():
            store(study, archive, Path(sys.argv[2]))
            print(f"{archive.name}: {archive.stat().st_size:,} bytes", flush=True)
