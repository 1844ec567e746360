"""A study of one table stores the coefficients of its logistic and linear learners."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from ..datasets.dataset import Dataset
from ..learners.builtin.coefficients import (
    INTERCEPT,
    MOST_COEFFICIENTS,
    SEPARATED,
    Coefficient,
    coefficients_of,
    count_coefficients,
)
from ..learners.encoding import MOST_DESIGN_CELLS
from ..learners.learner import Learner
from ..learners.methods import LinearMethod
from ..learners.one_class import has_one_class
from ..learners.selection import narrowed
from ..resampling.base import Resampling
from ..tables import table
from ..tasks.sample import Sample
from .levels import with_common_references

_COLUMNS = (
    "learner outcome feature level reference estimate se low high p_value "
    "odds_ratio odds_ratio_low odds_ratio_high rows note separated"
)


@dataclass(frozen=True)
class Equation:
    """It is stored as JSON, so a new field needs a default."""

    rows: int
    coefficients: list[Coefficient]
    note: str | None = None  # why it has no intervals, or no coefficients


def equations_of(
    learners: Mapping[str, Learner], dataset: Dataset, way: Resampling, seed: int, alpha: float, fewest: int
) -> dict[str, Equation]:
    """A single split tests one model, so they are that model's. Otherwise they are fitted to all rows."""
    if not (linear := {name: own for name, own in learners.items() if isinstance(own.method, LinearMethod)}):
        return {}
    sample = dataset.rows()
    if len(way.ids()) == 1:
        ((_, training, _),) = way.split(sample, dataset.name, seed)
        sample = sample.take(training)
    sample = with_common_references(sample, fewest)
    return {name: equation_of(learner, sample, alpha) for name, learner in linear.items()}


def equation_of(learner: Learner, sample: Sample, alpha: float) -> Equation:
    from ..learners.builtin.linear_model import LinearModel

    sample = narrowed(sample, learner.identity.features)
    rows, count = len(sample.target), count_coefficients(sample)
    if count > MOST_COEFFICIENTS or rows * count > MOST_DESIGN_CELLS:
        return Equation(rows, [], f"{count:,} coefficients are too many to list")
    if has_one_class(sample):
        return Equation(rows, [], "the training rows hold one class")
    try:
        model = learner.method.fit(sample, learner.parameters, 0)
    except (ValueError, MemoryError):  # its jobs will fail too, and give the cause
        return Equation(rows, [], "the fit failed")
    assert isinstance(model, LinearModel)
    return Equation(rows, coefficients_of(model, sample, alpha), next(iter(model.remarks), None))


def coefficients_table(equations: Mapping[str, Equation], dataset: Dataset | None) -> pd.DataFrame:
    rows = [
        asdict(coefficient) | {"learner": learner, "rows": equation.rows, "note": equation.note}
        for learner, equation in equations.items()
        for coefficient in equation.coefficients or [Coefficient()]
    ]
    numbers = ["estimate", "se", "low", "high", "p_value"]
    found = table(_COLUMNS, rows).astype(dict.fromkeys(numbers, float))
    by_term = found.groupby("learner")["separated"].transform("any").astype(bool)
    found.loc[by_term & ~found["separated"].astype(bool), "note"] = None
    found.loc[found["note"] == SEPARATED, "estimate"] = np.nan  # an earlier release did not say which terms
    if dataset and dataset.subject_ids:
        found[numbers[1:]] = np.nan
        found["note"] = f"{dataset.subject_ids[-1]!r} looks like a repeated id"
    is_ratio = found["outcome"].notna() & (found["feature"] != INTERCEPT)
    with np.errstate(over="ignore"):
        for log_odds, ratio in {"estimate": "", "low": "_low", "high": "_high"}.items():
            found[f"odds_ratio{ratio}"] = np.exp(found[log_odds].where(is_ratio))
    return found
