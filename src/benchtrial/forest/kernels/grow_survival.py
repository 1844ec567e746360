"""Grow survival trees, depth first. Every node keeps its rows in the order of their times, so none sorts them."""

from ..layout import (
    EVENT_SHIFT,
    LEAF,
    PENDING_FIELDS,
    WEIGHT_SHIFT,
    LogRankSpace,
    Pointer,
    RiskSet,
    Settings,
    Trees,
    Workspace,
)
from .candidates import draw_feature
from .categories import subset_words
from .compiler import kernel
from .cuts import NO_RANK
from .gains import NO_GAIN
from .grow import midpoint, write_node
from .log_rank import best_cut, describe_node, read_keys
from .log_rank_levels import key_levels
from .sampling import draw_rows, seed_tree
from .words import advance, either, span


@kernel
def grow_survival_trees(
    work: Workspace,
    space: LogRankSpace,
    settings: Settings,
    first: int,
    stop: int,
    trees: Trees,
    most_nodes: int,
    most_words: int,
) -> int:
    """As `grow_trees` does. A row's target is twice the rank of its time, plus one for an event; the ranks fall."""
    features, pending, random = work.features, work.pending, work.random
    n_rows, fewest = features.n_rows, max(settings.min_samples_split, 2 * space.min_samples_leaf)
    n_nodes = n_words = 0
    for tree in span(first, stop):
        trees.root[tree - first], work.words_used[0] = n_nodes, n_words
        if n_nodes + 2 * n_rows > most_nodes:
            return tree - first
        seed_tree(random, settings.seed, tree)
        draw_rows(random, n_rows, settings.replace, work.scratch.few_rows, work.times_drawn)
        size = 0
        for row in span(n_rows):
            weight, target = int(work.times_drawn[row]), int(work.classes.of_row[row])
            space.entries[size] = row | (weight << WEIGHT_SHIFT) | (target << EVENT_SHIFT)
            size += weight > 0
        for feature in span(features.n):
            features.order[feature], features.constant_until[feature] = feature, 0
        write_node(pending, n_nodes, 0, size, 0, 0)
        n_nodes, n_pending = n_nodes + 1, int(PENDING_FIELDS)

        while n_pending:
            n_pending -= PENDING_FIELDS
            top = advance(pending, n_pending)
            at, start, size, depth = top[0], top[1], top[2], top[3]
            entries, words = advance(space.entries, start), advance(trees.subsets, n_words)
            feature, keys, last_left = int(LEAF), space.keys, 0
            if size >= fewest and depth != settings.max_depth:
                feature, keys, last_left = _best_split(work, space, start, size, settings.max_features)
            trees.feature[at] = feature
            if feature == LEAF:
                trees.left[at], trees.value[at] = n_words, size
                n_words += (size + 1) >> 1
                if n_words > most_words:
                    return tree - first
                for i in span(0, size, 2):
                    words[i >> 1] = (entries[i] & 0xFFFFFFFF) | (entries[i + 1] << 32)
                continue

            n_left, first_right = _divide(entries, size, keys, last_left, space.spare)
            if features.levels[feature]:
                trees.value[at] = n_words
                n_words += subset_words(features.levels[feature])
                if n_words > most_words:
                    return tree - first
                column = advance(features.ranks, feature * n_rows)
                _write_subset(space.node, size, column, features.levels[feature], keys, last_left, words)
            else:
                distinct = advance(features.distinct, features.first_distinct[feature])
                trees.value[at] = midpoint(distinct[last_left], distinct[first_right])
            trees.left[at] = n_nodes
            write_node(top, n_nodes + 1, start + n_left, size - n_left, depth + 1, 0)
            write_node(advance(top, PENDING_FIELDS), n_nodes, start, n_left, depth + 1, 0)
            n_nodes, n_pending = n_nodes + 2, n_pending + 2 * PENDING_FIELDS
    trees.root[stop - first], work.words_used[0] = n_nodes, n_words
    return stop - first


@kernel
def _best_split(
    work: Workspace, space: LogRankSpace, start: int, size: int, max_features: int
) -> tuple[int, Pointer, int]:
    """Returns a feature or LEAF, the rows' keys, and the last key that goes left."""
    features, n_steps = work.features, describe_node(advance(space.entries, start), size, space.node)
    winner, best_gain, best_key, trial = int(LEAF), NO_GAIN, 0, 0
    for drawn in span(max_features if n_steps else 0):
        draw_feature(features, drawn, work.random)
        feature, keys = features.order[drawn], advance(space.keys, trial)
        if start < features.constant_until[feature]:
            continue
        column = advance(features.ranks, feature * features.n_rows)
        lowest, highest = read_keys(column, space.node.rows, size, keys)
        if lowest == highest:
            features.constant_until[feature] = start + size
            continue
        gain, key, scored = NO_GAIN, 0, False
        if features.levels[feature]:
            gain, highest = key_levels(space, size, keys, work.cuts, work.scratch)
            lowest, scored = 0, highest == 1
        if not scored:
            gain, key = best_cut(space, size, n_steps, keys, lowest, highest, work.cuts, work.scratch)
        wins = gain > best_gain
        winner, best_key = either(wins, feature, winner), either(wins, key, best_key)
        best_gain, trial = max(best_gain, gain), either(wins, work.half - trial, trial)
    return winner, advance(space.keys, work.half - trial), best_key


@kernel
def _divide(entries: Pointer, size: int, keys: Pointer, last_left: int, spare: Pointer) -> tuple[int, int]:
    """Put the left rows first, and keep each side's order. Returns their number, and the lowest key on the right."""
    n_left, first_right = 0, int(NO_RANK)
    for i in span(size):
        entry, left = entries[i], int(keys[i] <= last_left)
        entries[n_left] = spare[i - n_left] = entry
        n_left, first_right = n_left + left, min(first_right, keys[i] + left * NO_RANK)
    for i in span(size - n_left):
        entries[n_left + i] = spare[i]
    return n_left, first_right


@kernel
def _write_subset(
    node: RiskSet, size: int, column: Pointer, levels: int, keys: Pointer, last_left: int, subset: Pointer
) -> None:
    """Set the bits of the levels that go right. A level that the node has not seen joins the heavier child."""
    left_weight = 0.0
    for i in span(size):
        left_weight += node.weight[i] * (keys[i] <= last_left)
    right_is_heavier = 2.0 * left_weight < node.at_risk[size - 1]
    for word in span(subset_words(levels)):
        subset[word] = 0
    for i in span(size):
        level = int(column[node.rows[i]])
        subset[level >> 6] |= int((keys[i] > last_left) != right_is_heavier) << (level & 63)
    for word in span(subset_words(levels)):
        subset[word] ^= -int(right_is_heavier)
