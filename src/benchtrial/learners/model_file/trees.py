"""Rows go down a model file's trees. The compiled kernels check no bounds, so they never see a stranger's file."""

from collections.abc import Iterator

import numpy as np

from .columns import Columns
from .parts import LEAF, SavedForest, SavedTree


def leaves_reached(forest: SavedForest, columns: Columns) -> Iterator[tuple[SavedTree, np.ndarray]]:
    matrix = np.array([columns[name] for name in forest.features])
    categorical = np.array([name in forest.levels for name in forest.features])
    for tree in forest.trees:
        feature, value, left = np.array(tree.feature), np.array(tree.value), np.array(tree.left)
        to_right = np.sort([(place << 32) + level for place, own in enumerate(tree.subsets) for level in own])
        node = np.zeros(matrix.shape[1], np.int64)
        rows = np.flatnonzero(feature[node] != LEAF)
        while len(rows):
            at = node[rows]
            cells = matrix[feature[at], rows]
            right = cells > value[at]
            if (by_level := categorical[feature[at]]).any():
                keys = (value[at[by_level]].astype(np.int64) << 32) + cells[by_level].astype(np.int64)
                right[by_level] = to_right.searchsorted(keys, "right") > to_right.searchsorted(keys)
            node[rows] = left[at] + right
            rows = rows[feature[node[rows]] != LEAF]
        yield tree, node


def votes(forest: SavedForest, columns: Columns, rows: int, n_classes: int) -> np.ndarray:
    """It gives rows by classes: each one's share of the trees."""
    counts = np.zeros((rows, n_classes))
    for tree, leaves in leaves_reached(forest, columns):
        counts[np.arange(rows), np.array(tree.value)[leaves].astype(int)] += 1
    return counts / len(forest.trees)


def mean_values(forest: SavedForest, columns: Columns, rows: int) -> np.ndarray:
    values = (np.array(tree.value)[leaves] for tree, leaves in leaves_reached(forest, columns))
    return sum(values, np.zeros(rows)) / len(forest.trees)


def mean_risks(forest: SavedForest, columns: Columns, rows: int, times: np.ndarray) -> np.ndarray:
    """It gives rows by times."""
    risks = np.zeros((rows, len(times)))
    for tree, leaves in leaves_reached(forest, columns):
        steps = tree.steps
        assert steps
        rises = np.zeros((len(tree.value), len(times) + 1))
        np.add.at(rises, (np.array(steps.node, int), times.searchsorted(steps.time)), steps.rise)
        risks += rises[leaves, :-1]
    return np.minimum(risks.cumsum(axis=1) / len(forest.trees), 1)
