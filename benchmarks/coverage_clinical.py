"""How often the 95% intervals of calibration, net benefit and censored decisions hold the truth.

    python benchmarks/coverage_clinical.py [SIMULATIONS [WORD]]

A table has 400 rows. A second table tests two fixed models. In five folds with two repeats, two regressions are
fitted, and the truth is what those of all rows achieve on new ones; that takes a quarter of the simulations. The truth
is never censored. WORD chooses the settings whose name has it.
"""

import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from benchtrial.analysis.one_table.calibration import Smoothed
from benchtrial.analysis.one_table.decisions import difference_at, estimates_at
from benchtrial.analysis.one_table.pooled import Forecast, Forecasts
from benchtrial.stats.on_rows.decision import risk_of
from benchtrial.stats.on_rows.observed import Censored, Events, Observed
from benchtrial.stats.on_rows.pooled import wilson_interval

ROWS, ALPHA, SLOPES = 400, 0.05, np.array([0.8, 0.5, 0.3, 0, 0])


@dataclass(frozen=True)
class Setting:
    outcome: str  # "classes", "number" or "censored"
    folds: bool = False
    risk: float = 0.3  # of a middling row, and the threshold
    censoring: float = 0  # its hazard; the horizon is 1
    competing: float = 0
    group_size: int = 1
    calibrated: bool = False


SETTINGS = {
    "classes, calibrated": Setting("classes", calibrated=True),
    "classes, rare": Setting("classes", risk=0.05),
    "classes, groups": Setting("classes", group_size=5),
    "number": Setting("number"),
    "censored, light": Setting("censored", censoring=0.28),
    "censored, heavy": Setting("censored", censoring=2.5),
    "censored, competing": Setting("censored", censoring=1, competing=0.4),
    "folds, classes": Setting("classes", folds=True),
    "folds, number": Setting("number", folds=True),
    "folds, censored": Setting("censored", folds=True, censoring=1),
}


def draw(
    own: Setting, rows: int, random: np.random.Generator, new: bool = False
) -> tuple[np.ndarray, Observed]:
    """A group shares half of each feature's variance, and of its luck."""
    from scipy.special import ndtr

    groups = np.arange(rows) // (1 if new else own.group_size)
    values = (random.normal(size=(rows, 6))[groups] + random.normal(size=(rows, 6))) / np.sqrt(2)
    features, luck, signal = values[:, 1:], values[:, 0], values[:, 1:] @ SLOPES
    groups = groups if own.group_size > 1 and not new else None
    if own.outcome == "number":
        return features, Observed(10 + signal + luck * np.exp(signal / 4), None, groups)
    time = np.log1p(-ndtr(luck)) / np.log1p(-expit(logit(own.risk) + signal))
    other, lost = random.exponential(size=(2, rows)) / np.maximum([[own.competing], [own.censoring]], 1e-9)
    if new or own.outcome == "classes":
        return features, Events((time <= np.minimum(other, 1)) * 1, None, groups)
    ends = np.array([lost, time, other])
    return features, Censored(np.column_stack([ends.min(axis=0), ends.argmin(axis=0)]), None, groups, 1.0)


def fixed_models(own: Setting, features: np.ndarray) -> list[np.ndarray]:
    scores = [features @ SLOPES if own.calibrated else 0.2 + 1.25 * features @ SLOPES, 0.8 * features[:, 0]]
    return [10 + one if own.outcome == "number" else expit(logit(own.risk) + one) for one in scores]


def fitted_models(features: np.ndarray, observed: Observed, new: np.ndarray) -> list[np.ndarray]:
    """The second lacks one feature that matters."""
    found = []
    for kept in (slice(None), [0, 2, 3, 4]):
        design, to_predict = (np.column_stack([np.ones(len(own)), own[:, kept]]) for own in (features, new))
        link, slopes = expit if observed.is_risk else np.positive, np.zeros(design.shape[1])
        for _ in range(6):
            fitted = link(design @ slopes)
            weights = observed.counted * (fitted * (1 - fitted) if observed.is_risk else 1)
            gradient = (observed.counted * (observed.values - fitted)) @ design
            slopes += np.linalg.solve(design.T * weights @ design, gradient)
        found.append(link(to_predict @ slopes))
    return found


def out_of_fold(features: np.ndarray, observed: Observed, random: np.random.Generator) -> np.ndarray:
    found, fold = np.empty((2, ROWS)), random.permutation(ROWS) % 5
    for held in (fold == number for number in range(5)):
        found[:, held] = fitted_models(features[~held], observed.take(~held), features[held])
    return found


def intervals(own: Setting, observed: Observed, repeats: list, cross_validated: bool = False) -> pd.DataFrame:
    model, baseline = (
        Forecasts(each := [Forecast(observed, one[k]) for one in repeats], each[0], cross_validated)
        for k in (0, 1)
    )
    smooth, places = Smoothed(model), np.array([-1, 0, 1])
    points = expit(logit(own.risk) + places) if observed.is_risk else 10.0 + places
    found = dict(
        zip(["slope", "intercept", "observed/expected", "mean gap"], smooth.summary(ALPHA), strict=True)
    )
    if smooth.curves:
        found |= zip(["band, low", "band, middle", "band, high"], smooth.band(points, ALPHA), strict=True)
    if observed.is_risk:
        names = ["sensitivity", "specificity", "ppv", "npv", "net benefit", "over all"]
        found |= zip(names, estimates_at(model, own.risk, ALPHA), strict=True)
        found["difference"] = difference_at(model, baseline, own.risk, ALPHA)
    if own.outcome == "censored":
        highest = repeats[0][0] > np.quantile(repeats[0][0], 2 / 3)
        found["Kaplan-Meier"] = wilson_interval([risk_of(observed.take(highest))], ALPHA)
    return pd.DataFrame(list(found.values()), list(found))


def coverage(own: Setting, simulations: int) -> pd.Series:
    """It is the share of those intervals that were given."""
    random, covered = np.random.default_rng(2029), []
    new_features, new = draw(own, 20_000 if own.folds else 500_000, random, new=True)
    truth = intervals(own, new, [fixed_models(own, new_features)])["estimate"]
    for _ in range(simulations // 4 if own.folds else simulations):
        features, observed = draw(own, ROWS, random)
        if own.folds:
            truth = intervals(own, new, [fitted_models(features, observed, new_features)])["estimate"]
            repeats = [out_of_fold(features, observed, random) for _ in range(2)]
        else:
            repeats = [fixed_models(own, features)]
        found = intervals(own, observed, repeats, own.folds).reindex(truth.index)
        low, high = found[["low", "high"]].to_numpy().T
        covered.append(
            np.where(np.isnan(low), np.nan, (low <= truth.to_numpy()) & (truth.to_numpy() <= high))
        )
    shares = pd.Series(np.nanmean(covered, axis=0), truth.index)
    shares["(not given)"], shares["(events)"] = (
        np.isnan(covered).mean(),
        new.mean() if new.is_risk else np.nan,
    )
    shares["(censored)"] = np.mean(draw(own, 100_000, random)[1].counted == 0)
    return 100 * shares


if __name__ == "__main__":
    count, word = int(sys.argv[1]) if len(sys.argv) > 1 else 2000, "".join(sys.argv[2:])
    table = pd.concat({name: coverage(own, count) for name, own in SETTINGS.items() if word in name}, axis=1)
    print(table.round(1).to_string())
