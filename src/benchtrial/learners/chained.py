"""Chained imputation for predictions: each feature is guessed from the others, as the training rows relate them.

The target is not used, since a new row has none.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..stats.imputation import closest_columns, ridge_slopes, standardised
from ..tasks import Prediction
from ..tasks.sample import Features, Sample
from .encoding import Encoding
from .model import Model
from .model_file.columns import imputed
from .model_file.parts import Guess, Imputation, SavedEquation

VERSION = 1  # raise it when the same rows are imputed otherwise
_ROUNDS = 5
_RIDGE = 5  # in rows; it steadies a feature that few rows hold
_TAIL = 0.01


class Chain:
    def __init__(self, training: Features) -> None:
        self.encoding = Encoding(training)
        self.imputation = Imputation(rounds=_ROUNDS, guesses=_guesses(training, self.encoding))

    def completed(self, features: Features) -> Features:
        blank, encoding = np.isnan(features.values), self.encoding
        if not blank.any():
            return features
        columns = dict(
            zip(features.names, np.where(blank, np.nan, encoding.codes(features.values)).T, strict=True)
        )
        found = imputed(columns, encoding.levels(features), encoding.fills(features), self.imputation)
        values = features.values.copy()
        for j in np.flatnonzero(blank.any(axis=0)).tolist():
            own = found[features.names[j]][blank[:, j]]
            values[blank[:, j], j] = encoding.seen[j][own.astype(int)] if j in encoding.seen else own
        return features.with_values(values)


class ChainedModel(Model):
    """It completes the rows, and passes them on to a model that was fitted to the completed training rows."""

    def __init__(self, sample: Sample, fit: Callable[[Sample], Model]) -> None:
        super().__init__(sample)
        self.chain = Chain(sample.features)
        self.model = fit(replace(sample, features=self.chain.completed(sample.features)))
        self.remarks, self.chosen = self.model.remarks, self.model.chosen

    def predict(self, features: Features) -> Prediction:
        return self.model.predict(self.chain.completed(features))


def completed_alike(train: Sample, test: Sample) -> tuple[Sample, Sample]:
    if not any(np.isnan(rows.features.values).any() for rows in (train, test)):
        return train, test
    chain = Chain(train.features)
    return replace(train, features=chain.completed(train.features)), replace(
        test, features=chain.completed(test.features)
    )


def _guesses(features: Features, encoding: Encoding) -> list[Guess]:
    """Every feature gets one, as a new row may lack what no training row did."""
    blank, blocks, levels = np.isnan(features.values), encoding.blocks(), encoding.levels(features)
    design = encoding.indicators(features.values, drop_first=False)
    standard, centre, scale = standardised(design)
    known = np.flatnonzero(~blank.all(axis=0)).tolist()
    used = {j: closest_columns(standard, blocks, blocks[j]) for j in known}
    within = {
        j: np.nanquantile(features.values[:, j], [_TAIL, 1 - _TAIL]) for j in known if j not in encoding.seen
    }

    def regression(j: int) -> tuple[np.ndarray, np.ndarray]:
        others, own = standard[:, used[j]][~blank[:, j]], design[~blank[:, j], blocks[j]]
        slopes = ridge_slopes(others, own, _RIDGE)
        return own.mean(axis=0) - others.mean(axis=0) @ slopes, slopes

    for j in [j for j in known if blank[:, j].any()] * _ROUNDS:
        intercepts, slopes = regression(j)
        scores = intercepts + standard[blank[:, j]][:, used[j]] @ slopes
        chosen = np.arange(scores.shape[1]) == scores.argmax(axis=1, keepdims=True)
        guessed = np.clip(scores, *within[j]) if j in within else chosen
        standard[blank[:, j], blocks[j]] = (guessed - centre[blocks[j]]) / scale[blocks[j]]

    guesses, feature_of = [], np.repeat(features.names, encoding.widths(drop_first=False))
    for j in known:
        intercepts, slopes = regression(j)
        slopes = slopes / scale[used[j], None]
        others = {name: levels[name] for name in feature_of[used[j]].tolist()}
        equations = [
            SavedEquation.of(intercept - centre[used[j]] @ own, own, others)
            for intercept, own in zip(intercepts, slopes.T, strict=True)
        ]
        name, bounds = features.names[j], within[j].tolist() if j in within else None
        guesses.append(
            Guess(feature=name, equations=equations, levels=list(levels[name] or ()), within=bounds)
        )
    return guesses
