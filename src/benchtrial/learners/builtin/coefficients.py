"""The coefficients of a logistic or linear model, with Wald's intervals."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ...stats import wald
from ...tasks.sample import Features, Sample
from ..encoding import Encoding

if TYPE_CHECKING:
    from .linear_model import LinearModel

MOST_COEFFICIENTS = 500
INTERCEPT = "(intercept)"
SEPARATED = "separated"
_CERTAIN = 1e-15


@dataclass(frozen=True)
class Coefficient:
    """It is stored as JSON, so a new field needs a default. None is a number that cannot be estimated."""

    feature: str | None = None
    level: str | None = None
    reference: str | None = None  # the level with which it is compared
    outcome: str | None = None  # the class whose log odds it is of, against the first class
    estimate: float | None = None
    se: float | None = None
    low: float | None = None
    high: float | None = None
    p_value: float | None = None
    separated: bool = False  # whether the likelihood rises without end as it grows
    of_spline: bool = False  # it then means nothing alone


def count_coefficients(sample: Sample) -> int:
    return (1 + sum(sample.features.widths)) * max(sample.n_classes - 1, 1)


def coefficients_of(model: "LinearModel", sample: Sample, alpha: float) -> list[Coefficient]:
    """`sample` is what the model was fitted to. A fit that did not converge has no intervals."""
    from scipy.special import stdtr

    encoding, classes = Encoding(sample.features), np.sort(model.commonest_first)
    estimates = model.estimates
    estimates[~model.kept] = np.nan
    errors, degrees = np.full(estimates.shape, np.nan), np.inf
    endless = np.zeros(estimates.shape, bool)
    if model.remarks in ([], [SEPARATED]):
        errors[model.kept], endless[model.kept], degrees = _standard_errors(model, sample, encoding)
    estimates[endless] = errors[endless] = np.nan
    reach = wald.critical_value(degrees, alpha) * errors
    with np.errstate(divide="ignore", invalid="ignore"):
        p_values = 2 * stdtr(degrees, -np.abs(estimates / errors))
    numbers = np.stack([estimates, errors, estimates - reach, estimates + reach, p_values], axis=2)
    outcomes = [sample.task.classes[number] for number in classes[1:]] if model.n_classes else [None]
    return [
        replace(
            Coefficient(*term, outcome, *(float(x) if np.isfinite(x) else None for x in numbers[j, k])),  # type: ignore[arg-type]
            separated=bool(endless[j, k]),
        )
        for k, outcome in enumerate(outcomes)
        for j, term in enumerate(_terms(sample.features, encoding))
    ]


def _terms(features: Features, encoding: Encoding) -> list[tuple[str, str | None, str | None]]:
    terms: list[tuple[str, str | None, str | None]] = [(INTERCEPT, None, None)]
    for j, (name, levels) in enumerate(zip(features.names, features.levels, strict=True)):
        if levels is None:
            terms.append((name, None, None))
        else:
            reference, *others = (levels[code] for code in encoding.seen[j])
            terms += [(name, level, reference) for level in others]
    return terms


def _standard_errors(
    model: "LinearModel", sample: Sample, encoding: Encoding
) -> tuple[np.ndarray, np.ndarray, float]:
    """It gives terms by outcomes, which of those are separated, and the degrees of freedom.

    With groups it is the sandwich.
    """
    columns = encoding.indicators(sample.features.values, drop_first=True)[:, model.kept[1:]]
    centre = np.median(columns, axis=0)  # or a column far from 0, such as a year, would cost digits
    design = np.column_stack([np.ones(len(columns)), columns - centre])
    prediction, (rows, width) = model.predict(sample.features), design.shape
    degrees, factor, directions = wald.freedom(sample.groups), 1.0, None
    if prediction.by_class is not None:
        others = np.sort(model.commonest_first)[1:]
        fitted = prediction.by_class[:, others]
        # A prediction never quite reaches 0 or 1, which would lend weight to a row with a huge value.
        fitted = np.where(np.minimum(fitted, 1 - fitted) < _CERTAIN, fitted.round(), fitted)
        residuals = (sample.target[:, None] == others) - fitted
        information = wald.logistic_information(design, fitted)
        if model.remarks:
            possible = wald.possible_classes(prediction.by_class, sample.target)
            directions = wald.split_directions(wald.logistic_information(design, possible[:, others]))
    elif rows <= width:
        return np.full((width, 1), np.nan), np.zeros((width, 1), bool), np.inf
    else:
        residuals, information = (sample.target - prediction.point)[:, None], design.T @ design
        if sample.groups is None:
            degrees, factor = rows - width, float((residuals**2).sum()) / (rows - width)
        else:
            factor = (rows - 1) / (rows - width)
    gradients = None if sample.groups is None else np.hstack([design * own[:, None] for own in residuals.T])
    shift = np.eye(width)
    shift[0, 1:] = -centre
    uncentre = np.kron(np.eye(residuals.shape[1]), shift)
    endless = np.zeros(len(uncentre), bool)
    if directions:  # the separated rows say nothing of the other terms, which the remaining rows decide
        finite, free = directions
        along_free, along_finite = (np.linalg.norm(uncentre @ own, axis=1) for own in (free, finite))
        endless = along_free > 1e-6 * along_finite
        information, uncentre = finite.T @ information @ finite, uncentre @ finite
        gradients = None if gradients is None else gradients @ finite
    covariance = wald.variances(information, gradients, sample.groups) if len(information) else information
    variances = factor * (uncentre @ covariance @ uncentre.T).diagonal()
    errors = np.sqrt(np.where(variances >= 0, variances, np.nan))
    return errors.reshape(-1, width).T, endless.reshape(-1, width).T, degrees
