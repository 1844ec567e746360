"""This table splits the noise of a difference into what more runs would lessen, and what more items would."""

import numpy as np
import pandas as pd

from ...stats.runs_and_items import Difference
from ...tables import table
from ..evidence import Evidence

_COLUMNS = (
    "dataset learner baseline measure difference runs baseline_runs items groups item_variance run_variance "
    "baseline_run_variance residual_variance baseline_residual_variance freedom unit"
)


def variance_components(evidence: Evidence) -> pd.DataFrame:
    """With n items and r runs, a difference has the variance item/n, plus (run + residual/n)/r for each learner."""
    measure, units = evidence.primary.name, dict(zip(evidence.datasets, evidence.units, strict=True))
    rows = [
        {"dataset": dataset, "measure": measure, "unit": units[dataset]} | pair._asdict() | _components(found)
        for dataset, own in evidence.replicated.items()
        for pair in evidence.headline
        if (found := own.difference(measure, *pair))
    ]
    return table(_COLUMNS, rows)


def _components(found: Difference) -> dict[str, float]:
    row, design = {"difference": found.value, "freedom": float(found.noise.freedom)}, found.design
    for prefix, runs in zip(("", "baseline_"), found.runs, strict=True):
        row[f"{prefix}runs"] = runs.count
        row[f"{prefix}run_variance"] = np.maximum(runs.variance - runs.residual, 0)
        if design and runs.count > 1:
            row[f"{prefix}residual_variance"] = runs.residual * design.count
    if design:
        own = found.item_noise.variance - sum(runs.residual / runs.count for runs in found.runs)
        row |= {"items": design.count, "groups": design.clusters or np.nan}
        row["item_variance"] = max(own, 0) * design.count
    return row
