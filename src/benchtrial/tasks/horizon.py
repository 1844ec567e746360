"""The time by which risks are predicted and judged."""

from collections.abc import Mapping
from decimal import ROUND_DOWN, Context

import numpy as np

from ..errors import BenchtrialError, count_of
from ..notices import option
from ..stats.on_rows.censoring import at_risk

FEWEST_AT_RISK = 10


def usual_horizon(target: np.ndarray) -> float:
    """It is the median of the times above zero, rounded down to two digits. So half of the rows are still at risk."""
    times = target[target[:, 0] > 0, 0]
    return _rounded_down(np.quantile(times, 0.5, method="lower")) if len(times) else 0.0


def checked_horizon(horizon: float, sides: Mapping[str, np.ndarray]) -> float:
    """`sides` are targets, by what their rows are called."""
    given = option("horizon", int(horizon) if horizon % 1 == 0 else horizon)
    for rows, target in sides.items():
        time, status = target.T
        if (left := int(at_risk(target, horizon))) < FEWEST_AT_RISK:
            remedy = "Leave it out."
            if len(time) >= FEWEST_AT_RISK:
                latest = _rounded_down(np.sort(time)[-FEWEST_AT_RISK])
                remedy = f"Give {latest:.10g} or less, in the unit of the follow-up."
            raise BenchtrialError(
                f"{given} is too late: {left} of the {len(time):,} {rows} {'is' if left == 1 else 'are'} still at "
                f"risk then, and a risk by that time needs {FEWEST_AT_RISK}. {remedy}"
            )
        if (events := time[status == 1]).size and events.min() > horizon:
            raise BenchtrialError(
                f"{given} is too early: the {rows} have {count_of(len(events), 'event')}, and none by then. Give a "
                f"later one, in the unit of the follow-up, whose median is about {usual_horizon(target):.10g}."
            )
    return horizon


def _rounded_down(time: float) -> float:
    return float(Context(prec=2, rounding=ROUND_DOWN).create_decimal(repr(float(time))))
