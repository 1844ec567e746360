"""What the benchmarks share: real datasets, the way to R, and the form of their output."""

import io
import os
import platform
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil

from benchtrial.datasets.loading import Needs
from benchtrial.protocol.sections import Datasets
from benchtrial.study.planning.candidates import list_candidates

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
COMMAND = [sys.executable, "-m", "benchtrial"]

_OF_STUDY_1 = {
    **dict.fromkeys(["iris", "sonar", "diabetes"], "small"),
    **dict.fromkeys(["ringnorm", "letter", "fried"], "tall"),
    **dict.fromkeys(["madelon", "spambase"], "wide"),
    **dict.fromkeys(["credit-g", "kr-vs-kp"], "categorical"),
    "mammography": "imbalanced",
}
_OF_R = {
    "Glass": ("multiclass", "Type"),
    "Vehicle": ("multiclass", "Class"),
    "Vowel": ("multiclass", "Class"),
    "Satellite": ("multiclass", "classes"),
    "DNA": ("multiclass", "Class"),
    "BostonHousing": ("regression", "medv"),
    "Servo": ("regression", "Class"),
    "Ozone": ("regression", "V4"),
    "quakes": ("regression", "mag"),
    "ChickWeight": ("regression", "weight"),
}


def samples_in(folder):
    """Each dataset's name, and a function that reads it."""
    for candidate in list_candidates(Datasets(folder=str(folder)), Path.cwd(), None)[0]:
        yield candidate.name, lambda candidate=candidate: candidate.load(candidate.name, Needs()).rows()


def real_datasets(folder, only=None):
    """Name, kind, features and target. A classification target is categorical."""
    readers = dict(samples_in(folder)) if folder else {}
    for name, kind in _OF_STUDY_1.items():
        if folder and name in (only or [name]):
            sample = readers[name]()
            yield name, kind, sample.features.frame(), pd.Series(sample.target, dtype="category")
    for name, (kind, target) in _OF_R.items():
        if name in (only or [name]):
            script = (
                f"library(mlbench); data({name}); d <- na.omit({name}); cat(as.integer(sapply(d, "
                "is.factor)), '\\n'); write.csv(d, row.names = FALSE)"
            )
            factors, _, text = subprocess.check_output(["Rscript", "-e", script], text=True).partition("\n")
            frame = pd.read_csv(io.StringIO(text))
            frame = frame.astype(
                {
                    column: "category" if factor == "1" else float
                    for column, factor in zip(frame, factors.split(), strict=True)
                }
            )
            yield name, kind, frame.drop(columns=target), frame[target]


def write_for_r(folder, features, target, split):
    frame = features.set_axis([f"x{j}" for j in range(features.shape[1])], axis=1).assign(
        y=target, split=np.asarray(split, int)
    )
    Path(folder, "kinds.txt").write_text(
        "".join("factor\n" if kind == "category" else "numeric\n" for kind in frame.dtypes)
    )
    frame.apply(lambda column: column.cat.codes if column.dtype == "category" else column).to_csv(
        Path(folder, "data.csv"), index=False
    )


def hardware():
    lines = Path("/proc/cpuinfo").read_text().splitlines() if sys.platform == "linux" else []
    name = next(
        (line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.processor()
    )
    return f"{name}, {os.cpu_count()} cores, Python {platform.python_version()}"


def markdown(table):
    lines = [table.columns, ["---"] * table.shape[1], *table.itertuples(index=False)]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def watched(command):
    """Run a command, for its time and the peak memory of its coordinator and of any one worker."""
    started, samples = time.perf_counter(), []
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                workers = [child.memory_info().rss / 1e6 for child in process.children(recursive=True)]
                samples.append((process.memory_info().rss / 1e6, max(workers, default=0)))
            time.sleep(0.1)
    if process.returncode:
        raise SystemExit(f"{command} ended with status {process.returncode}")
    own, worker = np.array(samples).T
    return SimpleNamespace(
        seconds=time.perf_counter() - started, coordinator_mb=own.max(), worker_mb=worker.max()
    )


def simulated(rows, features, seed=0):
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, features)).round(3)
    events = values[:, 0] + values[:, 1] * values[:, 2] + random.logistic(size=rows) > 0
    return pd.DataFrame(values, columns=[f"x{j}" for j in range(features)]).assign(y=events.astype(int))
