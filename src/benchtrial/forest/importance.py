"""What the rows that a tree did not draw say about it: its votes, and the cost of shuffling a feature."""

import numpy as np

from .compiled import Pointer, entry_point, kernel, pointer
from .layout import LEAF, REGRESSION, Settings, Trees
from .predict import find_leaves
from .sampling import draw_rows, random_below, seed_tree


@entry_point
def score_out_of_bag(
    trees: Trees,
    first: int,
    settings: Settings,
    levels: np.ndarray,
    n_classes: int,
    matrix: np.ndarray,
    target: np.ndarray,
    votes: np.ndarray,
    voters: np.ndarray,
    rises: np.ndarray,
    scratch: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray],
) -> None:
    """Add to `votes` and `voters`. If `rises` has a line per tree, write each feature's rise in loss there."""
    state, times_drawn, left_out, held, walk, used = scratch
    n_rows, n_features = matrix.shape
    random, leaves, categorical = pointer(state), pointer(walk), levels.any()
    for tree in range(len(trees.root) - 1):
        root, n_out = trees.root[tree], 0
        seed_tree(random, settings.seed, first + tree)
        draw_rows(random, n_rows, settings.replace, pointer(left_out), pointer(times_drawn))
        for row in range(n_rows):
            if times_drawn[row] == 0:
                left_out[n_out] = row
                for feature in range(n_features):
                    held[n_out, feature] = matrix[row, feature]
                n_out += 1
        find_leaves(trees, root, levels, categorical, pointer(held), n_out, walk)
        for i in range(n_out):
            voters[left_out[i]] += 1
            if n_classes == REGRESSION:
                votes[left_out[i], 0] += trees.value[leaves[i]]
            else:
                votes[left_out[i], int(trees.value[leaves[i]])] += 1
        if len(rises) == 0 or n_out == 0:
            continue

        loss = _mean_loss(trees.value, leaves, target, left_out, n_out, n_classes)
        for node in range(root, trees.root[tree + 1]):
            feature = trees.feature[node]
            if feature == LEAF or used[feature] == first + tree:
                continue
            used[feature] = first + tree
            for i in range(1, n_out):
                j = random_below(random, i + 1)
                held[i, feature], held[j, feature] = held[j, feature], held[i, feature]
            find_leaves(trees, root, levels, categorical, pointer(held), n_out, walk)
            rises[first + tree, feature] = (
                _mean_loss(trees.value, leaves, target, left_out, n_out, n_classes) - loss
            )
            for i in range(n_out):
                held[i, feature] = matrix[left_out[i], feature]


@kernel
def _mean_loss(
    values: np.ndarray, leaves: Pointer, target: np.ndarray, rows: np.ndarray, n_rows: int, n_classes: int
) -> float:
    """The error rate, or the mean squared error."""
    loss = 0.0
    for i in range(n_rows):
        error = values[leaves[i]] - target[rows[i]]
        loss += error * error if n_classes == REGRESSION else 1.0 * (error != 0)
    return loss / n_rows
