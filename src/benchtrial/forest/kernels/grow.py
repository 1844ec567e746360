"""Grow trees, depth first, into arrays that the caller provides."""

import numpy as np

from ..layout import LANES, LEAF, PENDING_FIELDS, Classes, Node, Pointer, Settings, Trees, Workspace
from .candidates import best_feature
from .categories import subset_words, write_subset
from .compiler import AVX512, NUMBERS, TWO_CLASSES, kernel
from .cuts import next_rank
from .gains import NO_GAIN, pick_cut, weight_of
from .lanes import (
    as_integers,
    compress,
    copies,
    count_of,
    lane_numbers,
    load,
    narrowed,
    store,
    sum_of,
    where,
    widened,
)
from .outcomes import (
    count_classes,
    mean_and_reach,
    pack_classes,
    tally_in_fixed_point,
    unpack_classes,
    vote_of_two,
)
from .partition import partition
from .sampling import draw_rows, seed_tree
from .words import advance, bit_length, span


@kernel
def grow_trees(
    work: Workspace, settings: Settings, first: int, stop: int, trees: Trees, most_nodes: int, most_words: int
) -> int:
    """Grow trees `first` to `stop` - 1, or as many of them as `trees` has room for. Returns their number."""
    (
        features,
        classes,
        scratch,
        lists,
        rows,
        tallies,
        half,
        fields,
        times_drawn,
        pending,
        random,
        words_used,
    ) = work
    roots, features_out, lefts_out, values_out, decreases_out, subsets = trees
    n_rows, shift = features.n_rows, bit_length(features.n_rows)

    n_nodes = n_words = 0
    for tree in span(first, stop):
        roots[tree - first], words_used[0] = n_nodes, n_words
        if n_nodes + 2 * n_rows > most_nodes:
            return tree - first
        seed_tree(random, settings.seed, tree)
        draw_rows(random, n_rows, settings.replace, scratch.few_rows, times_drawn)
        size, total = _tally_sample(times_drawn, n_rows, classes, shift, rows, tallies)
        for feature in span(features.n):
            features.order[feature], features.constant_until[feature] = feature, 0
        write_node(pending, n_nodes, 0, size, 0, total)
        n_nodes, n_pending = n_nodes + 1, int(PENDING_FIELDS)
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
            if TWO_CLASSES:
                values_out[at] = vote_of_two(total, shift, random)
                most, scale = float(total >> shift) * (weight - (total >> shift)), 2.0
                pure, members = most == 0, size
            elif NUMBERS:
                values_out[at], reach = mean_and_reach(node, classes.of_row, scratch.floats)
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
            if NUMBERS:
                total, unit = tally_in_fixed_point(node, scratch.floats, values_out[at], reach)
                node = Node(node.rows, node.tallies, size, total, shift, fields, 0)
                least, scale = float(weight * weight), unit * unit  # more than rounding alone can give

            feature, gain, cuts, count, by_rank = best_feature(
                node,
                start,
                features,
                settings.max_features,
                least,
                most,
                lists,
                half,
                classes,
                scratch,
                random,
            )
            if feature == LEAF:
                continue
            chosen = pick_cut(cuts, count, by_rank, gain, random)
            rank, left_total, levels = cuts.rank[chosen], cuts.left[chosen], features.levels[feature]
            features_out[at], lefts_out[at], decreases_out[at] = feature, n_nodes, scale * gain / weight
            subset = advance(subsets, n_words)
            if levels:
                values_out[at] = n_words
                n_words += subset_words(levels)
                if n_words > most_words:
                    return tree - first
                write_subset(node, cuts, count, chosen, levels, subset)
            else:
                distinct = advance(features.distinct, features.first_distinct[feature])
                values_out[at] = midpoint(distinct[rank], distinct[next_rank(cuts, count, rank)])

            right_total, left_is_open, right_is_open = total - left_total, True, True
            if TWO_CLASSES:  # a pure child is a leaf at once, and never waits its turn
                features_out[n_nodes] = features_out[n_nodes + 1] = LEAF
                values_out[n_nodes], values_out[n_nodes + 1] = (
                    left_total >> shift > 0,
                    right_total >> shift > 0,
                )
                left_is_open, right_is_open = _is_mixed(left_total, shift), _is_mixed(right_total, shift)
            if left_is_open | right_is_open:
                column = advance(features.ranks, feature * n_rows)
                into_rows, into_tallies = advance(rows, destination), advance(tallies, destination)
                n_left = partition(node, column, levels, rank, subset, into_rows, into_tallies)
                write_node(
                    advance(pending, n_pending),
                    n_nodes + 1,
                    start + n_left,
                    size - n_left,
                    depth + 1,
                    right_total,
                )
                n_pending += PENDING_FIELDS * right_is_open
                write_node(advance(pending, n_pending), n_nodes, start, n_left, depth + 1, left_total)
                n_pending += PENDING_FIELDS * left_is_open
            n_nodes += 2
    roots[stop - first], words_used[0] = n_nodes, n_words
    return stop - first


@kernel
def _tally_sample(
    times_drawn: Pointer, n_rows: int, classes: Classes, shift: int, rows: Pointer, tallies: Pointer
) -> tuple[int, int]:
    size = total = done = 0
    if AVX512:
        done, totals = n_rows & -LANES, copies(0)
        for at in span(0, done, LANES):
            weights = widened(load(times_drawn, at))
            outcomes = weights * as_integers(load(classes.of_row, at)) if TWO_CLASSES else copies(1)
            drawn = weights != 0
            own = where(drawn, (outcomes << shift) | weights, 0)
            store(rows, size, compress(drawn, narrowed(lane_numbers() + at)))
            store(tallies, size, compress(drawn, own))
            size, totals = size + count_of(drawn), totals + own
        total = sum_of(totals)
    for row in span(done, n_rows):
        weight = int(times_drawn[row])
        outcome = weight * int(classes.of_row[row]) if TWO_CLASSES else int(weight > 0)
        rows[size], tallies[size] = row, (outcome << shift) | weight
        total += tallies[size]
        size += weight > 0
    return size, total


@kernel
def midpoint(below: float, above: float) -> float:
    middle = below / 2 + above / 2
    return middle if below <= middle < above else below  # neighbouring floats have nothing between them


@kernel
def _is_mixed(total: int, shift: int) -> bool:
    return (total >> shift > 0) & (total >> shift < weight_of(total, shift))


@kernel
def write_node(top: Pointer, at: int, start: int, size: int, depth: int, total: int) -> None:
    top[0], top[1], top[2], top[3], top[4] = at, start, size, depth, total
