"""Reading and screening a CSV file of 400,000 × 21, as `compare` does, against `pandas.read_csv`.

python benchmarks/reading.py [KIND ...]
"""

import sys
import tempfile
from pathlib import Path
from time import perf_counter, process_time

import numpy as np
import pandas as pd
from common import hardware, markdown, simulated

from benchtrial.execution.progress import Progress
from benchtrial.protocol.protocol import Protocol
from benchtrial.study.planning.plan import screen_datasets

ROWS, TRIES = 400_000, 15
WORDS = ["north", "south", "east", "west", "inner city", "abroad"]


def with_text(frame):
    random = np.random.default_rng(1)
    words = {f"x{j}": random.choice(WORDS, ROWS) for j in range(14, 19)}
    return frame.assign(**words, x19=random.choice([f"c{i}" for i in range(200)], ROWS))


def with_gaps(frame):
    return frame.mask((np.random.default_rng(1).random(frame.shape) < 0.05) & (frame.columns != "y"))


def with_counts(frame):
    return frame.assign(**{f"x{j}": (frame[f"x{j}"].abs() * j * 2).astype(int) for j in range(10, 20)})


def with_commas(frame):
    return with_text(frame).replace({"x14": {"inner city": "city, inner"}})


KINDS = {
    "numbers": (pd.DataFrame, {}),
    "counts": (with_counts, {}),
    "text": (with_text, {}),
    "quoted": (with_commas, {}),
    "missing": (with_gaps, {}),
    "semicolons": (pd.DataFrame, {"sep": ";", "decimal": ","}),
}


def timed(work):
    """Seconds on the clock, and of the processors."""
    started = perf_counter(), process_time()
    work()
    return np.subtract((perf_counter(), process_time()), started)


def measure(path, dialect):
    protocol = Protocol(datasets={"files": [str(path)], "leave_out_ids": True}, learners={"lr": "logistic"})
    both = (lambda: screen_datasets(protocol, Progress(True)), lambda: pd.read_csv(path, **dialect))
    ours, theirs = np.min([[timed(work) for work in both] for _ in range(TRIES)], axis=0)
    return [f"{value:.2f}" for value in (ours[0], theirs[0], *(ours / theirs))]


if __name__ == "__main__":
    rows = []
    with tempfile.TemporaryDirectory() as place:
        for kind in sys.argv[1:] or KINDS:
            change, dialect = KINDS[kind]
            change(simulated(ROWS, 20)).to_csv(path := Path(place, "table.csv"), index=False, **dialect)
            rows.append([kind, *measure(path, dialect)])
    columns = ["File", "benchtrial, s", "pandas, s", "Ratio", "Ratio of processor time"]
    print(hardware(), markdown(pd.DataFrame(rows, columns=columns)), sep="\n")
