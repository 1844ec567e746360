"""Time and memory at one size and at ten times that, from command to report.

python benchmarks/scale.py [rows] [datasets] [learners] [scored-datasets] [scored-learners] [scored-pairs]
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import tomli_w
from common import COMMAND, hardware, markdown, simulated, watched

from benchtrial.forest.warm_up import warm_up


def study(place, datasets=1, rows=100, learners=2, repeats=2):
    (place / "data").mkdir()
    for seed in range(datasets):
        simulated(rows + seed % 50, 10, seed).to_csv(place / "data" / f"d{seed}.csv", index=False)
    forests = {f"rf{i}": {"method": "forest", "params": {"n_estimators": 20}} for i in range(1, learners)}
    keys = {
        "datasets": {"folder": "data"},
        "learners": {"lr": "logistic"} | forests,
        "resampling": {"repeats": repeats},
        "analysis": {"baseline": "lr"},
    }
    (place / "study.toml").write_text(tomli_w.dumps(keys))
    return ["run", place / "study.toml"]


def score_table(place, datasets=51, learners=10, baseline=True):
    """With 80 learners, it is about the size of TabArena's."""
    random = np.random.default_rng(0)
    means = random.uniform(0.6, 0.8, (datasets, 1)) + random.normal(
        np.linspace(0, 0.02, learners), 0.02, (datasets, learners)
    )
    names = [[f"d{i}" for i in range(datasets)], [f"m{j}" for j in range(learners)], range(5), range(3)]
    index = pd.MultiIndex.from_product(names, names=["dataset", "learner", "repeat", "fold"])
    scores = random.normal(means.repeat(len(index) // means.size), 0.01)
    pd.DataFrame({"accuracy": scores}, index).to_csv(place / "scores.csv")
    return ["analyze", place / "scores.csv", *(["--baseline", "m0"] if baseline else [])]


# What grows, its smaller size, and the rest of the input.
CASES = {
    "rows": (partial(study, repeats=1), "rows", 50_000, "`run`: {:,} rows × 10 features, 10 jobs"),
    "datasets": (study, "datasets", 100, "`run`: {:,} datasets, 21 jobs each"),
    "learners": (partial(study, datasets=20), "learners", 5, "`run`: {} learners on 20 datasets"),
    "scored-datasets": (score_table, "datasets", 100, "`analyze`: 10 learners on {:,} datasets"),
    "scored-learners": (score_table, "learners", 8, "`analyze`: {} learners on 51 datasets, with a baseline"),
    "scored-pairs": (
        partial(score_table, baseline=False),
        "learners",
        8,
        "`analyze`: {} learners on 51 datasets, with none",
    ),
}
COLUMNS = [
    "Input",
    "Seconds",
    "Coordinator, peak MB",
    "Worker, peak MB",
    "Growth in time",
    "In the coordinator's memory",
]


def measure(make, grown, size, label):
    first = None
    for count in (size, 10 * size):
        with tempfile.TemporaryDirectory() as place:
            found = watched([*COMMAND, *make(Path(place), **{grown: count}), "--out", Path(place, "out")])
        growth = ["", ""]
        if first:
            growth = [
                f"{found.seconds / first.seconds:.1f}×",
                f"{found.coordinator_mb / first.coordinator_mb:.1f}×",
            ]
        first = found
        yield [
            label.format(count),
            f"{found.seconds:.1f}",
            f"{found.coordinator_mb:.0f}",
            f"{found.worker_mb:.0f}",
            *growth,
        ]


if __name__ == "__main__":
    warm_up(500_000, 2, inspection=False)  # so that no run compiles
    rows = [row for kind in sys.argv[1:] or CASES for row in measure(*CASES[kind])]
    print(hardware(), markdown(pd.DataFrame(rows, columns=COLUMNS)), sep="\n")
