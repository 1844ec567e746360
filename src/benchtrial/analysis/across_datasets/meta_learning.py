"""A regression forest predicts the difference from the meta-features."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...learners.inspection.dependence import partial_dependence
from ...learners.methods import BUILT_IN
from ...stats.folds import deal_folds
from ...stats.paired import has_variance
from ...stats.seeds import derive_seed
from ...tables import table
from ...tasks import Quantity
from ...tasks.sample import Features, Sample
from ...verdict import Pair
from ..evidence import MOST_PAIRS_EXPLORED, Evidence
from .meta_features import leading

FEWEST_TO_LEARN_FROM = 20
_FOLDS, _REPEATS, _GRID_POINTS = 5, 4, 10
_AS_LOGARITHMS = ("n", "p", "p_over_n")


def _samples(evidence: Evidence) -> Iterator[tuple[Pair, Sample, list[bool]]]:
    """Each sample says which of its predictors are logarithms."""
    known = leading(evidence)
    if not (known and evidence.primary.averages):
        return
    logged = [name in _AS_LOGARITHMS and np.nanmin(values) > 0 for name, values in known.items()]
    values = np.column_stack(
        [np.log(own) if log else own for own, log in zip(known.values(), logged, strict=True)]
    )
    for pair in evidence.headline[:MOST_PAIRS_EXPLORED]:
        gaps = evidence.gaps(pair, evidence.primary)
        usable = np.isfinite(gaps) & np.isfinite(values).all(axis=1)
        if usable.sum() >= FEWEST_TO_LEARN_FROM and has_variance(gaps[usable]):
            features = Features(values[usable], tuple(known), (None,) * len(known))
            yield pair, Sample(features, gaps[usable], Quantity()), logged


def meta_learning(evidence: Evidence) -> pd.DataFrame:
    rows = []
    for pair, sample, _ in _samples(evidence):
        errors = []
        for repeat in range(_REPEATS):
            seed = derive_seed(evidence.seed, "meta-learning", repeat)
            fold_of = deal_folds(sample.strata, None, seed, _FOLDS)
            for fold in range(_FOLDS):
                train, test = sample.take(fold_of != fold), sample.take(fold_of == fold)
                predicted = BUILT_IN["forest"].fit(train, {}, seed + fold).predict(test.features).point
                errors.append(
                    [np.mean((test.target - guess) ** 2) for guess in (predicted, train.target.mean())]
                )
        rows.append((*pair, evidence.primary.name, len(sample.target), *np.mean(errors, axis=0)))
    return table("learner baseline measure datasets mse mse_of_mean", rows)


def meta_dependence(evidence: Evidence) -> pd.DataFrame:
    rows = []
    for pair, sample, logged in _samples(evidence):
        model = BUILT_IN["forest"].fit(sample, {}, derive_seed(evidence.seed, "meta-learning"))
        features = sample.features
        curves = partial_dependence(model, features, features, range(len(features.names)), _GRID_POINTS, 0)
        for j, (name, curve) in enumerate(zip(features.names, curves, strict=True)):
            points = zip(
                np.exp(curve.grid) if logged[j] else curve.grid, curve.mean, *curve.quartiles, strict=True
            )
            rows += [(name, *pair, evidence.primary.name, *point) for point in points]
    return table(
        "meta_feature learner baseline measure value prediction lower_quartile median upper_quartile", rows
    )
