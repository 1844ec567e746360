"""The survival forest against brute force and the textbook estimators."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from benchtrial.forest import Settings
from benchtrial.forest.layout import COMPETING, EVENT, LEAF
from benchtrial.forest.survival import SurvivalTraining, curve_at, curve_total


def cohort(rows, seed, tied=False, competing=False, levels=(4, 9, 25)):
    random = np.random.RandomState(seed)
    numbers = [random.randn(rows), *(random.randint(0, n, rows) for n in (2, 7, 60, 300))]
    categories = [random.permutation(np.arange(rows) % n) for n in levels]
    matrix = np.column_stack([*numbers, *categories]).astype(float)
    rate = np.exp(0.7 * matrix[:, 0] + 0.5 * matrix[:, 1] + np.sin(matrix[:, 5:]).sum(axis=1) / 2)
    ends = random.exponential(size=(rows, 3)) * np.c_[np.full(rows, 1.5), 1 / rate, np.full(rows, 2.0)]
    ends = ends if competing else ends[:, :2]
    time = np.ceil(ends.min(axis=1) * 8) if tied else ends.min(axis=1)
    return matrix, np.array([0] * 5 + list(levels)), time, ends.argmin(axis=1)


def grown(data, n_trees=2, candidates=None, leaf=3, split=2, depth=-1, replace=True, seed=0, threads=1):
    training = SurvivalTraining(*data)
    settings = Settings(candidates or data[0].shape[1], depth, split, replace, seed)
    return training, training.grow(settings, leaf, n_trees, threads)


def each_tree(training, forest):
    """It gives the batch, the root, and how often each row was drawn."""
    for trees in forest.forest.batches:
        for root, stop in zip(trees.root[:-1], trees.root[1:], strict=True):
            weights = np.zeros(len(training.order))
            for leaf in root + np.flatnonzero(trees.feature[root:stop] == LEAF):
                listed = trees.subsets[trees.left[leaf] :].view(np.uint32)[: int(trees.value[leaf])]
                weights[training.order[listed & 0xFFFFFF]] += listed >> 24
            yield trees, root, weights


def goes_right(trees, node, matrix, levels):
    column = matrix[:, trees.feature[node]]
    if not levels[trees.feature[node]]:
        return column > trees.value[node]
    codes = column.astype(int)
    return (trees.subsets[int(trees.value[node]) + codes // 64] >> codes % 64) & 1 == 1


def risk_table(time, event, weights):
    times = np.unique(time[event])
    return (time[:, None] >= times) * weights[:, None], (time[:, None] == times) * (event * weights)[:, None]


def log_rank(lefts, time, event, weights):
    """It gives the chi-squared of each line of `lefts`, or -1 where it has no variance."""
    at_risk, died = risk_table(time, event, weights)
    n, d, share = at_risk.sum(axis=0), died.sum(axis=0), lefts @ at_risk / at_risk.sum(axis=0)
    variance = (d * share * (1 - share) * (n - d) / np.maximum(n - 1, 1)).sum(axis=1)
    excess = (lefts @ died - d * share).sum(axis=1)
    return np.where(variance > 1e-12, excess**2 / np.maximum(variance, 1e-12), -1)


def all_splits(column, is_category, time, event, weights):
    values = np.unique(column)
    if not is_category:
        return column <= values[:, None]
    if len(values) <= 10:
        subsets = [one for size in range(len(values)) for one in combinations(range(len(values) - 1), size)]
        inside = np.array([[i in one for i in range(len(values))] for one in subsets])
        return inside[:, values.searchsorted(column)]
    at_risk, died = risk_table(time, event, weights)
    residuals = died.sum(axis=1) - at_risk @ (died.sum(axis=0) / at_risk.sum(axis=0))
    means = np.array([residuals[column == v].sum() / weights[column == v].sum() for v in values])
    if np.diff(np.sort(means)).min() < 1e-9:
        return None  # the order is not settled
    return means[values.searchsorted(column)] <= means[:, None]


def test_the_brute_force_statistic_is_scipys():
    matrix, _, time, status = cohort(80, 0, tied=True)
    left = matrix[:, 1] == 0
    sides = [stats.CensoredData.right_censored(time[side], status[side] == 0) for side in (left, ~left)]
    found = log_rank(left[None], time, status == EVENT, np.ones(80))[0]
    assert found == pytest.approx(stats.logrank(*sides).statistic ** 2)


@pytest.mark.parametrize(
    ("rows", "kind", "options"),
    [
        (300, {}, {}),
        (300, {"tied": True}, {"leaf": 1}),
        (300, {"competing": True}, {"replace": False, "split": 20}),
        (300, {"competing": True, "tied": True}, {"leaf": 7}),
        (400, {"levels": (130,)}, {"depth": 3}),
        (1400, {"levels": ()}, {"depth": 4, "n_trees": 1}),
        (5, {"levels": (3,)}, {"leaf": 1, "n_trees": 20}),
    ],
)
def test_every_split_is_the_best_and_every_leaf_has_none(rows, kind, options):
    matrix, levels, time, status = data = cohort(rows, rows, **kind)
    time, event = np.where(status == COMPETING, np.inf, time), status == EVENT
    fewest, checked = options.get("leaf", 3), 0
    for trees, root, weights in each_tree(*grown(data, **options)):
        assert weights.sum() == (rows if options.get("replace", True) else np.ceil(0.632 * rows))
        pending = [(root, np.flatnonzero(weights), 0)]
        while pending:
            node, own, depth = pending.pop()
            fate, best, settled = (time[own], event[own], weights[own]), -1, True
            if len(own) >= options.get("split", 2) and depth != options.get("depth"):
                for column, is_category in zip(matrix[own].T, levels, strict=True):
                    if (lefts := all_splits(column, is_category, *fate)) is None:
                        settled = False
                        continue
                    allowed = np.minimum(lefts.sum(axis=1), (~lefts).sum(axis=1)) >= fewest
                    best = max(best, log_rank(lefts[allowed], *fate).max(initial=-1))
            if trees.feature[node] == LEAF:
                assert (best, trees.value[node]) == (-1, len(own))
                continue
            right = goes_right(trees, node, matrix[own], levels)
            found = log_rank(right[None], *fate)[0]
            assert found >= max(best - 1e-8, 0)
            assert not settled or found == pytest.approx(best, abs=1e-8)
            assert min(right.sum(), (~right).sum()) >= fewest
            column = matrix[own, trees.feature[node]]
            if n_levels := levels[trees.feature[node]]:
                unseen = goes_right(trees, node, np.full((1, len(levels)), n_levels), levels)[0]
                assert unseen == (weights[own][right].sum() > weights[own][~right].sum())
            else:
                assert trees.value[node] == pytest.approx((column[right].min() + column[~right].max()) / 2)
            pending += [(trees.left[node] + side, own[right == side], depth + 1) for side in (0, 1)]
            checked += 1
    assert checked >= 7


def leaves_of(trees, root, matrix, levels):
    reached = np.full(len(matrix), root)
    while (open_nodes := np.unique(reached[trees.feature[reached] != LEAF])).size:
        for node in open_nodes:
            here = reached == node
            reached[here] = trees.left[node] + goes_right(trees, node, matrix[here], levels)
    return reached


def textbook_curves(time, status, weights, wanted):
    """It gives the Nelson-Aalen and the Aalen-Johansen estimates."""
    hazard, incidence, free = np.zeros(len(wanted)), np.zeros(len(wanted)), 1.0
    for now in np.unique(time):
        at_risk, ends = weights[time >= now].sum(), time == now
        rate = weights[ends & (status == EVENT)].sum() / at_risk
        hazard, incidence = hazard + rate * (wanted >= now), incidence + free * rate * (wanted >= now)
        free *= 1 - weights[ends & (status > 0)].sum() / at_risk
    return hazard, incidence


@pytest.mark.parametrize("competing", [False, True])
@pytest.mark.parametrize("tied", [False, True])
def test_predictions_are_the_mean_of_the_leaves_textbook_curves(tied, competing):
    matrix, levels, time, status = data = cohort(120, 1, tied, competing)
    training, forest = grown(data, 4, candidates=2, leaf=6)
    wanted, each, left_out = np.r_[-1, forest.times[::2], 1e9], [], []
    for trees, root, weights in each_tree(training, forest):
        leaves = leaves_of(trees, root, matrix, levels)
        drawn = {leaf: (leaves == leaf) & (weights > 0) for leaf in set(leaves)}
        curves = {
            leaf: textbook_curves(time[own], status[own], weights[own], wanted) for leaf, own in drawn.items()
        }
        each.append([curves[leaf] for leaf in leaves])
        left_out.append(weights == 0)
    hazard, incidence = np.mean(each, axis=0).transpose(1, 0, 2)
    assert forest.predict(matrix, curve_at(forest.times, wanted, True)) == pytest.approx(hazard)
    assert forest.predict(matrix, curve_at(forest.times, wanted)) == pytest.approx(incidence)
    assert forest.predict(matrix, curve_at(forest.times, wanted[3:5])) == pytest.approx(incidence[:, 3:5])
    repeated = np.arange(40) % 7
    assert forest.predict(matrix[repeated], curve_at(forest.times, wanted)) == pytest.approx(
        incidence[repeated]
    )
    total = curve_total(np.isin(forest.times, wanted) * 2.0, True)
    assert forest.predict(matrix, total)[:, 0] == pytest.approx(2 * hazard[:, 1:-1].sum(axis=1))

    unseen = np.ma.array(np.array(each)[:, :, 1, -1], mask=~np.array(left_out)).mean(axis=0).filled(np.nan)
    found = forest.out_of_bag(matrix, training.order, curve_at(forest.times, wanted[-1:]))
    assert found[:, 0] == pytest.approx(unseen, nan_ok=True)


def test_a_seed_settles_the_forest_whatever_the_threads_and_the_number_of_trees():
    data = cohort(500, 2, competing=True)
    training, forest = grown(data, 150, candidates=2)
    readout = curve_at(forest.times, np.array([0.2, 0.5, 1.0]))
    expected = forest.predict(data[0], readout)
    assert len(forest.forest.batches) > 1
    assert np.array_equal(grown(data, 150, 2, threads=3)[1].predict(data[0], readout, threads=2), expected)
    assert not np.allclose(grown(data, 150, 2, seed=1)[1].predict(data[0], readout), expected)
    (few, _), (every, _) = training.grow_and_predict(forest.forest.settings, 3, data[0], readout, [7, 150])
    assert np.array_equal(few, grown(data, 7, 2)[1].predict(data[0], readout))
    assert np.array_equal(every, expected)


def test_curves_of_dependence_equal_predictions_at_each_point():
    matrix = (data := cohort(200, 3, competing=True))[0]
    forest = grown(data, 10, candidates=3)[1]
    readout, grids = curve_at(forest.times, np.array([0.5])), {0: np.linspace(-2, 2, 5), 6: np.arange(9.0)}
    for feature, curves in zip(grids, forest.individual_curves(matrix, grids, readout), strict=True):
        for point, curve in zip(grids[feature], curves, strict=True):
            varied = np.where(np.arange(8) == feature, point, matrix)
            assert curve == pytest.approx(forest.predict(varied, readout)[:, 0])


def test_a_feature_that_only_hastens_the_competing_event_lowers_the_risk():
    random = np.random.RandomState(0)
    matrix = np.c_[random.randint(0, 2, 4000), random.randint(0, 2, (4000, 3))].astype(float)
    ends = (
        random.exponential(size=(4000, 3))
        / np.c_[np.full(4000, 0.3), np.ones(4000), 0.1 + 2.9 * matrix[:, 0]]
    )
    forest = grown((matrix, np.zeros(4), ends.min(axis=1), ends.argmin(axis=1)), 20, depth=1)[1]
    risks = forest.predict(np.eye(4)[[1, 0]], curve_at(forest.times, np.array([1.0])))[:, 0]
    assert risks == pytest.approx([(1 - np.exp(-total)) / total for total in (1.1, 4)], abs=0.03)


@pytest.mark.parametrize(("rows", "status", "risk"), [(1, 1, 1), (30, 0, 0), (30, 1, 1), (30, 2, 0)])
def test_rows_that_all_end_alike_make_a_root(rows, status, risk):
    matrix = np.arange(float(rows))[:, None]
    forest = grown((matrix, np.zeros(1), np.ones(rows), np.full(rows, status)), 3)[1]
    assert list(forest.forest.batches[0].feature) == [LEAF] * 3
    assert forest.predict(matrix[:1], curve_at(forest.times, np.array([0.5, 1]))).tolist() == [[0, risk]]
