"""Whole studies, from command to report.

python benchmarks/study.py small STUDY_1_FOLDER      against a scikit-learn loop, on those of up to 3,000 cells
python benchmarks/study.py workers STUDY_1_FOLDER    two workers against one
python benchmarks/study.py full STUDY_1_FOLDER OUT   all of study 1: time, overhead and memory
python benchmarks/study.py auto STUDY_1_FOLDER OUT   study 1 with repeats = "auto", against its ten repeats
"""

import sqlite3
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd
import tomli_w
from common import COMMAND, hardware, samples_in, watched
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import benchtrial
from benchtrial.forest.warm_up import warm_up
from benchtrial.protocol.protocol import BUILT_IN_FOLDER

PROTOCOL = 'datasets.folder = "."\nlearners = { lr = "logistic", rf = "forest" }\n'
SAMPLED = 3


def write_study(folder, names, place):
    manifest = pd.read_csv(folder / "datasets.csv").set_index("name").loc[names]
    manifest.assign(file=[folder.resolve() / file for file in manifest["file"]]).to_csv(
        place / "datasets.csv"
    )
    (place / "study.toml").write_text(PROTOCOL)
    return [*COMMAND, "run", place / "study.toml"]


def by_cells(folder, least, most):
    cells = {name: read().features.values.size for name, read in samples_in(folder)}
    return sorted((name for name in cells if least <= cells[name] <= most), key=cells.get)


def scikit_learn_loop(sample):
    frame, started = sample.features.frame(), perf_counter()
    coded = make_column_transformer(
        (
            OneHotEncoder(handle_unknown="ignore", sparse_output=False),
            make_column_selector(dtype_include="category"),
        ),
        remainder=StandardScaler(),
    )
    for model, given in (
        (make_pipeline(coded, LogisticRegression(C=np.inf)), frame),
        (RandomForestClassifier(500), sample.features.values),
    ):
        splits = RepeatedStratifiedKFold(n_splits=5, n_repeats=10, random_state=1)
        cross_validate(
            model,
            given,
            sample.target,
            cv=splits,
            scoring=["accuracy", "roc_auc", "neg_brier_score"],
            n_jobs=-1,
        )
    return perf_counter() - started


def small(folder):
    names, readers = by_cells(folder, 0, 3000), dict(samples_in(folder))
    with tempfile.TemporaryDirectory() as place:
        ours = watched([*write_study(folder, names, Path(place)), "--out", Path(place, "out")]).seconds
    sampled = [names[(2 * i + 1) * len(names) // (2 * SAMPLED)] for i in range(SAMPLED)]
    theirs = len(names) * np.mean([scikit_learn_loop(readers[name]()) for name in sampled])
    print(
        f"{len(names)} datasets in {ours:.1f} s. The loop, scaled up from {', '.join(sampled)}: "
        f"{theirs:.0f} s. Ratio {theirs / ours:.0f}."
    )


def workers(folder):
    """Two separate one-worker runs side by side show what the machine itself allows."""
    with tempfile.TemporaryDirectory() as place:
        command = write_study(folder, names := by_cells(folder, 20_000, 100_000), Path(place))
        one, two = (
            watched([*command, "--jobs", str(jobs), "--out", Path(place, str(jobs))]).seconds
            for jobs in (1, 2)
        )
        with subprocess.Popen(
            [*command, "--jobs", "1", "--out", Path(place, "beside")],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ):
            crowded = watched([*command, "--jobs", "1", "--out", Path(place, "crowded")]).seconds
    print(
        f"{len(names)} datasets: {one:.1f} s with one worker and {two:.1f} s with two. Ratio "
        f"{one / two:.2f}; the machine allows {2 * one / crowded:.2f}."
    )


def full(folder, out):
    found = watched([*COMMAND, "run", "forest-vs-logistic", "--data", folder, "--out", out, "--jobs", "2"])
    in_jobs = sqlite3.connect(out / "study.sqlite").execute("SELECT sum(elapsed) FROM jobs").fetchone()[0]
    print(
        f"{found.seconds:.0f} s, of which {1 - in_jobs / (2 * found.seconds):.1%} outside the jobs. "
        f"Peak memory: {found.worker_mb:.0f} MB in a worker, {found.coordinator_mb:.0f} MB in the "
        "coordinator."
    )


def spread(directory):
    (first, *_) = benchtrial.load(directory).tables["comparisons"].itertuples()
    return f"The differences have an sd of {first.sd:.5f}, and an interval {first.high - first.low:.5f} wide."


def auto(folder, out):
    def seconds_with(repeats, directory):
        keys = tomllib.loads((BUILT_IN_FOLDER / "forest-vs-logistic.toml").read_text(encoding="utf-8"))
        keys["resampling"]["repeats"] = repeats
        (protocol := directory.with_suffix(".toml")).write_text(tomli_w.dumps(keys), encoding="utf-8")
        return watched(
            [*COMMAND, "run", protocol, "--data", folder, "--out", directory, "--jobs", "2"]
        ).seconds

    if (out / "auto").exists() or (out / "ten").exists():
        sys.exit(f"{out} holds a study already, which would be resumed and not timed.")
    out.mkdir(parents=True, exist_ok=True)
    warm_up(2**17, 2, inspection=True)  # so that neither run compiles
    few = seconds_with("auto", out / "auto")
    print(f"auto: {few:.0f} s. {spread(out / 'auto')}", flush=True)
    many = seconds_with(10, out / "ten")
    print(f"Ten repeats: {many:.0f} s. {spread(out / 'ten')} Ratio of the times {few / many:.3f}.")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    print(hardware())
    modes = {"small": small, "workers": workers, "full": full, "auto": auto}
    modes[sys.argv[1]](*map(Path, sys.argv[2:]))
