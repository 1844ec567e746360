"""Restricted cubic splines, which are straight beyond their outer knots."""

import numpy as np

FEWEST_VALUES = 10  # distinct ones
_OUTER_QUANTILE = {3: 0.1, 4: 0.05, 5: 0.05, 6: 0.05, 7: 0.025}
KNOT_COUNTS = tuple(_OUTER_QUANTILE)
_HEAVY_TIE = 0.05
_SMALL_SAMPLE = 100


def knots_for(column: np.ndarray, count: int) -> np.ndarray:
    """It places them by the rule of R's `rms`. There are none where the feature has too few values for a curve."""
    values = np.sort(column[~np.isnan(column)])
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) < FEWEST_VALUES:
        return np.empty(0)
    # A pile at one end, such as many zeros, gets a knot just inside it, and no say in the others.
    heavy = counts >= _HEAVY_TIE * len(values)
    low, high = heavy[[0, -1]] & ~heavy[1:-1].any()
    values = values[(values > distinct[1]) if low else slice(None)]
    values = values[(values < distinct[-2]) if high else slice(None)]
    inner, outer = count - int(low) - int(high), _OUTER_QUANTILE[count]
    knots = np.quantile(values, np.linspace(outer if inner > 2 else 0.5, 1 - outer, inner))
    if inner > 1 and len(values) < _SMALL_SAMPLE:
        knots[0], knots[-1] = knots[0] if low else values[4], knots[-1] if high else values[-5]
    knots = np.unique(np.r_[distinct[1:2] if low else [], knots, distinct[-2:-1] if high else []])
    return knots if len(knots) >= 3 else np.empty(0)


def cube_weights(knots: np.ndarray) -> np.ndarray:
    """It gives knots by curved terms: each term as a sum of cubes, on the feature's own scale as in `rms`."""
    inner, before_last, last = knots[:-2], knots[-2], knots[-1]
    ends = np.array([inner - last, before_last - inner]) / (last - before_last)
    return np.vstack([np.eye(len(inner)), ends]) / (last - knots[0]) ** 2


def curved_terms(column: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """Beyond the last knot they go on along their tangents, since huge cubes would cancel badly."""
    weights, beyond = cube_weights(knots), np.maximum(column - knots[-1], 0)
    cubes = np.maximum(np.minimum(column, knots[-1]) - knots[:, None], 0) ** 3
    within = sum(map(np.outer, cubes, weights))  # a matrix product could round equal rows differently
    return within + np.outer(beyond, 3 * (knots[-1] - knots) ** 2 @ weights)
