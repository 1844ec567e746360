"""The guards take shortcuts, and several threads, on a long table."""

import numpy as np
import pytest

from benchtrial.checks.identifiers import find_identifiers
from benchtrial.checks.leaks import find_leaks
from benchtrial.checks.tally import tally
from benchtrial.tasks import classes_task
from benchtrial.tasks.sample import Features, Sample

ROWS = 30_000


@pytest.mark.parametrize(
    "numbers",
    [
        [3, 1, 3, 2, 1, 3],
        [-2.0, 0.0, -0.0, -2.0, 1.0],
        [0.5, 1.5, 0.5, 1.0],
        [0.0, 1e-20, 1.0, -1.0],
        [1.0, 1.0, 1e9],
        [1e300, 1e300],
        [2.0**53, 2.0**53 + 2, 2.0**53],
        [7.0],
    ],
)
def test_a_tally_is_numpys(numbers):
    np.testing.assert_array_equal(
        tally(np.array(numbers)), np.unique(numbers, return_counts=True), strict=True
    )


def sample_of(target, **columns):
    """A column whose name ends in `code` is a category."""
    levels = [
        tuple(map(str, range(own.max() + 1))) if name.endswith("code") else None
        for name, own in columns.items()
    ]
    values = np.column_stack(list(columns.values())).astype(float)
    return Sample(Features(values, tuple(columns), tuple(levels)), target, classes_task(("no", "yes")))


def test_leaks_are_named_in_the_order_of_the_columns():
    random = np.random.default_rng(0)
    target = random.integers(0, 2, ROWS)
    sample = sample_of(
        target,
        noise=random.normal(size=ROWS),
        discharge_code=2 * random.integers(0, 20, ROWS) + target,
        predictor=random.normal(2 * target),
        ward_code=random.integers(0, 40, ROWS),
        bill=random.normal(20 * target),
    )
    assert find_leaks(sample) == ["discharge_code", "bill"]


def test_an_unnamed_subject_is_told_from_a_count():
    random = np.random.default_rng(0)
    subject = random.integers(0, ROWS // 5, ROWS)
    traits = {name: random.normal(size=ROWS // 5)[subject] for name in ("height", "weight", "girth")}
    sample = sample_of(random.integers(0, 2, ROWS), steps=random.integers(0, 8000, ROWS), k=subject, **traits)
    assert find_identifiers(sample, {}, by_content=True).subjects == ["k"]
