"""Logistic and linear regression, unpenalised, with treatment coding."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...stats.newton import (
    fit_logistic,
    fit_logistic_with_huge_rows,
    independent_columns,
    many_columns,
    shortened,
    softmax,
)
from ...tasks import Prediction
from ...tasks.sample import Features, Sample
from ..encoding import Encoding, check_design_size
from ..model import Change, Model

_LEAST_PROBABILITY = np.finfo(float).eps  # as in R, so that extreme scores tie at both ends alike
_LARGEST_TERM = 1e6  # taking a larger one out of a sum would take the digits of the others with it
_NEAR_TIE = 1e-7


@dataclass(frozen=True)
class LogisticParameters:
    max_iter: int = 50

    def __post_init__(self) -> None:
        if not isinstance(self.max_iter, int | np.integer) or self.max_iter < 1:
            raise ValueError(f"max_iter must be a whole number of at least 1, not {self.max_iter!r}")


@dataclass(frozen=True)
class LinearParameters:
    pass


class LinearModel(Model):
    """A column that is constant, or a combination of earlier ones, is set aside and has coefficient 0."""

    def __init__(self, sample: Sample, parameters: LogisticParameters | LinearParameters) -> None:
        super().__init__(sample)
        self._encoding = Encoding(sample.features)
        columns = self._encoding.indicators(sample.features.values, drop_first=True)
        check_design_size(*columns.shape)
        logistic = isinstance(parameters, LogisticParameters)
        # These columns hold a huge value, such as a code for a missing one.
        spikes = self._starts[self._encoding.spiked(sample.features.values)] if logistic else np.empty(0, int)
        rows, width = columns.shape
        self._centre = np.zeros(width)
        self.kept = np.zeros(width + 1, bool)  # of the intercept and each column
        # Once as many columns are kept as there are rows, all later ones are combinations of them.
        for used in sorted({width if len(spikes) else min(many_columns(rows), width), width}):
            design, self._centre[:used], scale = _standardised(columns[:, :used], spikes)
            self.kept[: used + 1] = kept = independent_columns(
                shortened(design, 1) if len(spikes) else design
            )
            if kept.sum() == rows:
                break
        if not kept.all():
            design = design[:, kept]

        if isinstance(parameters, LogisticParameters):
            fit = fit_logistic_with_huge_rows if len(spikes) else fit_logistic
            self.fit = fit(design, self._target(sample), len(self.commonest_first), parameters.max_iter)
            found = self.fit.coefficients
            self.remarks = [] if self.fit.ending == "converged" else [self.fit.ending]
        else:
            found = np.linalg.lstsq(design, sample.target[:, None], rcond=None)[0]
        self._at_centre, self.slopes = found[0], np.zeros((width, found.shape[1]))
        self.slopes[self.kept[1:]] = found[1:] / scale[kept[1:], None]

    @property
    def encoding(self) -> Encoding:
        return self._encoding

    @property
    def estimates(self) -> np.ndarray:
        """It has a row for the intercept and for each column, and sets each later class against the first."""
        found = np.vstack([self._at_centre - self._centre @ self.slopes, self.slopes])
        if not self.classifies:
            return found
        by_class = found[:, np.argsort(self.commonest_first)]
        return by_class[:, 1:] - by_class[:, :1]

    def predict(self, features: Features) -> Prediction:
        scores = self._scores(features.values)
        return (
            self._from_shares(_probabilities(scores).T) if self.classifies else Prediction("value", scores[0])
        )

    def individual_curves(
        self, features: Features, grids: Mapping[int, np.ndarray], label: int
    ) -> Iterator[np.ndarray]:
        """The model is additive, so moving one feature changes only its own term of a row's score."""
        own = np.ascontiguousarray(self._scores(features.values))
        for feature, grid in grids.items():
            terms, moved = self._terms(feature, features.values[:, feature]), self._terms(feature, grid)
            if np.abs(terms).max() > _LARGEST_TERM:
                yield from super().individual_curves(features, {feature: grid}, label)
                continue
            scores = (own - terms)[:, None, :] + moved[:, :, None]
            yield (
                _probabilities(scores)[self.commonest_first == label].sum(axis=0)
                if self.classifies
                else scores[0]
            )

    def points_with(self, features: Features, changes: Iterable[Change]) -> Iterator[Prediction]:
        """Where rounding might decide a class, the scores are summed anew."""
        own = np.ascontiguousarray(self._scores(features.values))
        for feature, column in changes:
            terms, changed = self._terms(feature, features.values[:, feature]), self._terms(feature, column)
            scores = own - terms + changed
            leading = scores >= scores.max(axis=0) - _NEAR_TIE
            if np.abs(terms).max() > _LARGEST_TERM or np.count_nonzero(leading) != len(features):
                yield from super().points_with(features, [(feature, column)])
            elif self.n_classes:
                yield Prediction("label", self.commonest_first @ leading)
            else:
                yield Prediction("value", scores[0])

    def _terms(self, feature: int, column: np.ndarray) -> np.ndarray:
        """It gives classes by rows: what these values of one feature add to the scores."""
        coded = self._encoding.column_codes(feature, column)
        if feature in self._encoding.seen:
            return self._level_terms(feature).T.take(coded, axis=1)
        start = self._starts[feature]
        return self.slopes[start, :, None] * (coded - self._centre[start])

    def _level_terms(self, feature: int) -> np.ndarray:
        """It gives levels by classes: the reference first, and unseen levels last."""
        own = slice(*self._starts[feature : feature + 2])
        by_level = np.zeros((own.stop - own.start + 2, self.slopes.shape[1]))
        by_level[1:-1] = self.slopes[own]
        return by_level - self._centre[own] @ self.slopes[own]

    def _scores(self, values: np.ndarray) -> np.ndarray:
        """It gives classes by rows. A level's coefficient is looked up, which costs less than its indicators would."""
        coded, numeric = self._encoding.codes(values), self._encoding.numeric
        starts = self._starts[numeric]
        scores = self._at_centre + (coded[:, numeric] - self._centre[starts]) @ self.slopes[starts]
        for j in self._encoding.seen:
            scores += self._level_terms(j)[coded[:, j].astype(np.int64)]
        return scores.T

    @cached_property
    def _starts(self) -> np.ndarray:
        """It gives each feature's first column, and the end of the last."""
        return np.append(0, self._encoding.widths(drop_first=True).cumsum())


def _standardised(columns: np.ndarray, spikes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """It gives the design, with its intercept; and each column's centre and scale."""
    design = np.empty((len(columns), columns.shape[1] + 1), order="F")
    design[:, 0], design[:, 1:] = 1, columns
    standard = design[:, 1:]
    lowest, highest, centre = columns.min(axis=0), columns.max(axis=0), standard.mean(axis=0)
    centre[spikes] = np.median(standard[:, spikes], axis=0) if len(spikes) else 0
    standard -= centre
    scale = np.where(lowest == highest, np.inf, np.maximum(highest - centre, centre - lowest))
    for j in spikes:  # by its mean and its range, all other rows would look alike
        scale[j] = np.median(np.abs(standard[standard[:, j] != 0, j]))
    standard /= scale
    return design, centre, scale


def _probabilities(scores: np.ndarray) -> np.ndarray:
    return np.clip(softmax(scores), _LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
