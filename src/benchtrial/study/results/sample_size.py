"""Work out how many datasets a study needs."""

from collections.abc import Mapping
from math import isfinite

import pandas as pd

from ...errors import BenchtrialError
from ...notices import notice, option
from ...stats.over_datasets.power import COLUMNS, detectable_row, needed_row
from ...tables import Tables, notices_table, rows_of, table
from .runs_and_items_needed import has_runs_or_items, runs_and_items_needed

_MOST_DATASETS, _ROUGH_BELOW = 10**9, 30


def sample_size(
    difference: float | None,
    sd: float | None,
    pilot: Mapping[str, pd.DataFrame] | None,
    datasets: int | None,
    power: float,
    alpha: float,
) -> Tables:
    if (difference is None) == (datasets is None):
        raise BenchtrialError(
            f"Give either {option('difference')}, to get the size of a study, or {option('datasets')}, "
            "to get the difference."
        )
    if (sd is None) == (pilot is None):
        raise BenchtrialError(
            f"Give either {option('sd')}, or with {option('pilot')} a study from which to take it."
        )
    check_positive(sd=sd, difference=difference and abs(difference))
    if not 1e-9 <= alpha < power < 1:
        raise BenchtrialError(
            f"{option('alpha')} and {option('power')} must lie between 0 and 1, with the power the larger, "
            "such as 0.05 "
            f"and 0.8; they are {alpha:g} and {power:g}."
        )
    if pilot and difference and has_runs_or_items(pilot):
        return _of_runs_and_items(pilot, difference, power, alpha)
    told = []
    if sd is None:
        if not (pilot and "power" in pilot and "comparisons" in pilot and (own := rows_of(pilot["power"]))):
            raise BenchtrialError(
                "The pilot gives no sd: it needs a comparison on at least three datasets, in a measure "
                f"that can be averaged. Give {option('sd')}."
            )
        sd = float(own[0].sd)
        told += [notice("rough_sd", datasets=own[0].datasets)] if own[0].datasets < _ROUGH_BELOW else []
    if difference is not None:
        if sd / abs(difference) > _MOST_DATASETS**0.5:
            raise BenchtrialError(
                f"A difference of {difference:g} at an sd of {sd:g} needs more than {_MOST_DATASETS:,} "
                "datasets. Check their units."
            )
        code, row = "datasets_needed", needed_row(difference, sd, alpha, power)
    elif datasets is not None and 2 <= datasets <= _MOST_DATASETS:
        code, row = "smallest_difference", detectable_row(datasets, sd, alpha, power)
    else:
        raise BenchtrialError(f"{option('datasets')} must be from 2 to {_MOST_DATASETS:,}, not {datasets}.")
    found = table(COLUMNS, [row])
    told.append(notice(code, **found.to_dict("records")[0]))
    return Tables({"power": found, "notices": notices_table(told), "_shown": found})


def _of_runs_and_items(
    pilot: Mapping[str, pd.DataFrame], difference: float, power: float, alpha: float
) -> Tables:
    """The table `power` is still about new datasets, where the pilot has enough to give their sd."""
    sds = [row.sd for row in rows_of(pilot["power"])[:1]] if "power" in pilot else []
    over_datasets = table(COLUMNS, [needed_row(difference, sd, alpha, power) for sd in sds])
    return Tables({**runs_and_items_needed(pilot, difference, power, alpha), "power": over_datasets})


def check_positive(**values: float | None) -> None:
    for name, value in values.items():
        if value is not None and not (isfinite(value) and value > 0):
            raise BenchtrialError(f"{option(name)} must be a number above 0, not {value:g}.")
