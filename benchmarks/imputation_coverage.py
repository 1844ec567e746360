"""How often the coefficients' 95% intervals hold the truth, where values are missing at random.

python benchmarks/imputation_coverage.py [STUDIES] [TASK ...]
"""

import sys
from dataclasses import replace

import numpy as np
from scipy.special import expit

from benchtrial.learners.builtin.coefficients import coefficients_of
from benchtrial.learners.builtin.cox_coefficients import cox_coefficients
from benchtrial.learners.builtin.pooling import completed_features, imputations_for, pooled
from benchtrial.learners.methods import BUILT_IN
from benchtrial.tasks import Quantity, Survival, classes_task
from benchtrial.tasks.sample import Features, Sample

ROWS = 300
TRUTH = np.array([0.5, 0.7, 0.6])  # of x, which is complete; of z, which goes with it; and of a category


def simulated(task: str, random: np.random.Generator) -> Sample:
    """The higher x is, the more often z is missing. The category is missing by chance alone."""
    x, noise = random.normal(size=(2, ROWS))
    values = np.column_stack([x, 0.6 * x + 0.8 * noise, random.random(ROWS) < expit(x)])
    score = values @ TRUTH
    values[random.random(ROWS) < expit(x - 1.4), 1] = np.nan
    values[random.random(ROWS) < 0.1, 2] = np.nan
    features = Features(values, ("x", "z", "group"), (None, None, ("a", "b")))
    if task == "logistic":
        return Sample(features, (random.random(ROWS) < expit(score - 1)).astype(int), classes_task([0, 1]))
    if task == "linear":
        return Sample(features, score + random.normal(size=ROWS), Quantity())
    time, end = random.exponential(np.exp(-score)), random.exponential(1, ROWS)
    target = np.column_stack([np.minimum(time, end), time < end])
    return Sample(features, target, Survival.of(target))


def covered(task: str, sample: Sample, seed: int) -> list[list[bool]]:
    """It says for each term whether the interval holds the truth: with medians, and with Rubin's rules."""

    def fit(features: Features) -> list:
        own = replace(sample, features=features)
        return (cox_coefficients if task == "cox" else coefficients_of)(
            BUILT_IN[task].fit(own, {}, 0), own, 0.05
        )

    fits = list(map(fit, completed_features(sample, imputations_for(sample.features, 4) or 0, seed)))
    both = fit(sample.features), pooled(fits, ROWS - 4 if task == "linear" else np.inf, 0.05)
    return [[one.low < true < one.high for one, true in zip(own[-3:], TRUTH, strict=True)] for own in both]


if __name__ == "__main__":
    studies = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    for task in sys.argv[2:] or ("logistic", "linear", "cox"):
        random = np.random.default_rng(1)
        rates = 100 * np.mean(
            [covered(task, simulated(task, random), seed) for seed in range(studies)], axis=0
        )
        print(f"{task}: medians {rates[0].round(1)}, multiple imputation {rates[1].round(1)}", flush=True)
