"""One fit to all rows: a curve per feature, and the importances."""

from dataclasses import dataclass

import numpy as np

from ...tasks.sample import Sample
from ..learner import Learner
from .dependence import partial_dependence

_MOST_CURVES = 2000


@dataclass(frozen=True)
class Inspection:
    points: int
    features: list[str] | None = None  # None for all
    label: int = 1  # the class whose probability is shown

    name, version = "inspection", 1  # raise it when the same model gives other curves or importances


@dataclass(frozen=True)
class Inspected:
    curves: dict[str, int | list[str]]  # by feature, the number of points or the levels
    loss: float
    rows: str
    arrays: dict[str, np.ndarray]


def inspect_model(learner: Learner, sample: Sample, seed: int, wanted: Inspection) -> Inspected:
    from .importance import importance  # it loads the forest engine

    model, table = learner.fit(sample, seed), sample.features
    label = min(wanted.label, max(sample.n_classes - 1, 0))
    shuffled = np.random.RandomState(len(table)).permutation(len(table))  # the same rows for every learner
    rows = table.take(np.sort(shuffled[:_MOST_CURVES]))
    curves: dict[str, int | list[str]] = {}
    lines = []
    chosen = [j for j, name in enumerate(table.names) if wanted.features is None or name in wanted.features]
    for j, curve in zip(
        chosen, partial_dependence(model, table, rows, chosen, wanted.points, label), strict=True
    ):
        name, levels = table.names[j], table.levels[j]
        curves[name] = len(curve.grid) if levels is None else [levels[int(code)] for code in curve.grid]
        lines.append(np.vstack([curve.grid, curve.shares, curve.mean, curve.quartiles]))
    by_kind, loss, used = importance(learner, model, sample, seed)
    return Inspected(curves, loss, used, {"curves": np.hstack(lines), **by_kind})
