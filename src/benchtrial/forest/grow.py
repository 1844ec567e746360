"""Grow trees, depth first, into arrays that the caller provides."""

import numpy as np

from .candidates import Features, best_feature
from .categories import (
    in_subset,
    subset_words,
    write_subset,
)
from .compiled import Pointer, advance, entry_point, kernel, pointer
from .cuts import next_rank
from .gains import NO_GAIN, pick_cut, weight_of
from .layout import LEAF, REGRESSION, Classes, Cuts, Node, Scratch, Settings, Training, Trees
from .outcomes import (
    count_classes,
    mean_and_reach,
    pack_classes,
    tally_in_fixed_point,
    unpack_classes,
    vote_of_two,
)
from .sampling import draw_rows, seed_tree
from .workspace import PENDING_FIELDS, Workspace


@entry_point
def grow_trees(
    training: Training, settings: Settings, first: int, stop: int, work: Workspace, trees: Trees
) -> int:
    """Grow trees `first` to `stop` - 1, or as many of them as `trees` has room for. Returns their number."""
    n_features, n_rows = training.ranks.shape
    n_classes, target, random = training.n_classes, pointer(training.target), pointer(work.random)
    shift = int(np.log2(n_rows)) + 1
    features = Features(
        n_features,
        n_rows,
        pointer(training.ranks),
        pointer(training.distinct),
        pointer(training.first_distinct),
        pointer(training.levels),
        _line(work.by_feature, 0),
        _line(work.by_feature, 1),
    )
    scratch = Scratch(
        _line(work.scratch, 0),
        _line(work.scratch, 1),
        _line(work.scratch, 2),
        _line(work.scratch, 3),
        pointer(work.floats),
        _line(work.scratch, 4),
        _line(work.rows, 2),
        _line(work.tallies, 2),
    )
    classes = Classes(
        n_classes,
        target,
        _line(work.by_class, 0),
        _line(work.by_class, 1),
        pointer(work.by_level),
        _line(work.by_class, 2),
        _line(work.by_class, 3),
        _line(work.by_class, 4),
        _line(work.by_class, 5),
        _line(work.by_class, 6),
        _line(work.by_class, 7),
    )
    fields = _line(work.by_class, 8)
    one = Cuts(_line(work.cut_ranks, 0), _line(work.cut_lefts, 0), _line(work.cut_gains, 0))
    other = Cuts(_line(work.cut_ranks, 1), _line(work.cut_lefts, 1), _line(work.cut_gains, 1))
    rows, tallies, half = pointer(work.rows), pointer(work.tallies), work.rows.shape[1]
    pending, subsets = pointer(work.pending), pointer(trees.subsets)
    features_out, lefts_out = pointer(trees.feature), pointer(trees.left)
    values_out, decreases_out = pointer(trees.value), pointer(trees.decrease)

    n_nodes = n_words = 0
    for tree in range(first, stop):
        trees.root[tree - first] = n_nodes
        if n_nodes + 2 * n_rows > len(trees.feature):
            return tree - first
        seed_tree(random, settings.seed, tree)
        draw_rows(random, n_rows, settings.replace, scratch.few_rows, pointer(work.times_drawn))
        size, total = _tally_sample(pointer(work.times_drawn), n_rows, classes, shift, rows, tallies)
        for feature in range(n_features):
            features.order[feature], features.constant_until[feature] = feature, 0
        n_pending = _push(pending, 0, n_nodes, 0, size, 0, total)
        n_nodes += 1
        n_packed = packed_until = 0  # nodes that start before this row position lie below a packed one

        while n_pending:
            n_pending -= PENDING_FIELDS
            top = advance(pending, n_pending)
            at, start, size, depth, total = top[0], top[1], top[2], top[3], top[4]
            source, destination = start + (depth & 1) * half, start + (~depth & 1) * half
            node = Node(advance(rows, source), advance(tallies, source), size, total, shift, fields, 0)
            weight = weight_of(total, shift)

            # A split must gain more than `least`, and none can gain more than `most`.
            least, most, scale = NO_GAIN, np.inf, 1.0
            if n_classes == 2:
                values_out[at] = vote_of_two(total, shift, random)
                most, scale = float(total >> shift) * (weight - (total >> shift)), 2.0
                pure, members = most == 0, size
            elif n_classes == REGRESSION:
                values_out[at], reach = mean_and_reach(node, target, scratch.floats)
                pure, members = reach == 0, weight
            else:
                if start >= packed_until:
                    label = count_classes(node, classes, random)
                    n_packed, total = pack_classes(node, classes, label)
                    packed_until = start + size if n_packed else 0
                n_fields = 0
                if start < packed_until:
                    label, n_fields = unpack_classes(total, shift, classes, n_packed, fields, random)
                node, values_out[at] = (
                    Node(node.rows, node.tallies, size, total, shift, fields, n_fields),
                    label,
                )
                pure, members = classes.total[label] == weight, size
                if n_fields == 1:
                    most = 2.0 * classes.total[label] * (weight - classes.total[label])
            features_out[at] = LEAF
            if pure or depth == settings.max_depth or (members < settings.min_samples_split and depth > 0):
                continue
            if n_classes == REGRESSION:
                total, unit = tally_in_fixed_point(node, scratch.floats, values_out[at], reach)
                node = Node(node.rows, node.tallies, size, total, shift, fields, 0)
                least, scale = float(weight) ** 2, unit * unit  # more than rounding alone can give

            feature, gain, cuts, count = best_feature(
                node,
                start,
                features,
                settings.max_features,
                least,
                most,
                one,
                other,
                classes,
                scratch,
                random,
            )
            if feature == LEAF:
                continue
            chosen = pick_cut(cuts, count, gain, random)
            rank, left_total, levels = cuts.rank[chosen], cuts.left[chosen], features.levels[feature]
            features_out[at], lefts_out[at], decreases_out[at] = feature, n_nodes, scale * gain / weight
            subset = advance(subsets, n_words)
            if levels:
                values_out[at] = n_words
                n_words += subset_words(levels)
                if n_words > len(trees.subsets):
                    return tree - first
                write_subset(node, cuts, count, chosen, levels, subset)
            else:
                distinct = advance(features.distinct, features.first_distinct[feature])
                values_out[at] = _midpoint(distinct[rank], distinct[next_rank(cuts, count, rank)])

            if gain >= most and n_classes == 2:  # both children are pure, so their rows are not needed
                features_out[n_nodes] = features_out[n_nodes + 1] = LEAF
                values_out[n_nodes] = vote_of_two(left_total, shift, random)
                values_out[n_nodes + 1] = vote_of_two(total - left_total, shift, random)
            else:
                column = advance(features.ranks, feature * n_rows)
                into_rows, into_tallies = advance(rows, destination), advance(tallies, destination)
                if levels:
                    n_left = _partition(node, column, True, rank, subset, into_rows, into_tallies)
                else:
                    n_left = _partition(node, column, False, rank, subset, into_rows, into_tallies)
                n_right, right_total = size - n_left, total - left_total
                n_pending = _push(
                    pending, n_pending, n_nodes + 1, start + n_left, n_right, depth + 1, right_total
                )
                n_pending = _push(pending, n_pending, n_nodes, start, n_left, depth + 1, left_total)
            n_nodes += 2
    trees.root[stop - first] = n_nodes
    return stop - first


@kernel
def _tally_sample(
    times_drawn: Pointer, n_rows: int, classes: Classes, shift: int, rows: Pointer, tallies: Pointer
) -> tuple[int, int]:
    size = total = 0
    for row in range(n_rows):
        weight = np.int64(times_drawn[row])
        outcome = weight * np.int64(classes.of_row[row]) if classes.n == 2 else np.int64(weight > 0)
        rows[size], tallies[size] = row, (outcome << shift) | weight
        total += tallies[size]
        size += weight > 0  # type: ignore[assignment]
    return size, total


@kernel
def _partition(
    node: Node,
    column: Pointer,
    categorical: bool,
    rank: int,
    subset: Pointer,
    rows: Pointer,
    tallies: Pointer,
) -> int:
    """Copy left rows to the front and right rows to the back, without a branch. Returns the left count."""
    front, back = 0, node.size - 1
    for i in range(node.size):
        row = node.rows[i]
        right = in_subset(subset, np.int64(column[row])) if categorical else np.int64(column[row] > rank)
        at = front + ((back - front) & -right)
        rows[at], tallies[at] = row, node.tallies[i]
        front, back = front + 1 - right, back - right  # type: ignore[assignment]
    return front


@kernel
def _midpoint(below: float, above: float) -> float:
    middle = below / 2 + above / 2
    return middle if below <= middle < above else below  # neighbouring floats have nothing between them


@kernel
def _push(pending: Pointer, n_pending: int, at: int, start: int, size: int, depth: int, total: int) -> int:
    top = advance(pending, n_pending)
    top[0], top[1], top[2], top[3], top[4] = at, start, size, depth, total
    return n_pending + PENDING_FIELDS


@kernel
def _line(matrix: np.ndarray, index: int) -> Pointer:
    return advance(pointer(matrix), index * matrix.shape[1])
