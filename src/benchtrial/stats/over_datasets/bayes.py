"""A difference lies below, within or above a margin with these probabilities (Benavoli et al., 2017)."""

import numpy as np

_SAMPLES, _AT_ONCE = 20_000, 500
_PRIOR_WEIGHT = 0.5


def signed_rank_posterior(values: np.ndarray, margin: float, seed: int) -> tuple[float, float, float]:
    """Count how often each region is the likeliest for the mean of two datasets' differences."""
    points = np.sort(np.r_[0.0, values])
    concentration = np.ones(len(points))
    concentration[points.searchsorted(0.0)] = _PRIOR_WEIGHT
    # With the points sorted, a sum over all pairs is a running total, read off where a pair crosses the margin.
    crossings = [
        [points.searchsorted(edge - points, side) for side in ("left", "right")]
        for edge in (-2 * margin, 2 * margin)
    ]
    random, likeliest = np.random.default_rng(seed), np.zeros(3)
    for _ in range(_SAMPLES // _AT_ONCE):
        weights = random.dirichlet(concentration, _AT_ONCE)
        running = np.hstack([np.zeros((_AT_ONCE, 1)), weights.cumsum(axis=1)])
        under = [
            (weights * (running[:, left] + running[:, right])).sum(axis=1) / 2 for left, right in crossings
        ]
        likeliest += np.bincount(
            np.argmax([under[0], under[1] - under[0], 1 - under[1]], axis=0), minlength=3
        )
    below, within, above = likeliest / _SAMPLES
    return float(below), float(within), float(above)
