"""How often the verdicts of a second table, of rolling origins and of centres are wrong, by simulation.

    python benchmarks/error_rates_designs.py [--studies N] [--design NAME] [--rates FILE]

It replaces those designs' rows among the recorded rates. One method is fitted on either of two
features that are equally good, so that neither learner is better. The unstable learner is a forest of five trees.

A second table's verdict is about two fitted models, which do differ. There the truth is their difference on
200,000 more rows, and a verdict is false where the test rejects that.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from common import markdown
from scipy.signal import lfilter
from scipy.special import expit

from benchtrial.learners.methods import BUILT_IN
from benchtrial.measures import MEASURES
from benchtrial.protocol.analysis import Analysis
from benchtrial.resampling.base import Scored, Tested
from benchtrial.resampling.splits import Splits
from benchtrial.resampling.ways.centres import EachCentre
from benchtrial.resampling.ways.marked_rows import MarkedRows
from benchtrial.resampling.ways.rolling import RollingOrigins
from benchtrial.tasks import Prediction, Quantity, classes_task
from benchtrial.tasks.sample import Features, Sample

RATES = Path(__file__).parents[1] / "src/benchtrial/analysis/verdicts/error_rates.csv"
COLUMNS = ["design", "test", "source", "setting", "size", "comparisons", "quantity", "rate", "studies"]
ANALYSIS = Analysis()
LEARNERS = ("stable", "unstable")
SLOPE, POPULATION, STUDIES_PER_FIT, STUDIES_PER_STRETCH = 0.8, 200_000, 100, 25
BETTER, LASTING = "one feature is better", "effects wander over several periods"
UNFITTED, RARE = "nothing fitted", "7% events"
QUANTITIES = {BETTER: "power", LASTING: "verdicts that do not last"}


def sample_of(random, values, signal, numeric=False, **roles):
    features = Features(values, ("a", "b"), (None, None))
    if numeric:
        return Sample(features, signal + random.normal(size=len(signal)), Quantity(), **roles)
    events = (random.random(len(signal)) < expit(signal)).astype(int)
    return Sample(features, events, classes_task(["no", "yes"]), **roles)


def points(values):
    return Prediction("points", np.zeros(len(values), int), np.column_stack([-values, values]))


def fit(learner, sample, feature, random):
    if learner == "given":
        return lambda rows: points(rows.features.values[:, feature])
    method, settings = ("logistic" if sample.n_classes else "linear"), {}
    if learner == "unstable":
        method, settings = "forest", {"n_estimators": 5}
    seen = replace(sample, features=sample.features.select([feature]))
    model = BUILT_IN[method].fit(seen, settings, int(random.integers(2**31)))
    return lambda rows: model.predict(rows.features.select([feature]))


def tested(split, model, rows):
    return Tested(split, np.arange(len(rows.target)), rows.target, model(rows), rows.groups, rows.weights)


def scored(measure, fits, test_to_train):
    scores = np.array([measure.score(one.truth, one.prediction, one.weights) for one in fits])
    return Scored(measure, scores, test_to_train, lambda: fits)


def rejects(estimate, truth=0.0):
    return 2 * min(estimate.tails(truth)) <= ANALYSIS.alpha


# A second table


def patients(random, rows, intercept=0.0, shift=0.0, visits=0, weighted=False, numeric=False):
    """With `visits`, `rows` counts patients, who have that many rows on average, all much alike."""
    traits, roles = random.normal(shift, 1, (rows, 2)), {}
    signal = intercept + SLOPE * (traits - shift).sum(axis=1)
    if visits:
        groups = np.arange(rows).repeat(1 + random.poisson(visits - 1, rows))
        traits = traits[groups] + random.normal(0, 0.2, (len(groups), 2))
        signal, roles["groups"] = (signal + random.normal(0, 1.5, rows))[groups], groups
    if weighted:
        roles["weights"] = random.lognormal(0, 0.7, len(signal))
    return sample_of(random, traits, signal, numeric, **roles)


def second_table(random, learner, size, measures, studies, **how):
    """The test rows' features are shifted by half an sd from the training rows'."""
    for study in range(studies):
        if study % STUDIES_PER_FIT == 0:
            training = patients(random, 200, **how)
            models = [fit(learner, training, feature, random) for feature in (0, 1)]
            everyone = patients(random, POPULATION // how.get("visits", 1), shift=0.5, **how)
            whole = [[tested((0, 0), model, everyone)] for model in models]
            truth = {
                measure: np.subtract(*(scored(measure, fits, None).scores[0] for fits in whole))
                for measure in measures
            }
        rows = patients(random, size, shift=0.5, **how)
        pair = [[tested((0, 0), model, rows)] for model in models]
        for measure in measures:
            both = [scored(measure, fits, None) for fits in pair]
            if not np.isnan(both[0].scores[0]):
                yield measure, MarkedRows().test(*both, ANALYSIS), truth[measure]


# Time and centres


def wandering(random, shape, memory):
    """Autoregressive down the rows, with an sd of 1 from the first row on."""
    shocks = random.normal(size=shape)
    shocks[1:] *= np.sqrt(1 - memory**2)
    return lfilter([1], [1, -memory], shocks, axis=0)


def series(random, rows, memory=0.0, drift=0.0, wander=0.0, numeric=False, extra=(0, 0)):
    """`drift` moves both features and the outcome steadily; with `wander`, each feature's effect comes and goes."""
    times = np.arange(rows, dtype=float)
    trend = drift * (times / rows - 0.5)
    values = wandering(random, (rows, 2), memory)
    slopes = SLOPE + np.array(extra) + (0.4 * wandering(random, (rows, 2), wander) if wander else 0)
    signal = (values * slopes).sum(axis=1) + trend + 0.5 * wandering(random, rows, memory)
    return sample_of(random, values + trend[:, None], signal, numeric, times=times)


def hospitals(random, centres, spread=0.0, unequal=False, extra=0.0, intercept=0.0, sizes=None):
    """With `spread`, each centre has its own event rate, case mix and effect of each feature."""
    if sizes is None:
        sizes = 20 + random.lognormal(3.6, 1, centres).astype(int) if unequal else np.full(centres, 80)
    parts = np.arange(centres).repeat(sizes)
    values = random.normal(size=(len(parts), 2)) + random.normal(0, spread, (centres, 2))[parts]
    slopes = SLOPE + np.array([extra, 0]) + random.normal(0, spread, (centres, 2))
    signal = (values * slopes[parts]).sum(axis=1) + random.normal(0, 2 * spread, centres)[parts]
    return sample_of(random, values, signal + intercept, parts=parts)


def refitted(random, learner, resampling, make, measures, studies):
    for _ in range(studies):
        sample = make(random)
        splits, pair = Splits.of(resampling.split(sample, "", 0)), ([], [])
        for split in resampling.ids():
            training, rows = sample.take(splits.training_rows(split)), sample.take(splits.test_rows(split))
            for feature, fits in enumerate(pair):
                fits.append(tested(split, fit(learner, training, feature, random), rows))
        for measure in measures:
            both = [scored(measure, fits, splits.test_to_train) for fits in pair]
            yield measure, resampling.test(*both, ANALYSIS), 0.0


def on_one_stretch(random, learner, measures, studies):
    """Studies share the course of the features' effects. Each one's truth is the mean difference in the others."""
    for _ in range(studies // STUDIES_PER_STRETCH):
        make = partial(series, rows=400, numeric=True, extra=0.4 * wandering(random, (400, 2), 0.99))
        found = list(refitted(random, learner, RollingOrigins(5, 0), make, measures, STUDIES_PER_STRETCH))
        total = sum(estimate.difference for _, estimate, _ in found)
        for measure, estimate, _ in found:
            yield measure, estimate, (total - estimate.difference) / (len(found) - 1)


def settings():
    """Each one's design, description, size, measures and simulation."""

    def on_second(size, **how):
        return partial(second_table, size=size, **how)

    def in_time(origins=5, **how):
        return partial(refitted, resampling=RollingOrigins(origins, 0), make=partial(series, rows=400, **how))

    def at_centres(centres, **how):
        return partial(
            refitted, resampling=EachCentre(centres), make=partial(hospitals, centres=centres, **how)
        )

    for label, size, measures, how in [
        ("rows", 100, "auc accuracy brier", {}),
        ("rows, 10% events", 400, "auc", {"intercept": -2.7}),
        ("rows, 10% events", 150, "auc", {"intercept": -2.7}),
        ("rows of a number", 50, "rmse", {"numeric": True}),
        ("weighted rows", 60, "auc", {"weighted": True}),
        ("groups", 20, "auc accuracy", {"visits": 4}),
    ]:
        yield "second table", label, size, measures, on_second(size, **how)
    for label, origins, measures, how in [
        ("drift, memory 0.8", 5, "auc", {"memory": 0.8, "drift": 2}),
        ("drift, memory 0.8, a number", 3, "r2", {"memory": 0.8, "drift": 2, "numeric": True}),
        ("effects wander within a period", 5, "rmse", {"wander": 0.95, "numeric": True}),
        (LASTING, 5, "rmse", {"wander": 0.99, "numeric": True}),
        (BETTER, 5, "auc", {"extra": (0.8, 0)}),
    ]:
        yield "time", label, origins, measures, in_time(origins, **how)
    yield "time", f"{LASTING}, on the tested stretch", 5, "rmse", on_one_stretch
    for label, centres, how in [
        ("centre effects", 5, {"spread": 0.4}),
        ("centre effects, unequal sizes", 12, {"spread": 0.4, "unequal": True}),
        (f"centre effects, unequal sizes, {RARE}", 8, {"spread": 0.4, "unequal": True, "intercept": -3.5}),
        (BETTER, 5, {"spread": 0.2, "extra": 0.8}),
    ]:
        yield "centres", label, centres, "auc", at_centres(centres, **how)
    for label, centres, how in [
        ("centre effects, unequal sizes", 5, {"spread": 0.4}),
        (f"centre effects, unequal sizes, {RARE}", 8, {"spread": 0.4, "intercept": -3.5}),
        ("centre effects, two large and six small", 8, {"spread": 0.4, "sizes": [900, 700, *[30] * 6]}),
    ]:
        make = partial(hospitals, centres=centres, unequal=True, **how)
        simulate = partial(refitted, resampling=EachCentre(centres, fitted=False), make=make)
        yield "centres", f"{label}, {UNFITTED}", centres, "auc", simulate


def measure_rates(design, label, size, measures, simulate, studies):
    """A study without a test has no verdict, and is not counted."""
    asked = studies
    for learner in ["given"] if label.endswith(UNFITTED) else LEARNERS:
        slow = design == "centres" and size > 5 and learner == "unstable"
        studies = asked // 4 if label == BETTER or slow else asked
        outcomes = defaultdict(list)
        wanted = [MEASURES[name] for name in measures.split()]
        for measure, estimate, truth in simulate(
            np.random.default_rng(0), learner, measures=wanted, studies=studies
        ):
            if not isinstance(estimate, str):
                outcomes[measure.label, estimate.test.removesuffix("-exact")].append(rejects(estimate, truth))
        quantity = QUANTITIES.get(label, "false verdict")
        for (measure, test), own in outcomes.items():
            if len(own) >= studies / 2:
                setting = f"{label}, {measure}, {learner} learner"
                yield design, test, "simulated", setting, size, 1, quantity, round(np.mean(own), 4), len(own)


def side_by_side(rates):
    """In percent, with a column for each kind of learner."""
    parts = rates["setting"].str.extract(r"(?P<setting>.*), (?P<learner>\w+) learner")
    rates = rates.assign(setting=parts["setting"], learner=parts["learner"].replace("given", "stable"))
    wide = rates.pivot_table("rate", ["design", "setting", "size", "test", "quantity"], "learner", sort=False)
    shown = wide.map(lambda rate: "–" if pd.isna(rate) else f"{100 * rate:.1f}")
    return shown.reset_index().rename(columns=str.capitalize)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=2000)
    parser.add_argument("--design", choices=["second table", "time", "centres"])
    parser.add_argument("--rates", type=Path, default=RATES)
    options = parser.parse_args()
    rows = []
    for setting in settings():
        if options.design in (None, setting[0]):
            for row in measure_rates(*setting, options.studies):
                print(*row, sep=" | ", flush=True)
                rows.append(row)
    measured = pd.DataFrame(rows, columns=COLUMNS)
    known = pd.read_csv(options.rates) if options.rates.exists() else measured[:0]
    rates = pd.concat([known[~known["design"].isin(measured["design"])], measured])
    rates.sort_values("design", kind="stable").to_csv(options.rates, index=False)
    print(f"\n{markdown(side_by_side(measured))}")


if __name__ == "__main__":
    main()
