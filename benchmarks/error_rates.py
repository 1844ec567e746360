"""How often a verdict over datasets is wrong, by simulation.

    python benchmarks/error_rates.py FOLDER [--studies N] [--designs NAME...] [--sources NAME...] [--comparisons N...]

The folder holds forest-vs-logistic-scores.csv, tabarena-results.csv, time-series-accuracies.csv and
survival-means.csv. The rates replace those of the same settings in the package's error_rates.csv,
and the tables in docs/.
"""

import argparse
from collections import defaultdict
from functools import partial
from itertools import product
from pathlib import Path
from zlib import crc32

import numpy as np
import pandas as pd
from common import ONE_THREAD
from loky import get_reusable_executor
from rate_tables import record
from scipy.special import stdtr

from benchtrial.analysis.scoreboard import with_stand_ins
from benchtrial.analysis.units import by_unit
from benchtrial.measures import MEASURES
from benchtrial.stats import paired
from benchtrial.stats.bootstrap import bca_interval
from benchtrial.stats.over_datasets import family, guarded
from benchtrial.stats.over_datasets.sequential import nominal_levels
from benchtrial.stats.paired import HIGHER, LOWER

ALPHA, EFFECT = 0.05, 0.45
SIZES = (8, 12, 16, 24, 50, 100)
MANY = {"TabArena": (40, 77), "time series": (39,)}  # comparisons, up to all that a source allows
DEFAULT, FORMER = guarded.NAME, "t-and-bootstrap"


def run_test(name, gaps, seed, level=ALPHA):
    if name == DEFAULT:
        return guarded.guarded_t_test(gaps, level, seed)
    gaps = gaps[~np.isnan(gaps)]
    return paired.t_test(gaps, level) if name == "t" else paired.t_and_bootstrap_test(gaps, level, seed)


# Each source draws comparisons by datasets, with a true mean of 0 and an sd of 1, skewed to the right if at all.


def symmetric(random, comparisons, size):
    return (random.normal(size=(comparisons, size)) - random.normal(size=size)) / 2**0.5


def skewed(random, comparisons, size):
    return random.exponential(size=(comparisons, size)) - 1


def from_one_pair(gaps, random, comparisons, size):
    """There are no other learners, so each comparison draws its own rows: the hardest case."""
    return random.choice((gaps - gaps.mean()) / gaps.std(), (comparisons, size))


def from_table(scores, random, comparisons, size):
    """A random baseline and random rivals, on the same random rows. A failure is NaN.

    One comparison draws only rows that it has, so that `size` is the number that it tests.
    """
    baseline, *rivals = random.permutation(scores.shape[1])[: comparisons + 1]
    gaps = scores[:, rivals] - scores[:, [baseline]]
    gaps = gaps[~np.isnan(gaps).all(axis=1)]
    gaps = (gaps - np.nanmean(gaps, axis=0)) / np.nanstd(gaps, axis=0)
    side = -1 if np.nansum(gaps**3) < 0 else 1
    return side * gaps[random.integers(len(gaps), size=size)].T


def survival(folder):
    """Harrell's C as it was published, with a fallback's score for each failed fit; and where those are."""
    # NEL scores 0.5 everywhere, as KM does, so the two have no difference to standardise.
    means = pd.read_csv(folder / "survival-means.csv").query("harrell_c.notna() and learner_id != 'NEL'")
    wide = means.pivot(index="task_id", columns="learner_id")
    return wide["harrell_c"].to_numpy(), wide["errors_cnt"].to_numpy() > 0


def sources(folder):
    study = pd.read_csv(folder / "forest-vs-logistic-scores.csv")
    study = study.pivot(index="dataset", columns="learner", values="accuracy").eval("rf - lr").dropna()
    # TabArena's other datasets are scored by log loss or RMSE, on scales that cannot be averaged.
    arena = pd.read_csv(folder / "tabarena-results.csv").query("metric == 'roc_auc'")
    arena = arena.pivot(index="dataset", columns="method", values="metric_error")
    series = pd.read_csv(folder / "time-series-accuracies.csv", index_col="dataset")
    published, failed = survival(folder)
    return {
        "symmetric": symmetric,
        "skewed": skewed,
        "study 1": partial(from_one_pair, study.to_numpy()),
        "TabArena": partial(from_table, arena.to_numpy()),
        "time series": partial(from_table, series.to_numpy()),
        "survival": partial(from_table, np.where(failed, np.nan, published)),
    }


# Each simulation is one study, and yields a test, a quantity and what was found.


def one_comparison(draw, random, seed, size, _):
    gaps = draw(random, 1, size)[0]
    for name in [DEFAULT] * (size >= guarded.FEWEST) + [FORMER, "t"]:
        test = run_test(name, gaps, seed)
        yield name, "false verdict", test.p_value <= ALPHA
        yield name, "power", test.tails(-EFFECT)[1] <= ALPHA / 2
        yield name, "power against the skew", test.tails(EFFECT)[0] <= ALPHA / 2
        # With the truth on one edge of a margin so wide that the other edge is no obstacle.
        yield name, "false equivalence", test.p_beyond(0, LOWER) <= ALPHA
        yield name, "false equivalence, other edge", test.p_beyond(0, HIGHER) <= ALPHA


def several(draw, random, seed, size, comparisons, missing=0.0):
    gaps = draw(random, comparisons, size)
    gaps[random.random(gaps.shape) < missing] = np.nan
    gaps = gaps[np.sum(~np.isnan(gaps), axis=1) >= guarded.FEWEST]  # the others get no verdict
    counts = np.sum(~np.isnan(gaps), axis=1)
    with np.errstate(divide="ignore"):
        t = np.nanmean(gaps, axis=1) * np.sqrt(counts) / np.nanstd(gaps, axis=1, ddof=1)
    for name in (DEFAULT, FORMER, "t") if comparisons <= 20 else (DEFAULT,):
        # No test is bolder than Holm's adjustment of its own t, so most studies need no bootstrap.
        bold = np.abs(t) / (guarded.widening(counts) if name == DEFAULT else 1)
        possible = len(gaps) * 2 * stdtr(counts - 1, -bold).min(initial=1) <= ALPHA
        tests = [run_test(name, own, seed) for own in gaps] if possible else []
        yield name, "false verdict", any(family.adjusted_difference(tests) <= ALPHA)
        if name == DEFAULT:
            yield name, "false equivalence", any(family.adjusted_beyond(tests, 0, LOWER) <= ALPHA)


def power_of_several(draw, random, seed, size, comparisons):
    """The share of the comparisons that are found, when all have the same true difference."""
    gaps = draw(random, comparisons, size)
    for name in (DEFAULT, FORMER):
        tests = [run_test(name, own, seed) for own in gaps]
        # The default's one-sided p-values are doubled already.
        level = ALPHA if name == DEFAULT else ALPHA / 2
        yield name, "power", np.mean(family.adjusted_beyond(tests, -EFFECT, HIGHER) <= level)
        yield name, "power against the skew", np.mean(family.adjusted_beyond(tests, EFFECT, LOWER) <= level)


def five_looks(draw, random, seed, size, _):
    gaps, sizes = draw(random, 1, size)[0], tuple(size * look // 5 for look in range(1, 6))
    levels = nominal_levels(sizes, ALPHA)
    looks = [
        (run_test(DEFAULT, gaps[:seen], seed, level), level)
        for seen, level in zip(sizes, levels, strict=True)
    ]
    yield DEFAULT, "false verdict", any(test.p_value <= level for test, level in looks)
    yield DEFAULT, "power", any(test.low > -EFFECT for test, _ in looks)


def in_families(draw, random, seed, size, _, counted):
    """Families of 1 to 4 datasets, which share four fifths of their variance."""
    labels = np.repeat(np.arange(size), np.resize([1, 1, 2, 4], size))[:size]
    both = draw(random, 1, 2 * size)[0]
    gaps = 0.8**0.5 * both[labels] + 0.2**0.5 * both[size:]
    test = run_test(DEFAULT, by_unit(gaps, labels) if counted else gaps, seed)
    yield DEFAULT, "false verdict", test.p_value <= ALPHA
    yield DEFAULT, "power", test.low > -EFFECT


def with_failures(scores, draw, random, seed, size, comparisons):
    """The truth is each test's own: the mean or the median difference over all the datasets."""
    baseline, *rivals = random.permutation(scores.shape[1])[: comparisons + 1]
    every = (scores[:, rivals] - scores[:, [baseline]]).T
    every = every[np.nanstd(every, axis=1) > 0]
    drawn = every[:, random.integers(every.shape[1], size=size)]
    for name, centre in ((DEFAULT, np.nanmean), ("sign", np.nanmedian)):
        tests = [
            run_test(name, own, seed) if name == DEFAULT else paired.sign_test(own[~np.isnan(own)], ALPHA)
            for own in drawn - centre(every, axis=1)[:, None]
            if np.sum(~np.isnan(own)) >= guarded.FEWEST
        ]
        yield name, "false verdict", any(family.adjusted_difference(tests) <= ALPHA)


def own_mean(draw, random, seed, size, _):
    """One learner's scores, from a source that is a table of them."""
    scores = draw.args[0][:, random.integers(draw.args[0].shape[1])]
    drawn = random.choice(scores := scores[~np.isnan(scores)], size)
    test, bca = run_test(DEFAULT, drawn, seed), bca_interval(drawn, ALPHA, seed)
    yield DEFAULT, "coverage", test.low <= scores.mean() <= test.high
    yield "bca", "coverage", bca[0] <= scores.mean() <= bca[1]


def failure_settings(folder):
    published, failed = survival(folder)
    scores = {
        policy: with_stand_ins(np.where(failed, np.nan, published), failed, MEASURES["auc"], policy)
        for policy in ("drop", "worst-learner", "worst-possible")
    }
    for (setting, own), size, comparisons in product(
        (scores | {"the source's fallback": published}).items(), (12, 24, 50), (1, 5)
    ):
        yield "failures", setting, partial(with_failures, own), size, comparisons


def settings(source, folder):
    """The design, its setting, the simulation, the datasets and the comparisons."""
    most = 19 if source == "survival" else 20  # it has 20 learners
    for size in (3, 5, *SIZES, 260):
        yield "datasets", "complete", one_comparison, size, 1
    for size in SIZES:
        for comparisons in (2, 5, most, *MANY.get(source, ())):
            yield "datasets", "complete", several, size, comparisons
    for size, comparisons in ((24, 5), (24, most), (50, 5)):
        yield "datasets", "complete", power_of_several, size, comparisons
    yield "datasets", "a fifth missing", partial(several, missing=0.2), 30, 5
    if source == "survival":
        yield from failure_settings(folder)
    if source in ("TabArena", "time series", "survival"):
        for size in (8, 12, 24, 50):
            yield "own mean", "a learner's mean", own_mean, size, 1
    for size in (50, 100):
        yield "looks", "five looks", five_looks, size, 1
    yield "families", "families ignored", partial(in_families, counted=False), 60, 1
    yield "families", "families counted", partial(in_families, counted=True), 60, 1


def measure(source, draw, design, setting, simulate, size, comparisons, studies):
    random = np.random.default_rng([crc32(f"{source} {setting}".encode()), size, comparisons])
    found = defaultdict(list)
    for study in range(studies):
        # A bootstrap's draws are kept for each seed, so a seed serves many studies.
        for test, quantity, outcome in simulate(draw, random, study // 100, size, comparisons):
            found[test, quantity].append(outcome)
    place = {"design": design, "source": source, "setting": setting, "size": size, "comparisons": comparisons}
    return [
        place | {"test": test, "quantity": quantity, "rate": round(np.mean(own), 4), "studies": studies}
        for (test, quantity), own in found.items()
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--studies", type=int, default=2000)
    parser.add_argument("--designs", nargs="+")
    parser.add_argument("--sources", nargs="+")
    parser.add_argument("--comparisons", nargs="+", type=int)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    submit = get_reusable_executor(options.jobs, env=ONE_THREAD).submit
    running = [
        submit(measure, source, draw, *setting, options.studies)
        for source, draw in sources(options.folder).items()
        for setting in settings(source, options.folder)
        if source in (options.sources or [source])
        and setting[0] in (options.designs or [setting[0]])
        and setting[-1] in (options.comparisons or [setting[-1]])
    ]
    measured = pd.DataFrame([row for job in running for row in job.result()])
    record(measured, by=("design", "source", "setting", "size", "comparisons"))


if __name__ == "__main__":
    main()
