"""A learner's own score needs an interval that is not symmetric.

A score that is near its limit by luck also looks precise, since few rows went wrong. So a symmetric interval is too
short on the side away from the limit, most of all with few events.
"""

import numpy as np
from scipy.special import ndtri

from ..measures import Measure
from ..measures.ranges import score_range
from ..stats.on_rows.pooled import Share, wilson_interval
from ..stats.paired import Estimate


def own_interval(
    estimate: Estimate, measure: Measure, units: int | None, alpha: float
) -> tuple[float, float]:
    """It spans the test's own interval, and one whose variance grows with the distance from the limits."""
    (least, most), score = score_range(measure), estimate.difference
    if units is None or not least <= score <= most or np.isinf([least, most]).all():
        return estimate.low, estimate.high
    if np.isinf([least, most]).any():
        limit = least if np.isfinite(least) else most
        if score == limit:
            return estimate.low, estimate.high
        ends = [limit + (score - limit) * np.exp((estimate.high - score) / abs(score - limit))]
    else:
        span = most - least
        error = (estimate.high - estimate.low) / 2 / -ndtri(alpha / 2) / span
        ends = [least + span * _towards(side, (score - least) / span, error, units, alpha) for side in (0, 1)]
    return float(min(estimate.low, *ends, score)), float(max(estimate.high, *ends, score))


def _towards(limit: int, share: float, error: float, units: int, alpha: float) -> float:
    """Give Wilson's bound, for as many rows as would give this error had one more unit scored at the limit.

    For a plain share of rows that comes to their number, even where none or all of them count.
    """
    if not (pull := (limit - share) / (units + 1)):
        return share
    rows = (share + pull) * (1 - share - pull) / (error**2 + pull**2)
    found = wilson_interval([Share(share, rows, np.inf)], alpha)
    return found.high if limit else found.low
