"""How often the 95% intervals of decisions, calibration_lines and by_subgroup hold the truth.

    python benchmarks/coverage_pooled.py [SIMULATIONS]

Each table has 300 rows, alone or in 60 groups of five, and gets five folds and three repeats. The truth is what the
model fitted to all 300 rows achieves on 20,000 new ones.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchtrial.analysis.one_table.by_subgroup import pooled_score
from benchtrial.analysis.one_table.calibration import Smoothed
from benchtrial.analysis.one_table.decisions import estimates_at
from benchtrial.analysis.one_table.pooled import Forecast, Forecasts, Pooled, repeats_of
from benchtrial.learners.learner import Learner
from benchtrial.measures import MEASURES
from benchtrial.protocol.sections import LearnerKeys
from benchtrial.resampling.base import Tested
from benchtrial.resampling.ways.folds import Folds
from benchtrial.stats.on_rows.calibration import line_of
from benchtrial.stats.on_rows.decision import Decision
from benchtrial.stats.on_rows.observed import Events
from benchtrial.stats.on_rows.pooled import Bounded
from benchtrial.study.planning.named_learners import find_method, make_learner
from benchtrial.tasks import classes_task
from benchtrial.tasks.sample import Features, Sample

ROWS, NEW_ROWS, THRESHOLD, ALPHA = 300, 20_000, 0.3, 0.05
SLOPES = np.array([1, 0.7, 0.5, 0, 0])
LEARNERS = {
    "logistic": LearnerKeys(method="logistic"),
    "forest of 50": LearnerKeys(method="forest", params={"n_estimators": 50}),
}
QUANTITIES = ["sensitivity", "specificity", "ppv", "npv", "slope", "intercept", "auc", "brier", "accuracy"]


def draw(rows: int, group_size: int, random: np.random.Generator) -> Sample:
    """A group shares half of each feature's variance, and a shift in its log odds."""
    groups = np.arange(rows) // group_size
    shared = random.normal(size=(groups[-1] + 1, len(SLOPES) + 1))[groups]
    values = (shared[:, 1:] + random.normal(size=(rows, len(SLOPES)))) / np.sqrt(2)
    events = values @ SLOPES + 1.5 * shared[:, 0] + random.logistic(size=rows) > 1.2
    features = Features(values, tuple("abcde"), (None,) * len(SLOPES))
    return Sample(features, events.astype(int), classes_task([0, 1]), groups if group_size > 1 else None)


def cross_validated(learner: Learner, sample: Sample, seed: int) -> list[Pooled]:
    folds = []
    for split, train, test in Folds(5, 3).split(sample, "table", seed):
        held = sample.take(test)
        (prediction,) = learner.fit_and_predict(sample.take(train), held, seed).predictions
        folds.append(Tested(split, np.flatnonzero(test), held.target, prediction, held.groups))
    return repeats_of(folds)


def forecast(rows: Pooled) -> Forecast:
    return Forecast(Events(rows.truth, None, rows.groups), rows.prediction.as_output("probability")[:, 1])


def intervals(repeats: list[Pooled], subgroup: np.ndarray) -> Iterator[Bounded]:
    own = Forecasts(each := list(map(forecast, repeats)), each[0], cross_validated=True)
    yield from list(estimates_at(own, THRESHOLD, ALPHA))[:4]
    yield from Smoothed(own).summary(ALPHA)[:2]
    for name in QUANTITIES[-3:]:
        yield pooled_score(MEASURES[name], [repeat.take(subgroup) for repeat in repeats], ALPHA)


def truths(new: Pooled, subgroup: np.ndarray) -> Iterator[float]:
    yield from (share.estimate for share in Decision(*forecast(new), THRESHOLD).shares())
    yield from (part.estimate for part in line_of(*forecast(new)))
    own = new.take(subgroup)
    yield from (MEASURES[name].score(own.truth, own.prediction) for name in QUANTITIES[-3:])


def in_subgroup(sample: Sample) -> np.ndarray:
    return sample.features.values[:, -1] > 0.43  # a third


def main(simulations: int) -> None:
    covered = defaultdict(list)
    for name, keys in LEARNERS.items():
        learner = make_learner(name, keys, find_method(name, keys, Path.cwd()))
        for group_size in (1, 5):
            new = draw(NEW_ROWS, 1, np.random.default_rng(0))
            for seed in range(1, simulations + 1):
                sample = draw(ROWS, group_size, np.random.default_rng(seed))
                said = learner.fit(sample, seed).predict(new.features)
                true = truths(Pooled(np.arange(NEW_ROWS), new.target, said, None, None), in_subgroup(new))
                found = intervals(cross_validated(learner, sample, seed), in_subgroup(sample))
                covered[name, "groups" if group_size > 1 else "rows"].append(
                    [own.low <= truth <= own.high for own, truth in zip(found, true, strict=True)]
                )
    print(pd.DataFrame({case: np.mean(own, axis=0) for case, own in covered.items()}, QUANTITIES).round(3))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
