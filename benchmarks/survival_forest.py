"""Set the survival forest beside ranger, scikit-survival and comprisk, on one core.

    python benchmarks/survival_forest.py times STUDY_3_FOLDER [--also CSV] [--python PEERS_PYTHON]
    python benchmarks/survival_forest.py agreement STUDY_3_FOLDER [--also CSV]
    python benchmarks/survival_forest.py memory

The datasets are every third of the folder's, in the order of their rows. `--also` adds a table of numbers whose last
two columns are the time and the event. It needs R with ranger, and a Python that has scikit-survival and comprisk.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import ONE_THREAD, hardware, markdown
from forest import geometric_mean
from forest_peer import memory_mb

HERE = Path(__file__).parent
OURS = ["benchtrial", "curves"]
MOST_ROWS_FOR_AGREEMENT = 5000


def datasets(folder, also):
    """Each table has features, then `time` and `status`. A category is coded, and its name begins with c."""
    tables = []
    for one in pd.read_csv(folder / "datasets.csv", keep_default_na=False).itertuples():
        tables.append((one.name, pd.read_csv(folder / one.file), one.follow_up, one.target, one.categorical))
    tables = sorted(tables, key=lambda table: len(table[1]))[::3]
    if also:
        frame = pd.read_csv(also)
        tables.append((also.stem, frame, *frame.columns[-2:], ""))
    for name, frame, time, status, categorical in sorted(tables, key=lambda table: len(table[1])):
        columns = {}
        for j, (title, column) in enumerate(frame.drop(columns=[time, status]).items()):
            if title in categorical.split(";") or column.dtype.kind not in "if":
                columns[f"c{j}"] = pd.factorize(column, sort=True)[0]
            else:
                columns[f"x{j}"] = column
        yield name, pd.DataFrame(columns).assign(time=frame[time], status=frame[status])


def folds_of(table, count):
    shuffled = np.random.RandomState(1).permutation(len(table))
    return shuffled[np.argsort(table["status"].to_numpy()[shuffled], kind="stable")].argsort() % count


def run_forests(forests, jobs, python, repeat_for):
    """A job is a table, its test rows and a number of trees. For each, a forest gives seconds, leaves and risks."""
    with tempfile.TemporaryDirectory() as folder:
        for i, (table, tested, trees) in enumerate(jobs):
            table.assign(tested=tested.astype(int), trees=trees).to_csv(f"{folder}/{i}.csv", index=False)
        found = {}
        for forest in forests:
            command = [sys.executable if forest in OURS else python, HERE / "survival_forest_peer.py"]
            if forest == "ranger":
                command = ["Rscript", HERE / "survival_forest_peer.R"]
            arguments = [forest, folder, str(len(jobs)), str(repeat_for)]
            subprocess.run([*command, *arguments], check=True, env=os.environ | ONE_THREAD)
            written = [np.loadtxt(f"{folder}/{i}.{forest}") for i in range(len(jobs))]
            found[forest] = [(numbers[0], numbers[1], numbers[2:]) for numbers in written]
    return [{forest: found[forest][i] for forest in forests} for i in range(len(jobs))]


def concordance(test, risks, weights):
    """Harrell's C by brute force, for each line of the rows' weights."""
    time, event = test["time"].to_numpy(), test["status"].to_numpy() == 1
    comparable = (time[event, None] < time) | ((time[event, None] == time) & ~event)
    credit = comparable * (np.sign(risks[event, None] - risks) + 1) / 2
    right, every = ((weights[:, event] @ pairs * weights).sum(axis=1) for pairs in (credit, comparable))
    return right / every


def milliseconds(seconds):
    return f"{1000 * seconds:,.{int(seconds < 0.1)}f}"


def times(tables, python):
    jobs = [
        (table, folds_of(table, 5) == 0, 500 if len(table) < 600 else 100 if len(table) < 5000 else 10)
        for table in tables.values()
    ]
    found = run_forests([*OURS, "ranger", "scikit-survival", "comprisk"], jobs, python, 0.5)
    lines, exact, binned = [], [], []
    for name, (table, tested, trees), own in zip(tables, jobs, found, strict=True):
        with_curves = own.pop("curves")[0]
        exact.append(min(own["ranger"][0] / with_curves, own["scikit-survival"][0] / own["benchtrial"][0]))
        binned.append(own["comprisk"][0] / own["benchtrial"][0])
        line = {"Dataset": f"{name} ({len(table):,} × {table.shape[1] - 2})", "Trees": trees}
        line["With curves"] = milliseconds(with_curves)
        for forest, (seconds, leaves, risks) in own.items():
            score = concordance(table[tested], risks, np.ones((1, len(risks))))[0]
            line[forest] = f"{milliseconds(seconds)} / {score:.3f} / {leaves:,.0f}"
        lines.append(line | {"Against exact": f"{exact[-1]:.0f}×", "Against comprisk": f"{binned[-1]:.1f}×"})
    print(
        hardware(),
        "A cell is milliseconds / C / leaves in a tree.",
        markdown(pd.DataFrame(lines)),
        sep="\n\n",
    )
    for title, ratios in (("the faster exact peer", exact), ("comprisk", binned)):
        print(f"Against {title}: geometric mean {geometric_mean(ratios):.1f}, least {min(ratios):.1f}")


def agreement(tables):
    """The interval resamples the test rows of each of three folds, and so leaves out the forests' own noise."""
    lines, random = [], np.random.RandomState(1)
    for name, table in tables.items():
        if len(table) > MOST_ROWS_FOR_AGREEMENT:
            continue
        jobs, scores = [(table, folds_of(table, 3) == fold, 100) for fold in range(3)], []
        for (_, tested, _), own in zip(
            jobs, run_forests(["benchtrial", "ranger"], jobs, None, 0), strict=True
        ):
            rows = tested.sum()
            weights = np.vstack([np.ones(rows), random.multinomial(rows, np.full(rows, 1 / rows), 500)])
            scores.append([concordance(table[tested], risks, weights) for _, _, risks in own.values()])
        ours, theirs = np.mean(scores, axis=0)
        low, high = np.quantile((ours - theirs)[1:], [0.025, 0.975])
        lines.append([name, f"{ours[0]:.3f}", f"{theirs[0]:.3f}", f"{low:+.3f} to {high:+.3f}"])
    print(
        markdown(
            pd.DataFrame(lines, columns=["Dataset", "benchtrial", "ranger", "95% interval of the difference"])
        )
    )


def memory():
    """Every time and every value is distinct, and seven rows in ten have the event, so the trees are full."""
    from time import perf_counter

    from benchtrial import ForestSurvival

    random = np.random.RandomState(1)
    values = random.randn(60_000, 10)
    ends = random.exponential(size=(2, 60_000)) * [np.exp(-values[:, 0] / 2), np.full(60_000, 2.5)]
    fates = np.rec.fromarrays([ends[0] < ends[1], ends.min(axis=0)])
    ForestSurvival(2).fit(values[:99], fates[:99]).predict(values[:9])  # loads its code
    Path("/proc/self/clear_refs").write_text("5")
    before, started = memory_mb("VmRSS"), perf_counter()
    ForestSurvival(500, random_state=1).fit(values[:50_000], fates[:50_000]).predict(values[50_000:])
    peak = memory_mb("VmHWM")
    print(
        f"500 trees on 50,000 × 10: {perf_counter() - started:.1f} s; peak {peak:.0f} MB, {peak - before:.0f} added"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=["times", "agreement", "memory"])
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--also", type=Path)
    parser.add_argument("--python", default=sys.executable)
    given = parser.parse_args()
    if given.part == "memory":
        memory()
    elif not given.folder:
        parser.error(f"{given.part} needs the folder of the datasets")
    elif given.part == "times":
        times(dict(datasets(given.folder, given.also)), given.python)
    else:
        agreement(dict(datasets(given.folder, given.also)))
