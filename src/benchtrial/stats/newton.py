"""Newton's method with step halving fits an unpenalised logistic regression, for two classes or more."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

Ending = Literal["converged", "separated", "not converged"]

WIDE = 256  # columns

_ALIASED = 1e-12  # of a standardised column's sum of squares
_TOLERANCE = 1e-8
_MOST_FOR_NEWTON = 4000  # coefficients; beyond that the Hessian costs more than it saves
_SEPARATING_DEVIANCE = 0.05
_FAR_OUT = 200  # log odds
_BLOCK = 64
_STAGES = (1e2, 1e4, 1e6, 1e8, 1e10)  # a row beyond the last already counts as infinitely far


@dataclass(frozen=True)
class LogisticFit:
    coefficients: np.ndarray  # columns by classes; class 0, the reference, has zeros
    deviance: float
    iterations: int
    ending: Ending


def many_columns(rows: int) -> int:
    """Beyond this many, their products with each other are not worth forming."""
    return max(WIDE, 4 * rows)


def independent_columns(design: np.ndarray) -> np.ndarray:
    """Find, from left to right, the columns that are not a combination of earlier ones."""
    if design.shape[1] > many_columns(len(design)):
        return _independent_among_many(design)
    gram = design.T @ design
    sizes, kept = gram.diagonal().copy(), np.ones(len(gram), bool)
    factor, failed = dpotrf(gram, lower=True)
    if not failed and (factor.diagonal() ** 2 > _ALIASED * sizes).all():
        return kept
    # Cholesky's method again, by blocks, passing over each column of which nothing is left.
    for start in range(0, len(gram), _BLOCK):
        stop = min(start + _BLOCK, len(gram))
        gram[start:, start:stop] -= gram[start:, :start] @ gram[start:stop, :start].T
        for j in range(start, stop):
            column = gram[j:, j] - gram[j:, start:j] @ gram[j, start:j]
            kept[j] = column[0] > _ALIASED * sizes[j]
            gram[j:, j] = column / np.sqrt(column[0]) if kept[j] else 0
    return kept


def _independent_among_many(design: np.ndarray) -> np.ndarray:
    """Gram and Schmidt's method can stop once it has as many columns as there are rows."""
    kept, room = np.zeros(design.shape[1], bool), np.empty((len(design), len(design)), order="F")
    basis = room[:, :0]
    for start in range(0, design.shape[1], _BLOCK):
        block = design[:, start : start + _BLOCK]
        least, left = _ALIASED * (block**2).sum(axis=0), block - basis @ (basis.T @ block)
        for j in np.flatnonzero((left**2).sum(axis=0) > least):
            column = left[:, j] - basis @ (basis.T @ left[:, j])
            column -= basis @ (basis.T @ column)  # once more, for what rounding left
            if (size := column @ column) > least[j]:
                kept[start + j], basis = True, room[:, : basis.shape[1] + 1]
                basis[:, -1] = column / np.sqrt(size)
            if basis.shape[1] == len(design):
                return kept
    return kept


def softmax(scores: np.ndarray) -> np.ndarray:
    """The classes are the first axis."""
    odds = np.exp(scores - scores.max(axis=0))
    return odds / odds.sum(axis=0)


def fit_logistic(design: np.ndarray, labels: np.ndarray, n_classes: int, max_iterations: int) -> LogisticFit:
    """`design` has independent columns of like size, the first of them all ones; every class occurs."""
    observed = labels == np.arange(n_classes)[:, None]
    coefficients = np.zeros((n_classes, design.shape[1]))
    coefficients[:, 0] = np.log(observed.sum(axis=1) / observed[0].sum())
    return _climb(design, observed, coefficients, max_iterations)


def shortened(design: np.ndarray, longest: float) -> np.ndarray:
    """Scale each row down until no cell is beyond `longest`. Its side of any boundary stays the same."""
    return design / np.maximum(np.abs(design).max(axis=1, keepdims=True) / longest, 1)


def fit_logistic_with_huge_rows(
    design: np.ndarray, labels: np.ndarray, n_classes: int, max_iterations: int
) -> LogisticFit:
    """Until its weight is gone, a huge row makes every step tiny. So it is let in by stages."""
    observed = labels == np.arange(n_classes)[:, None]
    fit = fit_logistic(shortened(design, _STAGES[0]), labels, n_classes, max_iterations)
    iterations, largest = fit.iterations, np.abs(design).max()
    for before, longest in pairwise(_STAGES):
        if largest <= before:
            break
        rows = shortened(design, longest)
        fit = _climb(rows, observed, fit.coefficients.T.copy(), max_iterations, huge_rows=True)
        iterations += fit.iterations
    return replace(fit, iterations=iterations)


def _climb(
    design: np.ndarray,
    observed: np.ndarray,
    coefficients: np.ndarray,
    max_iterations: int,
    huge_rows: bool = False,
) -> LogisticFit:
    if coefficients[1:].size > _MOST_FOR_NEWTON:
        return _fit_without_hessian(design, observed, coefficients, 20 * max_iterations)
    deviance, fitted = _evaluate(design, observed, coefficients)
    ending: Ending = "not converged"
    for iteration in range(1, max_iterations + 1):
        step, previous = _newton_step(design, observed, fitted, huge_rows), deviance
        for halvings in range(100 if huge_rows else 30):  # noqa: B007
            trial_deviance, trial_fitted = _evaluate(design, observed, coefficients + step)
            if trial_deviance <= deviance:
                coefficients, deviance, fitted = coefficients + step, trial_deviance, trial_fitted
                break
            step /= 2
        if deviance < _SEPARATING_DEVIANCE:
            # Every row is on its own side, so no maximum exists. More steps would mostly lengthen the coefficients.
            while deviance > _TOLERANCE / 10:
                coefficients *= 1.25
                deviance, fitted = _evaluate(design, observed, coefficients)
            return LogisticFit(coefficients.T, deviance, iteration, "separated")
        if huge_rows and halvings and deviance < previous:
            continue  # it met a huge row that had no weight, and gained little for that reason alone
        if previous - deviance < _TOLERANCE * (deviance + 0.1):
            # The deviance also settles while some rows' log odds are still marching off, by about 1 a step.
            # A row with a huge value moves as far, but from much farther out.
            rows = design[np.abs(design).max(axis=1) <= _STAGES[0]] if huge_rows else design
            moves, scores = np.abs(step @ rows.T), np.abs(coefficients @ rows.T)
            ending = "separated" if (moves > np.maximum(scores / _FAR_OUT, 0.5)).any() else "converged"
            break
    return LogisticFit(coefficients.T, deviance, iteration, ending)


def _evaluate(design: np.ndarray, observed: np.ndarray, coefficients: np.ndarray) -> tuple[float, np.ndarray]:
    """Give the deviance, and the probabilities as classes by rows."""
    scores = np.zeros(observed.shape)
    scores[1:] = coefficients[1:] @ design.T
    scores -= scores.max(axis=0)
    odds = np.exp(scores)
    totals = odds.sum(axis=0)
    return float(2 * (np.log(totals).sum() - (scores * observed).sum())), odds / totals


def _newton_step(design: np.ndarray, observed: np.ndarray, fitted: np.ndarray, huge_rows: bool) -> np.ndarray:
    free, width = len(fitted) - 1, design.shape[1]
    hessian = np.zeros((free * width, free * width))
    if free > 1:
        rows_at_once = max(2**22 // len(hessian), 256)
        for start in range(0, len(design), rows_at_once):
            block = slice(start, start + rows_at_once)
            spread = (fitted[1:, block].T[:, :, None] * design[block, None, :]).reshape(-1, len(hessian))
            hessian -= spread.T @ spread
    for k in range(free):
        weights = fitted[k + 1] * (fitted[0] if free == 1 else 1 - fitted[k + 1])
        weighted = design * np.sqrt(weights)[:, None]
        hessian[k * width : (k + 1) * width, k * width : (k + 1) * width] = weighted.T @ weighted
    # Damping changes the path and not the maximum. It is needed where separated rows have lost their weight.
    diagonal, damping = hessian.diagonal().copy(), 1e-14
    size = np.maximum(diagonal, diagonal[0]) if huge_rows else diagonal.max()
    while True:
        np.fill_diagonal(hessian, diagonal + damping * (size + 1e-9))
        factor, failed = dpotrf(hessian.T, lower=True, clean=False)
        if not failed:
            break
        damping *= 100
    step = np.zeros((free + 1, width))
    step[1:] = dpotrs(factor, ((observed[1:] - fitted[1:]) @ design).ravel(), lower=True)[0].reshape(
        free, width
    )
    return step


def _fit_without_hessian(
    design: np.ndarray, observed: np.ndarray, start: np.ndarray, max_iterations: int
) -> LogisticFit:
    from scipy.optimize import minimize

    def complete(free: np.ndarray) -> np.ndarray:
        return np.vstack([start[0], free.reshape(-1, design.shape[1])])

    def deviance_and_slope(free: np.ndarray) -> tuple[float, np.ndarray]:
        deviance, fitted = _evaluate(design, observed, complete(free))
        return deviance, 2 * ((fitted[1:] - observed[1:]) @ design).ravel()

    found = minimize(
        deviance_and_slope,
        start[1:].ravel(),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": max_iterations},
    )
    ending: Ending = (
        "separated" if found.fun < _SEPARATING_DEVIANCE else "converged" if found.success else "not converged"
    )
    return LogisticFit(complete(found.x).T, float(found.fun), int(found.nit), ending)
