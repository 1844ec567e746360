"""Give the groups to any splitter inside an estimator that needs them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn import config_context

from .estimator_parts import parameters_of, parts_of, steps_of


def needs_groups(part: Any) -> bool:
    splitter = parameters_of(part, deep=False).get("cv")
    if splitter is None or not hasattr(splitter, "get_metadata_routing"):
        return False
    return bool(splitter.get_metadata_routing().consumes("split", ["groups"]))


def fit_with_groups(estimator: Any, given: Any, target: np.ndarray, groups: np.ndarray | None) -> None:
    if groups is None and any(map(needs_groups, parts_of(estimator))):
        raise LookupError("its cross-validation needs groups, and the dataset has no group column")
    # Not every estimator routes groups to its splitter, but all take a list of splits.
    for part in filter(needs_groups, _given_every_row(estimator)):
        part.set_params(cv=list(part.cv.split(given, target, groups)))
    if any(map(needs_groups, parts_of(estimator))):
        with config_context(enable_metadata_routing=True):
            estimator.fit(given, target, groups=groups)
    else:
        estimator.fit(given, target)


def _given_every_row(estimator: Any) -> Iterator[Any]:
    yield estimator
    for step in steps_of(estimator):
        if hasattr(step, "fit_resample"):
            return
        yield from _given_every_row(step)
