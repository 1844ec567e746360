"""How often a verdict on a time to an event is false, in folds and on a second table, by simulation.

    python benchmarks/error_rates_survival.py [--studies N] [--design folds|second|dependent]

Hazards are constant, and rise with two features that are equally good. Censoring is uniform over a span that gives
the wanted share. The horizon is the one that would be assumed. Each learner is an exponential regression.

In folds, each learner sees one feature, so neither is better. On a second table the two fitted models do differ: the
truth is their difference on 200,000 more rows, and a verdict is false where the interval excludes that. `dependent`
is a second table whose censoring hastens with a feature, against the assumption; its truth has no censoring.
"""

import argparse
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd
from common import markdown
from scipy.optimize import brentq

from benchtrial.measures import MEASURES
from benchtrial.measures.influence import row_values
from benchtrial.protocol.analysis import Analysis
from benchtrial.resampling.base import Scored, Tested
from benchtrial.resampling.one_test_set import OneTestSet
from benchtrial.resampling.ways.folds import Folds
from benchtrial.stats.folds import deal_folds
from benchtrial.stats.paired import corrected_t_test
from benchtrial.tasks import Survival

NAMES = ("c_index", "uno_c", "auc", "brier", "integrated_brier")
CENSORED, SLOPE, POPULATION, STUDIES_PER_FIT = (0.2, 0.8), 0.6, 200_000, 1000
SLOW = ("uno_c", "integrated_brier")  # in folds they are tested in every fourth study
ALPHA, FOLDS, REPEATS = 0.05, 5, 10


@dataclass(frozen=True)
class Source:
    span: float
    competing: bool = False
    dependent: bool = False

    def draw(self, random, rows):
        values = random.normal(size=(rows, 2))
        ends = [
            self.span * random.random(rows) * np.exp(-SLOPE * self.dependent * values[:, 0]),
            random.exponential(size=rows) * np.exp(-SLOPE * values.sum(axis=1)),
            random.exponential(2 if self.competing else 1e12, rows),
        ]
        return values, np.column_stack([np.min(ends, axis=0), np.argmin(ends, axis=0)])


def source_with(censored, **how):
    def excess(span):
        return np.mean(Source(span, **how).draw(np.random.default_rng(0), 50_000)[1][:, 1] == 0) - censored

    return Source(brentq(excess, 0.01, 100, xtol=1e-3), **how)


def fitted(values, target, training):
    """Gives the coefficients for each line of `training`, which marks rows."""
    design = np.column_stack([np.ones(len(values)), values])
    time, events = target[:, 0], (target[:, 1] == 1).astype(float)
    slopes = np.zeros((len(training), design.shape[1]))
    slopes[:, 0] = np.log(training @ events / (training @ time))
    for _ in range(6):
        expected = training * time * np.exp(slopes @ design.T)
        information = (expected[:, None] * design.T) @ design
        slopes += np.linalg.solve(information, ((training * events - expected) @ design)[..., None])[..., 0]
    return slopes


def predicted(task, values, slopes):
    score = slopes[0] + values @ slopes[1:]
    return task.predicted(score, -np.expm1(-np.outer(np.exp(score), task.times)))


def excludes(estimate, truth):
    return not isinstance(estimate, str) and not estimate.low <= truth <= estimate.high


def in_folds(random, source, rows, studies):
    way = Folds(FOLDS, REPEATS)
    for study in range(studies):
        values, target = source.draw(random, rows)
        task, seeds = Survival.of(target), random.integers(2**31, size=REPEATS)
        dealt = np.array([deal_folds(task.strata(target), None, int(seed), FOLDS) for seed in seeds])
        tests = np.array([dealt[repeat] == fold for repeat, fold in way.ids()])
        both = [
            [
                Tested(
                    split,
                    np.flatnonzero(test),
                    target[test],
                    predicted(task, own[test], slopes).learnt_from(target, (~test).nonzero),
                )
                for split, test, slopes in zip(way.ids(), tests, fitted(own, target, ~tests), strict=True)
            ]
            for own in (values[:, :1], values[:, 1:])
        ]
        yield [
            np.nan if name in SLOW and study % 4 else false_in_folds(way, MEASURES[name], both)
            for name in NAMES
        ]


def false_in_folds(way, measure, both):
    ratio = way.nominal_ratio()
    scores = np.array([[measure.score(fit.truth, fit.prediction) for fit in fits] for fits in both])
    gaps = scores[0] - scores[1]
    if not excludes(corrected_t_test(gaps[~np.isnan(gaps)], ratio, ALPHA), 0):
        return False  # the test needs this one to agree, and the rest of it takes longer
    pair = (Scored(measure, own, ratio, fits.copy) for own, fits in zip(scores, both, strict=True))
    return excludes(way.test(*pair, Analysis()), 0)


def on_second_table(random, source, rows, studies):
    """By turns, the models have a feature each, or one has both."""
    for start in range(0, studies, STUDIES_PER_FIT):
        values, target = source.draw(random, 300)
        task, seen = Survival.of(target), [[0], [0, 1] if start // STUDIES_PER_FIT % 2 else [1]]
        models = [(own, fitted(values[:, own], target, np.ones((1, 300), bool))[0]) for own in seen]

        def tested(values, truth, task=task, models=models):
            each = (predicted(task, values[:, own], slopes).learnt_from(truth) for own, slopes in models)
            return [Tested((0, 0), np.arange(len(truth)), truth, one) for one in each]

        everyone = tested(
            *(replace(source, span=1e9) if source.dependent else source).draw(random, POPULATION)
        )
        truths = {
            name: np.subtract(*(MEASURES[name].score(fit.truth, fit.prediction) for fit in everyone))
            for name in NAMES
            if not source.dependent or name in ("auc", "brier")  # the others' values depend on the censoring
        }
        for _ in range(min(STUDIES_PER_FIT, studies - start)):
            fits = tested(*source.draw(random, rows))
            yield [
                false_on_one_set(MEASURES[name], fits, truths[name]) if name in truths else np.nan
                for name in NAMES
            ]


def false_on_one_set(measure, fits, truth):
    gaps = np.subtract(*(row_values(measure, fit.truth, fit.prediction) for fit in fits))
    # No interval is narrower than the normal one, and the others take longer.
    far = abs(gaps.mean() - truth) > 1.95 * gaps.std() / np.sqrt(len(gaps))
    return far and excludes(OneTestSet(measure, fits).test(ALPHA), truth)


SETTINGS = {
    "folds": (in_folds, [(200, share, {}) for share in CENSORED]),
    "second": (
        on_second_table,
        [(rows, share, {}) for rows, share in product((200, 1000), CENSORED)]
        + [(600, 0.5, {"competing": True})],
    ),
    "dependent": (on_second_table, [(1000, 0.5, {"dependent": True})]),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--studies", type=int, default=2000)
    parser.add_argument("--design", choices=SETTINGS)
    asked, lines = parser.parse_args(), []
    for design in [asked.design] if asked.design else SETTINGS:
        simulate, settings = SETTINGS[design]
        for number, (rows, share, how) in enumerate(settings):
            verdicts = simulate(np.random.default_rng(number), source_with(share, **how), rows, asked.studies)
            rates = 100 * pd.DataFrame(verdicts, dtype=float).mean()
            lines.append(
                [
                    ", ".join(dict.fromkeys([design, *how])),
                    rows,
                    f"{share:.0%}",
                    *(f"{rate:.1f}" for rate in rates),
                ]
            )
            print(*lines[-1], flush=True)
    print(markdown(pd.DataFrame(lines, columns=["Design", "Rows", "Censored", *NAMES])))
