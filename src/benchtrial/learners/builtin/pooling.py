"""Where values are missing, the coefficients come from multiple imputation and Rubin's rules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...stats.imputation import draw_censored_donors, draw_donors, rubin
from ...tasks import Survival
from ...tasks.sample import Features, Sample
from ..encoding import Encoding
from .coefficients import Coefficient

_FEWEST, _USUAL, _MOST = 5, 20, 60
_WORK = 4e9  # about four seconds
_MOST_WORK_OF_ONE = 4 * _WORK


def imputations_for(features: Features, coefficients: int) -> int | None:
    """It gives one for each percent of incomplete rows, within bounds; or None where the table is too large."""
    blank = np.isnan(features.values)
    blank = blank[:, ~blank.all(axis=0)]
    if not blank.any():
        return 0
    work = len(blank) * (1500 * int(blank.any(axis=0).sum()) + 5 * coefficients**2)
    wanted = np.clip(np.ceil(100 * blank.any(axis=1).mean()), _USUAL, _MOST)
    return None if work > _MOST_WORK_OF_ONE else int(max(min(wanted, _WORK / work), _FEWEST))


def completed_features(sample: Sample, count: int, seed: int) -> Iterator[Features]:
    features, encoding = sample.features, Encoding(sample.features)
    blank, design = np.isnan(features.values), encoding.indicators(features.values, drop_first=False)
    # Imputing without the target would shrink every coefficient.
    if isinstance(sample.task, Survival):
        draw, outcome = draw_censored_donors, sample.target
    else:
        draw, (target, levels) = draw_donors, sample.target_columns[0]
        outcome = target[:, None] == np.arange(1, len(levels)) if levels else target[:, None]
    for donors in draw(design, encoding.blocks(), blank, outcome, count, seed):
        values = features.values.copy()
        for j, rows in donors.items():
            values[blank[:, j], j] = values[rows, j]
        yield features.with_values(values)


def pooled(fits: Sequence[list[Coefficient]], degrees: float, alpha: float) -> list[Coefficient]:
    """A term that one imputation cannot estimate has no estimate."""
    from scipy.special import stdtr, stdtrit

    estimates, errors = np.array([[(one.estimate, one.se) for one in fit] for fit in fits], float).transpose(
        2, 0, 1
    )
    estimate, error, freedom = rubin(estimates, errors, degrees)
    with np.errstate(divide="ignore", invalid="ignore"):
        reach, p_values = (
            stdtrit(freedom, 1 - alpha / 2) * error,
            2 * stdtr(freedom, -np.abs(estimate / error)),
        )
    found = []
    for j, numbers in enumerate(
        zip(estimate, error, estimate - reach, estimate + reach, p_values, strict=True)
    ):
        middle, se, low, high, p_value = (float(x) if np.isfinite(x) else None for x in numbers)
        separated = any(fit[j].separated for fit in fits)
        found.append(
            replace(
                fits[0][j], estimate=middle, se=se, low=low, high=high, p_value=p_value, separated=separated
            )
        )
    return found
