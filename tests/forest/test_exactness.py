"""Every split of every tree is checked against a brute-force search."""

import zlib
from itertools import combinations, product

import numpy as np
import pytest

from benchtrial import forest as engine
from benchtrial.forest import machine_code
from benchtrial.forest.layout import LEAF
from benchtrial.forest.voting import SetPoll, WalkingPoll


def scrambled(state):
    """SplitMix64's output function."""
    state %= 2**64
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        state = (state ^ (state >> shift)) * factor % 2**64
    return state


def weights_of(settings, tree, rows):
    """How often the tree drew each row."""
    step, weights, wanted = 0x9E3779B97F4A7C15, np.zeros(rows), np.ceil(0.632 * rows)
    state = scrambled(scrambled(settings.seed) + tree * step)
    for row in range(rows):
        share = scrambled(state + (row + 1) * step) >> 24
        if settings.replace:
            weights[share * rows >> 40] += 1
        elif share * (rows - row) >> 40 < wanted:
            weights[row], wanted = 1, wanted - 1
    return weights


def impurity(outcomes, weights):
    """Weighted Gini impurity of class indicators, or the sum of squares of a value, for each row of weights."""
    means = weights @ outcomes / weights.sum(axis=-1, keepdims=True)
    return (weights * ((outcomes - means[..., None, :]) ** 2).sum(axis=-1)).sum(axis=-1)


def decrease(outcomes, weights, right):
    """Of one split, or of each in a stack."""
    return impurity(outcomes, weights) - sum(impurity(outcomes, weights * side) for side in (right, ~right))


def best_decrease(matrix, levels, outcomes, weights):
    splits = []
    for column, categorical in zip(matrix.T, levels, strict=True):
        seen = np.unique(column)
        if categorical:
            splits += [
                np.isin(column, subset)
                for size in range(1, len(seen))
                for subset in combinations(seen[1:], size)
            ]
        else:
            splits += [column > value for value in seen[:-1]]
    return decrease(outcomes, weights, np.array(splits)).max() if splits else None


def goes_right(trees, node, levels, column):
    if not levels[trees.feature[node]]:
        return column > trees.value[node]
    codes = column.astype(int)
    return (trees.subsets[int(trees.value[node]) + codes // 64] >> (codes % 64)) & 1 == 1


def random_data(seed, rows, n_classes):
    random = np.random.default_rng(seed)
    columns = [
        random.normal(size=rows),
        random.integers(0, 2, rows),
        random.integers(0, 12, rows) / 3,
        np.ones(rows),
    ]
    columns += [random.permutation(np.arange(rows) % count) for count in (3, 6)]
    signal = columns[0] + columns[1] + columns[5] % 2 + random.normal(size=rows)
    target = (
        np.searchsorted(np.quantile(signal, np.arange(1, n_classes) / n_classes), signal)
        if n_classes
        else signal.round(1) + 1e6
    )
    return np.column_stack(columns).astype(float), np.array([0, 0, 0, 0, 3, 6]), target


@pytest.mark.parametrize("n_classes", [2, 4, 20, engine.REGRESSION])
@pytest.mark.parametrize(
    ("seed", "rows", "replace"), [(0, 12, True), (1, 40, True), (2, 70, False), (3, 260, True)]
)
def test_every_split_is_a_best_one(n_classes, seed, rows, replace):
    matrix, levels, target = random_data(seed, rows, n_classes)
    settings = engine.Settings(matrix.shape[1], -1, 2, replace, seed)
    forest = engine.Forest.grow(engine.prepare(matrix, levels, target, n_classes), settings, 2)
    outcomes = np.eye(n_classes)[target] if n_classes else target[:, None] - 1e6
    (trees,) = forest.batches
    for tree in range(2) if rows < 100 else [1]:  # the brute force is slow
        weights = weights_of(settings, tree, rows)
        assert weights.sum() == (rows if replace else np.ceil(0.632 * rows))
        pending = [(trees.root[tree], np.flatnonzero(weights))]
        while pending:
            node, held = pending.pop()
            best = best_decrease(matrix[held], levels, outcomes[held], weights[held])
            if trees.feature[node] == LEAF:
                assert best is None or best < 1e-7
                totals = weights[held] @ outcomes[held]
                if n_classes:
                    assert totals[int(trees.value[node])] == totals.max()
                else:
                    assert trees.value[node] - 1e6 == pytest.approx(totals[0] / weights[held].sum(), abs=1e-8)
                continue
            column = matrix[held, trees.feature[node]]
            right = goes_right(trees, node, levels, column)
            assert decrease(outcomes[held], weights[held], right) == pytest.approx(best, abs=1e-7)
            assert trees.decrease[node] == pytest.approx(best, abs=1e-6)
            if not levels[trees.feature[node]]:
                assert trees.value[node] == pytest.approx((column[right].min() + column[~right].max()) / 2)
            pending += [(trees.left[node], held[~right]), (trees.left[node] + 1, held[right])]


@pytest.mark.parametrize(("rows", "floor", "bar"), [(9_000, -9, 0), (9_000, 0, 1.5), (70_000, -9, 0)])
def test_sparse_nodes_of_tall_data_are_exact_too(rows, floor, bar):
    """They take the pruned and bitmap paths, and beyond 65,536 distinct values the wider ranks.

    A floor of 0 puts half the rows in one block, and a high bar makes one class rare, so that cuts tie.
    """
    random = np.random.default_rng(rows)
    matrix = np.maximum(random.normal(size=(rows, 2)), floor)
    target = (matrix[:, 0] * matrix[:, 1] + random.normal(size=rows) > bar).astype(int)
    settings = engine.Settings(2, -1, 2, True, 1)
    (trees,) = engine.Forest.grow(engine.prepare(matrix, np.zeros(2), target, 2), settings, 1).batches
    weights = weights_of(settings, 0, rows)
    pending, checked = [(0, np.flatnonzero(weights))], 0
    while pending and checked < 800:
        node, held = pending.pop()
        if trees.feature[node] == LEAF or len(held) < 30:
            continue
        gains = []
        for column in matrix[held].T:
            order = held[np.argsort(column)]
            weight, events = weights[order].cumsum(), (weights * target)[order].cumsum()
            gains.append(
                (
                    events[:-1] ** 2 / weight[:-1]
                    + (events[-1] - events[:-1]) ** 2 / (weight[-1] - weight[:-1])
                )[np.diff(np.sort(column)) > 0].max(initial=0)
            )
        column = matrix[held, trees.feature[node]]
        right = column > trees.value[node]
        assert trees.value[node] == pytest.approx((column[right].min() + column[~right].max()) / 2)
        assert decrease(np.eye(2)[target[held]], weights[held], right) == pytest.approx(
            2 * (max(gains) - events[-1] ** 2 / weight[-1])
        )
        pending += [(trees.left[node], held[~right]), (trees.left[node] + 1, held[right])]
        checked += 1
    assert checked > 100


def test_predictions_are_the_shares_of_the_trees_votes():
    matrix, levels, target = random_data(5, 80, 3)
    training, settings = engine.prepare(matrix, levels, target, 3), engine.Settings(2, -1, 2, True, 5)
    forest, fresh = engine.Forest.grow(training, settings, 15), random_data(6, 30, 3)[0]
    (trees,) = forest.batches
    votes = np.zeros((30, 3))
    for root in trees.root[:-1]:
        for i, row in enumerate(fresh):
            node = root
            while trees.feature[node] != LEAF:
                node = trees.left[node] + goes_right(trees, node, levels, row[[trees.feature[node]]])[0]
            votes[i, int(trees.value[node])] += 1
    np.testing.assert_array_equal(forest.predict(fresh), votes / 15)
    prefixes = [shares for shares, _ in engine.grow_and_predict(training, settings, fresh, [15, 400])]
    np.testing.assert_array_equal(prefixes[0], votes / 15)


@pytest.mark.parametrize(
    ("n_classes", "digest"),
    [(2, 1577759593), (4, 967840288), (20, 2946177537), (engine.REGRESSION, 2775706882)],
)
def test_a_seed_keeps_its_forest_from_release_to_release(n_classes, digest):
    """Ties included. A faster kernel must not move the scores of a published study."""
    random = np.random.RandomState(0)
    matrix = np.column_stack([random.randint(count, size=3000) for count in (2, 9, 700, 10**6, 5, 40)])
    target = (matrix[:, :3].sum(axis=1) // 90 + random.randint(3, size=3000) * matrix[:, 4]) % (
        n_classes or 99
    )
    training = engine.prepare(matrix.astype(float), np.array([0, 0, 0, 0, 5, 40]), target, n_classes)
    forest = engine.Forest.grow(training, engine.Settings(2, -1, 2, True, 1), 10)
    assert zlib.crc32(np.concatenate([trees.feature for trees in forest.batches])) == digest


@pytest.mark.parametrize(
    ("n_classes", "digests"),
    [
        (2, [3908681621, 2701075805]),
        (4, [1676456685, 339245364]),
        (engine.REGRESSION, [2296704572, 1837815716]),
    ],
)
def test_features_scored_together_give_the_forest_that_they_gave_one_by_one(n_classes, digests):
    """Two words of two-valued features, and then dense ones that go in fours."""
    for counts, digest in zip([(2,) * 69 + (7,), (5, 30, 200) * 4], digests, strict=True):
        random = np.random.RandomState(0)
        matrix = np.column_stack([random.randint(count, size=600) for count in counts]).astype(float)
        target = (matrix[:, 0] + matrix[:, -1] // 3 + random.randint(2, size=600)) % (n_classes or 99)
        training = engine.prepare(matrix, np.zeros(len(counts)), target, n_classes)
        forest = engine.Forest.grow(training, engine.Settings(9, -1, 2, True, 1), 10)
        assert zlib.crc32(np.concatenate([trees.feature for trees in forest.batches])) == digest


def test_a_processor_without_avx512_grows_the_same_forest(monkeypatch):
    monkeypatch.setattr(machine_code, "_has_avx512", lambda: False)
    test_a_seed_keeps_its_forest_from_release_to_release(engine.REGRESSION, 2775706882)


@pytest.mark.parametrize("rows", [1, 511, 1100])
def test_sets_of_rows_get_the_votes_that_walking_rows_do(rows):
    matrix, levels, target = random_data(7, 300, 3)
    matrix[:, 3], levels[3] = np.arange(300) % 70, 70
    forest = engine.Forest.grow(
        engine.prepare(matrix, levels, target, 3), engine.Settings(2, -1, 2, True, 7), 200
    )
    fresh = random_data(8, rows, 3)[0]
    fresh[:, 3] = np.arange(rows) % 71  # the last level is unseen
    first = forest.batches[0]
    fresh[:40, 0] = first.value[first.feature == 0][: min(rows, 40)]  # on a threshold
    polls = [poll(fresh, forest.levels, 3) for poll in (SetPoll, WalkingPoll)]
    for poll, trees in product(polls, forest.batches):
        poll.add(trees)
    np.testing.assert_array_equal(polls[0].totals(), polls[1].totals())


def test_counted_and_sorted_columns_get_the_same_ranks():
    column = np.array([3.0, -2, 3, 0, -0.0, 1])
    matrix = np.column_stack([column / 2, column, column * 5e307, column + 2.0**52, 2 * column + 2.0**54])
    training = engine.prepare(matrix, np.zeros(5), np.zeros(6), 2)
    for ranks, own, start in zip(training.ranks, matrix.T, training.first_distinct, strict=False):
        np.testing.assert_array_equal(ranks, np.unique(own, return_inverse=True)[1])
        np.testing.assert_array_equal(training.distinct[start:][ranks], own)
