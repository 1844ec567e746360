"""The rates that benchmarks/ measures show where a verdict errs more often than it states."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...stats.over_datasets.guarded import CHOSEN_FOR
from ...tables import where

_TOLERATED = 0.065  # at alpha 0.05


class Excess(NamedTuple):
    rate: float
    datasets: int
    comparisons: int


@cache
def measured_rates() -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name("error_rates.csv"))


def highest_on_one_table(test: str) -> float:
    rates = where(measured_rates(), design="one table", test=test, quantity="false verdict")
    return float(rates["rate"].max())


def excess(test: str, quantity: str, datasets: int, comparisons: int = 1) -> Excess | None:
    """Find the highest rate in any simulated setting that is no harder than this one, if it is too high.

    The datasets are rounded down to a simulated number, and the comparisons to the nearest.
    """
    rates = where(measured_rates(), design="datasets", setting="complete", test=test, quantity=quantity)
    if rates.empty:
        return None
    counts = rates["comparisons"].unique()
    nearest = counts[np.abs(np.log(counts / comparisons)).argmin()]
    # Beyond that number the test is stricter, so the rates of fewer comparisons are not its own.
    rates = rates[rates["comparisons"].between(CHOSEN_FOR + 1 if nearest > CHOSEN_FOR else 1, nearest)]
    smallest = max(rates.loc[rates["size"] <= datasets, "size"], default=0)
    worst = rates[rates["size"] >= smallest].nlargest(1, "rate").iloc[0]
    if worst["rate"] <= _TOLERATED:
        return None
    return Excess(float(worst["rate"]), int(worst["size"]), int(worst["comparisons"]))
