"""Whether a table has too few rows for its features, whatever the outcome turns out to allow."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from ..notices import Notice, notice
from ..stats import model_size as riley
from ..tasks.sample import Sample

_STRONG = 0.5  # of the highest possible R². Nothing is fitted yet, and a weaker model needs more rows


def few_rows(sample: Sample, terms: int) -> Iterator[Notice]:
    (codes, levels), *follow_up = sample.target_columns
    rows = len(codes)
    if levels is None:
        needed = max(riley.for_a_number(terms, _STRONG)[name] for name in riley.OVERFITTING)
    elif follow_up:
        events = int(np.sum(codes == 1))
        needed = _needed(terms, riley.highest_censored_r2(max(events, 1) / rows))
    else:
        # As Pate and others extend it, each pair of classes needs the rows of a model of its own.
        events, *others = sorted(int(count) for count in np.bincount(codes) if count)
        pairs = (events + other for other in others)
        needed = max(
            (ceil(_needed(terms, riley.highest_r2(events / n)) * rows / n) for n in pairs), default=0
        )
    if rows < needed:
        lacking = "rows" if levels is None else "events"
        yield notice("few_events", lacking=lacking, rows=rows, needed=needed, coefficients=terms)


def _needed(terms: int, highest: float) -> int:
    return max(riley.against_overfitting(terms, _STRONG * highest, highest).values())
