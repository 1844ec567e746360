"""Split a survival tree's node on a category: every subset of a few levels, or else the cuts of their order."""

from ..layout import LANES, MOST_LEVELS_TRIED_IN_ALL_SUBSETS, Cuts, LogRankSpace, Pointer, Scratch
from .categories import sort_and_accumulate
from .compiler import kernel, outlined_kernel
from .gains import NO_GAIN
from .lanes import copies, lane_numbers, load, store, where
from .log_rank import least_variance
from .words import advance, lowest_bit, span

_LINE = 2 * LANES


@outlined_kernel
def key_levels(
    space: LogRankSpace, size: int, keys: Pointer, cuts: Cuts, scratch: Scratch
) -> tuple[float, int]:
    """Replace each row's level by a key to cut by. Returns the best statistic, and the highest key.

    Of a few levels, the best subset gets the key 0. More are ordered by their mean residual, and are yet to be scored.
    """
    node, number_of, count = space.node, scratch.by_rank, 0
    for i in span(size):
        level = keys[i]
        new = number_of[level] == 0
        cuts.rank[count] = level
        count += new
        number_of[level] += count * new
        keys[i] = number_of[level] - 1
    excess, weight, members = scratch.floats, cuts.gain, cuts.left
    for level in span(count):
        number_of[cuts.rank[level]] = 0
        cuts.rank[level], excess[level], weight[level], members[level] = level, 0.0, 0.0, 0
    for i in span(size):
        excess[keys[i]] += node.residual[i]
        weight[keys[i]] += node.weight[i]
        members[keys[i]] += 1

    if count <= MOST_LEVELS_TRIED_IN_ALL_SUBSETS:
        gain, subset = _best_subset(space, size, keys, count, excess, members)
        for i in span(size):
            keys[i] = ~(subset >> keys[i]) & 1
        return gain, 1
    for level in span(count):
        excess[level] /= weight[level]
    sort_and_accumulate(cuts, count, excess)
    for position in span(count):
        scratch.words[cuts.rank[position]] = position
    for i in span(size):
        keys[i] = scratch.words[keys[i]]
    return NO_GAIN, count - 1


@kernel
def _best_subset(
    space: LogRankSpace, size: int, keys: Pointer, count: int, excess: Pointer, members: Pointer
) -> tuple[float, int]:
    """One pass finds the variance that each pair of levels shares. Then each step of a Gray code moves one level."""
    node, shared, fewest = space.node, space.sums, space.min_samples_leaf
    for at in span(0, count * _LINE, LANES):
        store(shared, at, copies(0.0))
    for at in span(0, count, LANES):
        later = copies(0.0)
        for i in span(size):
            place = keys[i] * _LINE + at
            store(shared, place, load(shared, place) + later * node.spread[i])
            later = where(lane_numbers() + at == keys[i], later + node.weight[i], later)
    change = advance(shared, count * _LINE)  # in the variance, were a level to join the subset
    for level in span(count):
        shared[level * _LINE + level] = change[level] = 0.0
        for other in span(level):
            both = shared[level * _LINE + other] + shared[other * _LINE + level]
            shared[level * _LINE + other] = shared[other * _LINE + level] = 2.0 * both
            change[level] += both
            change[other] += both

    best, best_subset, least = NO_GAIN, 0, least_variance(node, size)
    subset, n_left, total, variance = 0, 0, 0.0, 0.0
    for step in span(1, 1 << (count - 1)):
        moved = lowest_bit(step)
        subset ^= 1 << moved
        sign = 2 * ((subset >> moved) & 1) - 1
        n_left, total = n_left + sign * members[moved], total + sign * excess[moved]
        variance += sign * change[moved]
        for at in span(0, _LINE, LANES):
            store(change, at, load(change, at) - load(shared, moved * _LINE + at) * sign)
        allowed = (n_left >= fewest) & (n_left <= size - fewest) & (variance > least)
        if allowed & (total * total > best * variance):
            best, best_subset = total * total / variance, subset
    return best, best_subset
