"""The CPU time and memory of `analyze` on 100 models and 50,000 items, beside a program that only reads the file.

python benchmarks/many_items.py
"""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory

from common import COMMAND

WRITE = """
import numpy as np, pandas as pd
random = np.random.default_rng(0)
right = random.normal(size=(50_000, 1)) + random.normal(size=(50_000, 100)) + np.linspace(0, 1, 100) > 0
wide = pd.DataFrame(right.astype(int)).add_prefix("org/model-").add_prefix("question-", axis=0).rename_axis("item")
wide.to_csv("wide.csv")
wide.reset_index().melt("item", var_name="model", value_name="accuracy").to_csv("long.csv", index=False)
"""


def cost(command, folder):
    child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6


def main():
    with TemporaryDirectory() as folder:
        cost([sys.executable, "-c", WRITE], folder)
        for name in ("long.csv", "wide.csv"):
            plain, _ = cost([sys.executable, "-c", f"import pandas; pandas.read_csv({name!r})"], folder)
            flags = ["--item-column", "item", "--measure", "accuracy"]
            seconds, gigabytes = cost([*COMMAND, "analyze", name, *flags], folder)
            print(
                f"{name}: {seconds:.1f} s and {gigabytes:.2f} GB, {seconds / plain:.1f} times pandas' {plain:.1f} s"
            )


if __name__ == "__main__":
    main()
