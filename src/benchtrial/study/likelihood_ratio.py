"""Where one regression has another's features and more, their likelihoods are compared."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, fields, replace
from itertools import permutations

import numpy as np
import pandas as pd

from ..learners.builtin.coefficients import MOST_COEFFICIENTS, SEPARATED, count_coefficients
from ..learners.encoding import MOST_DESIGN_CELLS
from ..learners.learner import Learner
from ..learners.one_class import has_one_class
from ..learners.selection import narrowed
from ..tables import table
from ..tasks.sample import Sample
from ..verdict import Pair
from .coefficients import has_equation


@dataclass(frozen=True)
class LikelihoodRatio:
    """It is stored as JSON, so a new field needs a default."""

    learner: str
    baseline: str
    rows: int
    chi_squared: float | None = None
    degrees: int | None = None
    p_value: float | None = None
    note: str | None = None  # why there is no test


def likelihood_ratios(
    learners: Mapping[str, Learner], pairs: list[Pair], sample: Sample, tied: bool
) -> list[LikelihoodRatio]:
    """`tied` says whether several rows are of one subject."""
    return [
        _tested(LikelihoodRatio(large, small, len(sample.target)), learners, sample, tied)
        for pair in pairs
        for large, small in permutations(pair)
        if set(pair) <= set(learners) and _extends(learners[large], learners[small], sample)
    ]


def _extends(large: Learner, small: Learner, sample: Sample) -> bool:
    if not has_equation(large) or large.method != small.method:
        return False
    more, fewer = (set(narrowed(sample, one.identity.features).features.names) for one in (large, small))
    return more > fewer and large.parameters == small.parameters and not (large.search or small.search)


def _tested(
    test: LikelihoodRatio, learners: Mapping[str, Learner], sample: Sample, tied: bool
) -> LikelihoodRatio:
    from scipy.special import chdtrc, fdtrc

    if tied:
        return replace(test, note="it needs independent rows, and some belong together")
    large, small = (_likelihood(learners[name], sample) for name in (test.learner, test.baseline))
    if not (large and small):
        return replace(test, note="a model has too many terms, or its fit did not converge")
    statistic, degrees, left = max(2 * (large[0] - small[0]), 0.0), large[1] - small[1], test.rows - large[1]
    if degrees <= 0:
        return replace(test, note="the added features are combinations of the others")
    if sample.task.family == "regression":  # where the statistic's exact distribution is known
        p_value = fdtrc(degrees, left, np.expm1(statistic / test.rows) * left / degrees)
    else:
        p_value = chdtrc(degrees, statistic)
    return replace(test, chi_squared=statistic, degrees=degrees, p_value=float(p_value))


def _likelihood(learner: Learner, sample: Sample) -> tuple[float, int] | None:
    """Give its logarithm, and the number of coefficients that were estimated."""
    from ..learners.builtin.cox_model import CoxModel
    from ..learners.builtin.linear_model import LinearModel
    from ..learners.builtin.spline_model import SplineModel

    sample = narrowed(sample, learner.identity.features)
    rows, count = len(sample.target), count_coefficients(sample)
    if count >= min(MOST_COEFFICIENTS, rows) or rows * count > MOST_DESIGN_CELLS or has_one_class(sample):
        return None
    try:
        model = learner.method.fit(sample, learner.parameters, 0)
    except (ValueError, MemoryError):  # its jobs will fail too, and give the cause
        return None
    if model.remarks not in ([], [SEPARATED]):
        return None
    features = sample.features
    if isinstance(model, SplineModel):
        features = model.terms.of(features)
        model = model.regression
    if isinstance(model, CoxModel):
        return model.log_likelihood, model.free_coefficients
    assert isinstance(model, LinearModel)
    prediction, terms = model.predict(features), int(model.kept.sum())
    if prediction.by_class is not None:
        found = np.log(prediction.by_class[np.arange(rows), sample.target]).sum()
        return float(found), terms * (len(model.commonest_first) - 1)
    squares = ((sample.target - prediction.point) ** 2).sum()
    return (float(-rows / 2 * np.log(squares)), terms) if squares > 0 and terms < rows else None


def likelihood_ratio_table(tests: list[LikelihoodRatio]) -> pd.DataFrame:
    found = table(" ".join(key.name for key in fields(LikelihoodRatio)), map(astuple, tests))
    return found.astype(dict.fromkeys(["chi_squared", "degrees", "p_value"], float))
