"""How often a verdict or an interval on one table is wrong in the harder cases, by simulation.

    python benchmarks/error_rates_hard_cases.py [--studies N] [--only TEXT]

The cases are a user's own measure, scores without predictions, one repeat, pooled small folds, two lassos with near
penalties, and few events. The tables and the learners are those of error_rates_one_table.py. It prints a line for
each setting and measure, in percent.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
from error_rates_one_table import LEARNERS, TESTS, Setting, Table, curved, markers, one_study, prediction_of
from scipy.spatial import KDTree
from scipy.special import ndtr, ndtri

from benchtrial.measures import MEASURES, Measure
from benchtrial.resampling.base import Scored, Tested
from benchtrial.resampling.one_test_set import OneTestSet
from benchtrial.resampling.ways.folds import Folds
from benchtrial.resampling.ways.marked_rows import MarkedRows
from benchtrial.tasks import Prediction

DEFAULT, CORRECTED = TESTS["folds-and-rows"], TESTS["corrected-t"]
NONE = (np.nan, np.nan)


def total_cost(truth, labels):
    return 4 * np.count_nonzero(truth > labels) + np.count_nonzero(truth < labels)


def median_error(truth, values):
    errors = np.sort(np.abs(truth - values))
    return (errors[len(errors) // 2] + errors[(len(errors) - 1) // 2]) / 2


OWN = {
    f"own {name}": Measure(f"own {name}", name, True, None, True, needs, formula, "1")
    for name, needs, formula in [
        ("auc", "score", MEASURES["auc"].formula),
        ("total cost", "label", total_cost),
        ("median error", "value", median_error),
    ]
}


def sparse(random, rows, slopes):
    """Both learners see the same ten features, of which most have no effect."""
    values = random.normal(size=(rows, 10))
    return Table([values, values], values[:, : len(slopes)] @ slopes + random.normal(size=rows), 0)


def lasso(values, table, training, random, penalty):
    """Every split at once, by coordinate descent."""
    shares = training / training.sum(axis=1, keepdims=True)
    centres, mean = shares @ values, shares @ table.target
    products = (shares[:, None, :] * values.T) @ values - centres[:, :, None] * centres[:, None, :]
    links, slopes = (shares * table.target) @ values - centres * mean[:, None], np.zeros_like(centres)
    for column in list(range(values.shape[1])) * 6:
        own = products[:, column, column]
        pull = links[:, column] - (products[:, column] * slopes).sum(axis=1) + own * slopes[:, column]
        slopes[:, column] = (pull - np.clip(pull, -penalty, penalty)) / own
    said = slopes @ values.T + (mean - (slopes * centres).sum(axis=1))[:, None]
    return [own[~train, None] for own, train in zip(said, training, strict=True)]


def shrunken(values, table, training, random):
    """A heavily penalised model: the share of events in its training rows, and a little of the marker."""
    for train in training:
        risks = table.target[train].mean() + values[~train, 0] / 200
        yield np.c_[1 - risks, risks]


FITTERS = LEARNERS | {f"lasso {own}": partial(lasso, penalty=own) for own in (0.03, 0.033, 0.1, 0.11, 10)}
FITTERS["shrunken"] = shrunken


def settings():
    half, rare, fifth = (partial(markers, share=share) for share in (0.5, 0.08, 0.2))
    noise, strong = partial(half, shifts=(0, 0)), partial(rare, shifts=(1.8, 1.8))
    pooled, once = partial(Setting, "pooled"), partial(Setting, "one repeat", resampling=Folds(5, 1))
    yield pooled(
        "noise, each row a fold", 30, noise, "shrunken", ("auc", "mcc", "accuracy"), Folds(30, 1), "9-NN"
    )
    yield pooled("noise, 10 folds × 3", 45, noise, "shrunken", ("mcc",), Folds(10, 3), "9-NN")
    yield pooled(
        "noise, 20% events, 10 folds × 3",
        60,
        partial(fifth, shifts=(0, 0)),
        "shrunken",
        ("average_precision",),
        Folds(10, 3),
        "9-NN",
    )
    yield pooled(
        "noise, each row a fold",
        30,
        partial(sparse, slopes=[0]),
        "lasso 10",
        ("r2",),
        Folds(30, 1),
        "lasso 0.1",
        False,
    )
    yield pooled(
        "20% events, 10 folds × 3", 60, fifth, "9-NN", ("average_precision", "f1", "mcc"), Folds(10, 3)
    )
    yield pooled("30% events", 45, partial(markers, share=0.3), "logistic", ("f1", "mcc"))
    yield pooled("a number, 5 folds × 3", 40, curved, "9-NN", ("r2", "rmse"), Folds(5, 3))
    yield once("8% events", 100, rare, "logistic", ("auc",))
    yield once("50% events", 200, half, "forest", ("auc",))
    yield once("20% events", 2000, fifth, "logistic", ("balanced_accuracy",))
    for rows, first, second, slopes in [
        (100, 0.1, 0.11, [1, 0.5, 0.25]),
        (1000, 0.1, 0.11, [0.1]),
    ]:
        draw = partial(sparse, slopes=slopes)
        yield Setting(
            "lassos",
            f"slopes {slopes}",
            rows,
            draw,
            f"lasso {first}",
            ("rmse",),
            baseline=f"lasso {second}",
            null=False,
        )
    yield Setting("few events", "8% events", 100, rare, "logistic", ("auc",))
    yield Setting("few events", "8% events, AUC 0.9", 150, strong, "logistic", ("auc",))
    yield Setting("ten repeats", "20% events", 2000, fifth, "logistic", ("balanced_accuracy",))
    yield Setting("ten repeats", "8% events, groups of 3", 750, partial(rare, visits=3), "9-NN", ("auc",))
    own = partial(Setting, "own measure", resampling=Folds(5, 5))
    yield own("20% events, 5 repeats", 1000, fifth, "logistic", ("own total cost",))
    yield own("50% events, 5 repeats", 300, half, "logistic", ("auc", "own auc"))
    yield own("8% events, 5 repeats", 100, rare, "logistic", ("own auc",))
    yield own("a number, 5 repeats", 100, curved, "9-NN", ("own median error",))


def on_new_rows(setting, table, random):
    """Each learner's predictions for many new rows, from a fit on the whole table."""
    new = setting.draw(random, max(15 * setting.rows, 3000))
    target = np.r_[table.target, new.target]
    both, training = replace(table, target=target), np.arange(len(target))[None] < len(table.target)
    for old, fresh, name in zip(
        table.views, new.views, [setting.learner, setting.baseline or setting.learner], strict=True
    ):
        if name == "9-NN":
            outcomes = np.eye(table.classes)[table.target] if table.classes else table.target[:, None]
            said = outcomes[KDTree(old).query(fresh, 9)[1]].mean(axis=1)
        else:
            (said,) = FITTERS[name](np.r_[old, fresh], both, training, random)
        yield new.target, prediction_of(said, table)


def simulate(setting, studies):
    random = np.random.default_rng([setting.rows, *f"{setting.source} {setting.name}".encode()])
    way, measures, found = setting.resampling, MEASURES | OWN, defaultdict(lambda: defaultdict(list))
    for _ in range(studies):
        table = setting.draw(random, setting.rows)
        study = one_study(replace(setting, draw=lambda *_, table=table: table), random, measures, FITTERS)
        fresh = list(islice(on_new_rows(setting, table, random), 1 if setting.null else 2))
        for name, pair in study.items():
            tests = {"corrected-t": way.test(*pair, CORRECTED), "default": way.test(*pair, DEFAULT)}
            if not pair[0].pooled:
                tests["scores alone"] = way.test(*(replace(own, tested=list) for own in pair), DEFAULT)
            fitted = [measures[name].score(*own) for own in fresh]
            for test, own in tests.items():
                # A tie in every split gets no verdict either.
                ends = NONE if isinstance(own, str) or own.low == own.high == 0 else (own.low, own.high)
                mean = np.nanmean(pair[0].scores - pair[1].scores)
                found[name][test].append((mean, fitted[0] - fitted[-1], *ends))
            ends = way.interval(pair[0], DEFAULT) or NONE
            found[name]["own"].append((np.nanmean(pair[0].scores), fitted[0], *ends))
    for name, by_test in found.items():
        cells = (f"{test}: {missed(own, setting.null and test != 'own')}" for test, own in by_test.items())
        yield " | ".join([setting.source, f"{setting.name}, {name}", str(setting.rows), *cells])


def missed(found, null):
    """How often the interval lacks 0; or else the mean of all the studies / what the table's own model achieves."""
    estimates, fitted, low, high = np.array(found).T
    if np.isnan(low).all():
        return "none"
    truths = [0.0] if null else [np.nanmean(estimates), fitted]
    rates = " / ".join(f"{100 * np.mean((truth < low) | (high < truth)):.1f}" for truth in truths)
    return f"{rates}, width {np.nanmedian(high - low):.3g}, none {100 * np.isnan(low).mean():.0f}"


def on_one_test_set(events, studies):
    """A fixed marker whose AUC is 0.9, with five rows for each event."""
    random, truth, auc = (
        np.random.default_rng(events),
        (np.arange(5 * events) < events).astype(int),
        MEASURES["auc"],
    )
    found = defaultdict(list)
    for _ in range(studies):
        risks = ndtr(random.normal(ndtri(0.9) * 2**0.5 * truth))
        fit = Tested(
            (0, 0), np.arange(len(truth)), truth, Prediction("score", truth, np.c_[1 - risks, risks])
        )
        plain = OneTestSet(auc, [fit]).test(DEFAULT.alpha)
        found["delong"].append(NONE if isinstance(plain, str) else (plain.low, plain.high))
        found["own"].append(
            MarkedRows().interval(Scored(auc, np.zeros(1), None, [fit].copy), DEFAULT) or NONE
        )
    cells = (f"{name}: {missed([(0.9, 0.9, *ends) for ends in own], False)}" for name, own in found.items())
    return " | ".join(["one test set", f"{events} events, auc", str(len(truth)), *cells])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=2000)
    parser.add_argument("--only", default="", help="the settings whose source or name has this text")
    options = parser.parse_args()
    for setting in settings():
        if options.only in f"{setting.source} {setting.name}":
            print(*simulate(setting, options.studies), sep="\n", flush=True)
    if options.only in "one test set":
        print(*(on_one_test_set(events, options.studies) for events in (12, 40, 100)), sep="\n")


if __name__ == "__main__":
    main()
