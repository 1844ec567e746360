"""What partial dependence and tree counts save over doing them the long way, and the time of one-table commands.

python benchmarks/shortcuts.py
"""

import subprocess
import tempfile
from pathlib import Path
from timeit import repeat

import numpy as np
from common import COMMAND, hardware, simulated, watched

from benchtrial.learners.identity.identity import Identity
from benchtrial.learners.inspection.dependence import grid_for
from benchtrial.learners.learner import Learner
from benchtrial.learners.methods import BUILT_IN
from benchtrial.learners.model import Model
from benchtrial.tasks import classes_task
from benchtrial.tasks.sample import Features, Sample

COUNTS = (2, 5, 10, 20, 100, 200, 500, 1000, 4000)


def sample_of(rows, features):
    frame = simulated(rows, features)
    return Sample(
        Features(frame.iloc[:, :-1].to_numpy(), tuple(frame.columns[:-1]), (None,) * features),
        frame["y"].to_numpy(),
        classes_task([0, 1]),
    )


def best(work):
    return min(repeat(work, number=1, repeat=3))


def dependence(rows, features):
    sample = sample_of(rows, features)
    model = BUILT_IN["forest"].fit(sample, {}, 1)
    grids = {j: grid_for(sample.features, j, 20)[0] for j in range(features)}
    fast, slow = (
        best(lambda curves=curves: list(curves(model, sample.features, grids, 1)))
        for curves in (type(model).individual_curves, Model.individual_curves)
    )
    print(
        f"Partial dependence, {rows:,} × {features}, 20 points: {fast:.2f} s against {slow:.2f} s. "
        f"Ratio {slow / fast:.1f}."
    )


def tree_counts(rows, features):
    sample = sample_of(rows, features)
    train, test = (
        sample.take(np.flatnonzero((np.arange(rows) % 10 == 0) == tested)) for tested in (False, True)
    )
    nine, one = (
        best(
            lambda counts=counts: Learner(
                Identity("rf", trees=list(counts)), BUILT_IN["forest"]
            ).fit_and_predict(train, test, 1)
        )
        for counts in (COUNTS, COUNTS[-1:])
    )
    print(
        f"Nine tree counts, {rows} × {features}: {1000 * nine:.0f} ms against {1000 * one:.0f} ms for "
        f"4,000 alone. Ratio {nine / one:.2f}."
    )


def commands():
    print(f"--help: {best(lambda: subprocess.check_output([*COMMAND, '--help'])):.2f} s")
    with tempfile.TemporaryDirectory() as place:
        for command, rows in (("compare", 1000), ("explain", 10_000)):
            simulated(rows, 20).to_csv(file := Path(place, "table.csv"), index=False)
            print(
                f"{command}, {rows:,} × 20: "
                f"{watched([*COMMAND, command, file, '--target', 'y', '--out', Path(place, command)]).seconds:.1f} "
                "s"
            )
        print(
            "run starter: "
            f"{watched([*COMMAND, 'run', 'starter', '--out', Path(place, 'starter')]).seconds:.1f} s"
        )


if __name__ == "__main__":
    print(hardware())
    for shape in ((768, 8), (2000, 20)):
        dependence(*shape)
    for shape in ((100, 7), (768, 8)):
        tree_counts(*shape)
    commands()
