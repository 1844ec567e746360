"""How often a verdict on one table is wrong, by simulation.

    python benchmarks/error_rates_one_table.py [FOLDER] [--studies N] [--only TEXT] [--rates FILE]

FOLDER holds study 1's datasets, for the settings on real data. Each simulated study draws a table with two sets of
features, and fits a learner on each. Where the sets are alike by construction, any verdict is false. The splits, the
scores, the tests and the verdicts are the product's own. The rows of the design `one table` in FILE are replaced.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from scipy.special import expit

import benchtrial
from benchtrial import forest as engine
from benchtrial.analysis.verdicts.deciding import judge
from benchtrial.measures import MEASURES
from benchtrial.protocol.analysis import Analysis
from benchtrial.resampling.base import Resampling, Scored, Tested, pooled_scores
from benchtrial.resampling.ways.folds import Folds
from benchtrial.resampling.ways.holdout import Holdout
from benchtrial.tasks import Prediction, Quantity, classes_task
from benchtrial.tasks.sample import Features, Sample
from benchtrial.verdict import Verdict

DESIGN, ALPHA = "one table", 0.05
COLUMNS = ["design", "test", "source", "setting", "size", "comparisons", "quantity", "rate", "studies"]
RATES = Path(benchtrial.__file__).parent / "analysis" / "verdicts" / "error_rates.csv"
TESTS = {name: Analysis(dataset_test=name) for name in ("corrected-t", "folds-and-rows")}
USUAL = ("accuracy", "auc", "brier")
FEWEST_EVENTS = 3


@dataclass(frozen=True)
class Table:
    views: list[np.ndarray]  # each learner's features
    target: np.ndarray
    classes: int  # 0 for a number
    groups: np.ndarray | None = None


def draw_events(random, units, share):
    while True:
        events = (random.random(units) < share).astype(int)
        if events.sum() >= FEWEST_EVENTS:
            return events


def markers(random, rows, share, visits=1, shifts=(0.65, 0.65)):
    """One normal marker each, which is higher by its shift in patients with the event."""
    groups = np.arange(rows // visits).repeat(visits)
    events = draw_events(random, rows // visits, share)
    traits = [(random.normal(size=len(events)) + shift * events)[groups] for shift in shifts]
    views = [random.normal(trait, 0.2)[:, None] for trait in traits]
    return Table(views, events[groups], 2, groups if visits > 1 else None)


def clinics(random, rows):
    """Forty groups of unequal size, each with its own risk and its own offset in every feature."""
    sizes = random.lognormal(0, 0.7, 40)
    groups = np.r_[np.arange(40), random.choice(40, rows - 40, p=sizes / sizes.sum())]
    events = (random.random(rows) < expit(random.normal(-1.3, 0.8, 40))[groups]).astype(int)
    views = random.normal(size=(2, rows, 3)) + random.normal(0, 0.7, (2, 40, 3))[:, groups]
    return Table(list(views + 0.6 * events[:, None]), events, 2, groups)


def three_classes(random, rows):
    target = random.choice(3, rows, p=[0.55, 0.3, 0.15])
    return Table(list(random.normal(size=(2, rows, 2)) + np.eye(3, 2)[target]), target, 3)


def curved(random, rows):
    """A number, with heavy-tailed noise."""
    views = random.uniform(-2, 2, (2, rows, 2))
    target = (np.sin(2 * views[..., 0]) + views[..., 1] / 2).sum(axis=0) + random.standard_t(5, rows) / 2
    return Table(list(views), target, 0)


@cache
def population(folder, name):
    """Its standardised rows of the commoner class, and of the rarer."""
    from common import samples_in

    sample = dict(samples_in(folder))[name]()
    values = sample.features.values
    values = (values - values.mean(axis=0)) / values.std(axis=0)
    return [values[sample.target == label] for label in sample.classes_by_frequency()]


def real(random, rows, share, by_class, same_rows=False):
    """Two rows of one class side by side, one for each learner; or the same row for both."""
    events = draw_events(random, rows, share)
    views = np.empty((2, rows, by_class[0].shape[1]))
    for label, pool in enumerate(by_class):
        views[:, events == label] = pool[
            random.choice(len(pool), (2, np.sum(events == label)), replace=False)
        ]
    return Table([views[0], views[0 if same_rows else 1]], events, 2)


def logistic(values, table, training, random):
    """Every split at once, by Newton's method. A slight ridge keeps separated splits finite."""
    design = np.column_stack([np.ones(len(values)), values])
    width, ridge = design.shape[1], 0.05
    products = (design[:, :, None] * design[:, None, :]).reshape(len(design), -1)
    slopes = np.zeros((len(training), width))
    for _ in range(7):
        risks = expit(slopes @ design.T)
        hessians = ((training * risks * (1 - risks)) @ products).reshape(-1, width, width)
        gradients = (training * (table.target - risks)) @ design - ridge * slopes
        slopes += np.linalg.solve(hessians + ridge * np.eye(width), gradients[..., None])[..., 0]
    risks = expit(slopes @ design.T)
    shares = np.stack([1 - risks, risks], axis=-1)
    return [own[~train] for own, train in zip(shares, training, strict=True)]


def neighbours(values, table, training, random, count):
    nearest = KDTree(values).query(values, min(4 * count + 20, len(values)))[1]
    outcomes = np.eye(table.classes)[table.target] if table.classes else table.target[:, None]
    for train in training:
        near = nearest[~train]
        first = np.argsort(~train[near], axis=1, kind="stable")[:, :count]
        yield outcomes[np.take_along_axis(near, first, axis=1)].mean(axis=1)


def forest(values, table, training, random, trees=20, depth=-1):
    """A single tree sees every row and every feature."""
    width = values.shape[1]
    candidates = int(width**0.5) if trees > 1 else width
    for train in training:
        seed = int(random.integers(2**31))
        settings = engine.Settings(candidates, depth, 2 if table.classes else 6, trees > 1, seed)
        prepared = engine.prepare(values[train], np.zeros(width), table.target[train], table.classes)
        yield next(engine.grow_and_predict(prepared, settings, values[~train], [trees]))[0]


LEARNERS = {
    "logistic": logistic,
    "forest": forest,
    "tree": partial(forest, trees=1, depth=4),
    "1-NN": partial(neighbours, count=1),
    "9-NN": partial(neighbours, count=9),
}


@dataclass(frozen=True)
class Setting:
    source: str
    about: str
    rows: int
    draw: Callable[..., Table]
    learner: str
    measures: tuple[str, ...] = USUAL
    resampling: Resampling = Folds(5, 10)  # noqa: RUF009
    baseline: str = ""  # the same learner, unless it is named
    null: bool = True

    @property
    def name(self):
        learners = " against ".join(filter(None, [self.learner, self.baseline]))
        return f"{learners}, {self.about}"


def settings(folder):
    """The method was chosen on normal markers, and on tables that are not here."""
    half, rare = partial(markers, share=0.5), partial(markers, share=0.08)
    balanced, ranked = (*USUAL, "balanced_accuracy"), ("auc", "average_precision", "log_loss")
    power = partial(Setting, measures=("auc",), null=False)
    yield Setting("markers", "50% events", 200, half, "logistic")
    yield Setting("markers", "50% events", 200, half, "forest")
    yield Setting("markers", "8% events", 100, rare, "logistic")
    yield Setting("markers", "8% events", 100, rare, "forest")
    yield Setting("markers", "8% events, groups of 3", 750, partial(rare, visits=3), "logistic", ("auc",))
    yield Setting("markers", "8% events, groups of 3", 750, partial(rare, visits=3), "9-NN", ("auc",))
    yield Setting("markers", "20% events", 2000, partial(markers, share=0.2), "logistic", balanced[1::2])
    yield power("markers", "50% events, a better marker", 200, partial(half, shifts=(1.15, 0.55)), "logistic")
    yield power("markers", "50% events, a better marker", 200, partial(half, shifts=(1.35, 0.55)), "9-NN")
    yield Setting("clinics", "24% events, 40 unequal groups", 400, clinics, "tree")
    yield Setting("three classes", "10 folds × 3", 150, three_classes, "9-NN", balanced, Folds(10, 3))
    yield Setting("curved", "a number", 100, curved, "forest", ("r2", "rmse", "mae"))
    if not folder:
        return

    def from_file(name, about, rows, share, *others, same_rows=False, **options):
        draw = partial(real, share=share, by_class=population(folder, name), same_rows=same_rows)
        return Setting(name, f"{share:.0%} events{about}", rows, draw, *others, **options)

    yield from_file("MagicTelescope", "", 200, 0.35, "forest")
    yield from_file("MagicTelescope", "", 100, 0.5, "1-NN", ("accuracy",))
    yield from_file("electricity", "", 500, 0.08, "logistic", (*ranked, "balanced_accuracy"))
    yield from_file("houses", "", 2000, 0.08, "1-NN", ("accuracy", "auc"))
    yield from_file("kin8nm", ", holdout of 20% × 25", 300, 0.3, "tree", USUAL, Holdout(0.2, 25))
    yield from_file("MagicTelescope", "", 300, 0.35, "logistic", baseline="1-NN", same_rows=True, null=False)


def prediction_of(said, table):
    return (
        Prediction("probability", said.argmax(axis=1), said)
        if table.classes
        else Prediction("value", said[:, 0])
    )


def one_study(setting, random, measures=MEASURES, learners=LEARNERS):
    """Each measure's two learners, as a run would hand them to the analysis."""
    table = setting.draw(random, setting.rows)
    task = classes_task(range(table.classes)) if table.classes else Quantity()
    sample = Sample(Features(np.empty((setting.rows, 0)), (), ()), table.target, task, table.groups)
    splits = list(setting.resampling.split(sample, "table", int(random.integers(2**31))))
    training = np.array([train for _, train, _ in splits])
    ratio, found = (1 - training.mean()) / training.mean(), {name: [] for name in setting.measures}
    for view, learner in zip(
        table.views, [setting.learner, setting.baseline or setting.learner], strict=True
    ):
        fits = []
        for (split, _, test), said in zip(
            splits, learners[learner](view, table, training, random), strict=True
        ):
            rows = np.flatnonzero(test)
            groups = None if table.groups is None else table.groups[rows]
            fits.append(Tested(split, rows, table.target[rows], prediction_of(said, table), groups))
        for name, both in found.items():
            measure = measures[name]
            scores = np.array([measure.score(fit.truth, fit.prediction) for fit in fits])
            size = SimpleNamespace(n_rows=setting.rows)
            if pooled := setting.resampling.pools(measure, size, np.isnan(scores).mean()):
                scores = np.array(pooled_scores(measure, fits))
            both.append(Scored(measure, scores, ratio, fits.copy, pooled))
    return found


def rates_of(estimates, measure, null):
    """A true difference that is not 0 is the mean of all the studies, and a margin is then set on it."""
    truth = 0.0 if null else np.mean([own.difference for own in estimates])
    pair = [Verdict("learner", "baseline", measure.name, "rows")]

    def share(verdicts, margin=None):
        return np.mean(
            [judge(pair, [own], measure, margin, ALPHA)[0].verdict in verdicts for own in estimates]
        )

    if null:
        return {"false verdict": share(["better", "worse"])}
    return {
        "power": share(["better" if measure.sign * truth > 0 else "worse"]),
        "coverage": np.mean([own.low <= truth <= own.high for own in estimates]),
        "false equivalence": share(["equivalent"], abs(truth)),
    }


def simulate(setting, studies):
    random = np.random.default_rng([setting.rows, *f"{setting.source} {setting.name}".encode()])
    estimates = {name: {test: [] for test in TESTS} for name in setting.measures}
    for _ in range(studies):
        for name, pair in one_study(setting, random).items():
            for test, analysis in TESTS.items():
                estimates[name][test].append(setting.resampling.test(*pair, analysis))
    for name, by_test in estimates.items():
        widths = {test: np.mean([own.high - own.low for own in found]) for test, found in by_test.items()}
        for test, found in by_test.items():
            rates = rates_of(found, MEASURES[name], setting.null)
            if test != "corrected-t":
                rates["relative width"] = widths[test] / widths["corrected-t"]
            described = [DESIGN, test, setting.source, f"{setting.name}, {name}", setting.rows, 1]
            for quantity, rate in rates.items():
                yield [*described, quantity, round(rate, 4), studies]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--studies", type=int, default=2000)
    parser.add_argument("--only", default="", help="the settings whose source or name has this text")
    parser.add_argument("--rates", type=Path, default=RATES)
    options, rows = parser.parse_args(), []
    for setting in settings(options.folder):
        if options.only in f"{setting.source} {setting.name}":
            found = pd.DataFrame(simulate(setting, options.studies), columns=COLUMNS)
            print(found.to_csv(index=False, header=not rows), end="", flush=True)
            rows.append(found)
    if options.rates.exists():
        rows.insert(0, pd.read_csv(options.rates).query("design != @DESIGN"))
    pd.concat(rows).to_csv(options.rates, index=False)


if __name__ == "__main__":
    main()
