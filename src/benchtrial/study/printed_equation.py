"""A regression's equation is printed with as many digits as its predictions need."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from ..learners.builtin.coefficients import INTERCEPT
from ..learners.model_file.parts import ModelFile
from ..learners.saved.model import SavedModel, task_in
from ..tasks.sample import Features

BASELINE = "(baseline survival)"
_TOLERANCE = 1e-4  # a tenth of what is promised, which leaves room for other rows
T = TypeVar("T")


@dataclass(frozen=True)
class EquationTerm:
    """It is stored as JSON, so a new field needs a default."""

    outcome: str | None
    feature: str
    coefficient: float
    level: str | None = None
    knot: float | None = None
    fill: float | None = None  # what the term is where the feature is blank
    rows: int | None = None  # the training rows that hold the feature


def printed_terms(file: ModelFile, training: Features, every: Features) -> list[EquationTerm]:
    """They predict every row as the file does. There are none where no short equation gives the risks."""
    if len(file.causes) > 1:
        return []
    file = _fewest_digits(_at_its_horizon(file), every)
    held = dict(
        zip(training.names, np.count_nonzero(~np.isnan(training.values), axis=0).tolist(), strict=True)
    )
    terms, outcomes = [], list[str | None](map(str, file.classes[1:] or file.causes))
    for outcome, equation in zip(outcomes or [None], file.equations, strict=True):
        if equation.baseline_survival:
            terms.append(EquationTerm(outcome, BASELINE, equation.baseline_survival))
        terms.append(EquationTerm(outcome, INTERCEPT, equation.intercept))
        for name, term in equation.terms.items():
            fill, rows = file.fill[name], held[name]
            if isinstance(term, dict):
                terms += [
                    EquationTerm(outcome, name, own, level, fill=float(level == fill), rows=rows)
                    for level, own in term.items()
                ]
                continue
            terms.append(EquationTerm(outcome, name, term, fill=float(fill), rows=rows))
            if spline := equation.splines.get(name):
                cubes = zip(spline.knots, spline.coefficients, strict=True)
                terms += [EquationTerm(outcome, name, own, knot=knot, rows=rows) for knot, own in cubes]
    return terms


def _at_its_horizon(file: ModelFile) -> ModelFile:
    if not (baseline := (equation := file.equations[0]).baseline):
        return file
    hazard = np.append(0, baseline.hazard)[np.searchsorted(baseline.times, file.horizon or 0, "right")]
    if not hazard:
        raise ValueError("no event comes before the horizon")
    usual = float(np.clip(hazard, 1e-3, 10))  # any other would print as 1 or 0
    intercept = equation.intercept + float(np.log(hazard / usual))
    update = {"baseline": None, "baseline_survival": float(np.exp(-usual)), "intercept": intercept}
    return file.model_copy(update={"equations": [equation.model_copy(update=update)]})


def _fewest_digits(file: ModelFile, rows: Features) -> ModelFile:
    def predicted(own: ModelFile) -> np.ndarray:
        prediction = SavedModel(own, task_in(own)).predict(rows)
        return prediction.point if prediction.by_class is None else prediction.by_class

    exact, keys = predicted(file), file.model_dump()
    tolerance = _TOLERANCE * (min(exact.std(), 1) if file.family == "regression" else 1)
    for digits in range(4, 16):
        short = ModelFile.model_validate(
            keys | {key: _rounded(keys[key], digits) for key in ("equations", "fill")}
        )
        if np.abs(predicted(short) - exact).max() <= tolerance:
            return short
    return file


def _rounded(thing: T, digits: int) -> T:
    if isinstance(thing, dict):
        return type(thing)({key: _rounded(own, digits) for key, own in thing.items()})
    if isinstance(thing, list):
        return type(thing)(_rounded(own, digits) for own in thing)
    return type(thing)(f"{thing:.{digits}g}") if isinstance(thing, float) else thing
