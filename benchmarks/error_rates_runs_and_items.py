"""Measures the false verdicts and the power of the tests over runs and items, beside those of the plain test.

    python benchmarks/error_rates_runs_and_items.py FOLDER [STUDIES] [PART OF A SETTING'S NAME]

FOLDER holds the five files that docs/error-rates.md describes. The table is printed as that page has it.
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import stdtr

from benchtrial.stats.noise import Noise
from benchtrial.stats.runs_and_items import Difference, RunSpread, allowing_for_shared_runs, average_test

ALPHA = 0.05
SHIFT = 2.8  # standard errors, at which a test that knew the variance would have 80% power


def two_sided(difference, variance, freedom):
    return 2 * stdtr(freedom, -abs(difference) / np.sqrt(variance)) if variance > 0 else 1.0


def welch(first, second):
    """Each is runs by benchmarks."""
    parts = [
        (own.var(axis=0, ddof=1) / len(own) / own.shape[1] ** 2, len(own) - 1) for own in (first, second)
    ]
    variance = sum(part.sum() for part, _ in parts)
    freedom = variance**2 / max(sum(part @ part / degrees for part, degrees in parts), 1e-300)
    return two_sided(first.mean() - second.mean(), variance, freedom)


def paired_t(gaps, groups=None):
    sums = gaps - gaps.mean() if groups is None else np.bincount(groups, gaps - gaps.mean())
    return two_sided(gaps.mean(), sums @ sums / len(gaps) ** 2 * len(sums) / (len(sums) - 1), len(sums) - 1)


def of_runs(first, second):
    return Difference(
        (first.mean(), second.mean()), tuple(RunSpread(len(own), own.var(ddof=1)) for own in (first, second))
    )


def runs(scores, counts, benchmarks, shared, random, shift):
    columns = random.choice(scores.shape[1], benchmarks, replace=False)
    rows = [
        random.choice(len(scores), sum(counts), replace=False) for _ in range(1 if shared else benchmarks)
    ]
    first, second = np.split(scores[np.transpose(rows), columns], counts[:1])
    own = scores[:, columns]
    variance = own.sum(axis=1).var() if shared else own.var(axis=0).sum()
    first = first + shift * np.sqrt(variance * sum(1 / count for count in counts)) / benchmarks
    each = [of_runs(*both) for both in zip(first.T, second.T, strict=True)]
    if benchmarks == 1:
        return each[0].test(ALPHA), welch(first, second)
    units = np.arange(benchmarks)
    test = average_test(np.array([one.value for one in each]), [one.noise for one in each], units, ALPHA)
    if not isinstance(test, str):
        test = allowing_for_shared_runs(test, [first, second], Noise(), units, ALPHA)
    return test, welch(first, second)


def dealt(correct, count, random, shift):
    """Two real models' items are drawn, and each on which they differ goes to one of them at random."""
    both = correct[random.choice(len(correct), 2, replace=False)]
    lead = min(shift / 2 / np.sqrt(max(count * np.mean(both[0] != both[1]), 1)), 0.5)
    low, high = np.sort(both[:, random.integers(both.shape[1], size=count)], axis=0)
    won = random.random(count) < 0.5 + lead
    return np.where(won, high, low)[None], np.where(won, low, high)[None]


def items(correct, count, random, shift):
    first, second = dealt(correct, count, random, shift)
    return Difference.on_items([first, second], None).test(ALPHA), paired_t((first - second)[0])


def items_of_benchmarks(correct, counts, random, shift):
    each = [Difference.on_items(dealt(correct, count, random, shift / 2), None) for count in counts]
    gaps = np.array([one.value for one in each])
    variances = np.array([one.noise.variance for one in each]) - gaps**2 / counts
    plain = two_sided(gaps.sum(), variances @ (counts / (counts - 1)), counts.sum() - len(counts))
    return average_test(gaps, [one.noise for one in each], np.arange(len(counts)), ALPHA), plain


def averaged(gaps, count, random, shift):
    own = random.choice(gaps - gaps.mean(), count) + shift * gaps.std() / np.sqrt(count)
    return Difference.on_items([own[None], np.zeros((1, count))], None).test(ALPHA), paired_t(own)


def clusters(correct, members, count, random, shift):
    """Two real systems swap their results in each repository at random. With no count, each is used once."""
    chosen = [members[i] for i in random.integers(len(members), size=count)] if count else members
    groups = np.repeat(np.arange(len(chosen)), [len(own) for own in chosen])
    first, second = correct[random.choice(len(correct), 2, replace=False)][:, np.concatenate(chosen)]
    gaps = (first - second) * random.choice([-1, 1], len(chosen))[groups]
    gaps = gaps + shift * np.linalg.norm(np.bincount(groups, gaps)) / len(gaps)
    test = Difference.on_items([gaps[None], np.zeros((1, len(gaps)))], groups).test(ALPHA)
    return test, paired_t(gaps, groups)


def models_as_runs(correct, counts, count, random, shift):
    chosen = correct[random.choice(len(correct), sum(counts), replace=False)]
    first, second = np.split(chosen[:, random.integers(correct.shape[1], size=count)], counts[:1])
    variance = correct.mean(axis=1).var() + chosen.var(axis=0, ddof=1).mean() / count
    first = first + shift * np.sqrt(variance * sum(1 / own for own in counts))
    plain = welch(first.mean(axis=1)[:, None], second.mean(axis=1)[:, None])
    return Difference.on_items([first, second], None).test(ALPHA), plain


def answers_as_runs(answers, answered, count, random, shift):
    """Two real models swap their answers to each item at random."""
    both = random.permuted(answers[:, :, random.integers(answers.shape[2], size=count)], axis=1)[:, :answered]
    first, second = np.where(random.random(count) < 0.5, both, both[::-1])
    first = first + shift * np.linalg.norm((first - second).mean(axis=0)) / count
    return Difference.on_items([first, second], None).test(ALPHA), paired_t((first - second).mean(axis=0))


def settings(folder):
    bert = pd.read_csv(folder / "bert-100-seeds.csv").iloc[:100, 1:].astype(float)
    overall, every = bert[["Overall accuracy"]].to_numpy(), bert.to_numpy()
    for counts in ((2, 2), (2, 5), (3, 3), (3, 5), (3, 10), (5, 5)):
        yield f"{counts[0]} runs against {counts[1]}", partial(runs, overall, counts, 1, False)
    yield "3 against 3, any of the 38 scores", partial(runs, every, (3, 3), 1, False)
    alike = np.random.default_rng(0).multivariate_normal(np.zeros(6), (np.eye(6) + 1) / 2, 2000)
    for count in (3, 5):
        name = f"6 benchmarks, {count} runs each"
        yield f"{name}, trained apart", partial(runs, every, (count, count), 6, False)
        yield f"{name}, the same runs on all", partial(runs, every, (count, count), 6, True)
        yield f"{name}, made up with a correlation of 0.5", partial(runs, alike, (count, count), 6, True)

    labels = pd.read_csv(folder / "cifar10-predictions.csv.gz")
    cifar = labels.drop(columns="label").eq(labels["label"], axis=0).astype(float)
    best = cifar[cifar.mean().nlargest(5).index].to_numpy().T.copy()
    code = pd.read_json(folder / "humaneval-plus.jsonl", lines=True)
    code = code.pivot(index="model", columns="example_id", values="pass1").to_numpy(float)
    for count in (20, 200, 2000):
        yield f"{count:,} items", partial(items, code, count)
        yield f"{count:,} items, accuracy {best.mean():.2f}", partial(items, best, count)
    yield "4 benchmarks of 20 to 200 items", partial(items_of_benchmarks, code, np.array([20, 30, 100, 200]))
    gpqa = pd.read_csv(folder / "gpqa-epochs.csv").set_index(["model_id", "epoch", "item_id"])["score"]
    answers = gpqa.unstack().to_numpy().reshape(2, 5, -1)
    for count in (10, 20, 200):
        yield f"{count} items of 5 answers", partial(averaged, (answers[0] - answers[1]).mean(axis=0), count)

    swe = pd.read_csv(folder / "swebench.csv.gz")
    swe = swe.pivot(index=["repository", "instance"], columns="system", values="resolved")
    members, solved = list(swe.groupby("repository").indices.values()), swe.to_numpy(float).T.copy()
    yield "SWE-bench's 12 clusters", partial(clusters, solved, members, None)
    for count in (5, 8, 20, 50):
        yield f"{count} clusters drawn from those", partial(clusters, solved, members, count)
    for count in (8, 50):
        small = [own[:20] for own in members]
        yield f"{count} clusters, cut to 20 items at most", partial(clusters, solved, small, count)

    near = cifar[cifar.mean().sort_values().index[-16:-4]].to_numpy().T.copy()
    for counts in ((2, 2), (3, 3), (5, 5)):
        crossed = f"{counts[0]} runs crossed with"
        yield f"{crossed} 200 items, unlike runs", partial(models_as_runs, code, counts, 200)
        yield f"{crossed} 1,000 items, like runs", partial(models_as_runs, near, counts, 1000)
        yield f"{crossed} 200 items, answers as runs", partial(answers_as_runs, answers, counts[0], 200)


def rates(study, studies, shift):
    random = np.random.default_rng(1)
    found = (study(random, shift) for _ in range(studies))
    p_values = [(1.0 if isinstance(test, str) else test.p_value, plain) for test, plain in found]
    return 100 * np.mean(np.array(p_values) <= ALPHA, axis=0)


def main(folder, studies=2000, only=""):
    print("| Setting | False verdicts | The plain test's | Power | The plain test's |\n|---|---|---|---|---|")
    for name, study in settings(Path(folder)):
        if only in name:
            false, power = (rates(study, int(studies), shift) for shift in (0, SHIFT))
            print(
                f"| {name} | {false[0]:.1f} | {false[1]:.1f} | {power[0]:.0f} | {power[1]:.0f} |", flush=True
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
