import numpy as np
import pandas as pd

import benchtrial


def cohort(rows=240, seed=0, competing=False):
    """`risk` is the true risk of the event by 10 where nothing competes, and `noisy` a worse one."""
    random = np.random.default_rng(seed)
    x, z = random.normal(size=(2, rows)).round(3)
    ends = random.exponential([np.full(rows, 25), 12 / np.exp(x), np.full(rows, 30 if competing else 1e9)])
    return pd.DataFrame(
        {
            "x": x,
            "z": z,
            "risk": 1 - np.exp(-10 * np.exp(x) / 12),
            "noisy": 1 - np.exp(-10 * np.exp(x / 3 + z) / 12),
            "months": ends.min(axis=0).round(1),
            "status": ends.argmin(axis=0),
        }
    )


def judge(table, **options):
    usual = {
        "target": "status",
        "follow_up": "months",
        "learners": ["column:noisy", "column:risk"],
        "jobs": 1,
    }
    return benchtrial.compare(table, **usual | options)


def reading(result):
    return dict(result.tables["reading"][["choice", "value"]].to_numpy())
