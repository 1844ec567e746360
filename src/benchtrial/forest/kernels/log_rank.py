"""Score a feature's cuts by the log-rank statistic, U² / V, without a curve for any cut.

U is the sum of the left rows' residuals. V adds, over the event times, c times the weights at risk on the left and on
the right, where c = d (Y - d) / (Y² (Y - 1)) for d events among Y at risk. So each pair of rows that a cut parts adds
the sum of c over the times at which both are at risk, which is the lesser of their two sums.
"""

from ..layout import (
    EVENT_SHIFT,
    LANES,
    MAX_ROWS,
    WEIGHT_SHIFT,
    Cuts,
    LogRankSpace,
    Node,
    Pointer,
    RiskSet,
    Scratch,
)
from .compiler import kernel, outlined_kernel
from .cuts import NO_RANK, list_cuts_in_order
from .gains import NO_GAIN
from .lanes import copies, gather, lane_numbers, largest, load, smallest, store, where
from .words import advance, bit_length, span

_MOST_CUTS_IN_LANES = 48


@kernel
def describe_node(entries: Pointer, size: int, node: RiskSet) -> int:
    """Fill in `node`. Returns the number of event times that add to the variance."""
    rows, weight, at_risk, residual, spread, links, step = node
    total = tied = 0
    for i in span(size):
        entry = entries[i]
        own = (entry >> WEIGHT_SHIFT) & 255
        total += own
        tied += own & -((entry >> EVENT_SHIFT) & 1)
        last = -int((i + 1 == size) | ((entry ^ entries[i + 1]) >> (EVENT_SHIFT + 1) != 0))
        rows[i], weight[i], at_risk[i], step[i] = entry & (MAX_ROWS - 1), own, total, tied & last
        tied &= ~last
    hazard = shared = linked = 0.0
    n_steps = 0
    for back in span(size):
        i = size - 1 - back
        events, exposed, drawn = float(step[i]), at_risk[i], weight[i]
        others = max(exposed - 1.0, 1.0)
        unit = events / (exposed * exposed * others)
        part = unit * (exposed - events)
        hazard, shared, linked = hazard + unit * (exposed * others), shared + part, linked + part * exposed
        n_steps += part > 0.0
        residual[i] = drawn * (float((entries[i] >> EVENT_SHIFT) & 1) - hazard)
        spread[i], links[i], step[i] = drawn * shared, drawn * (linked - drawn * shared), n_steps
    return n_steps


@kernel
def least_variance(node: RiskSet, size: int) -> float:
    """A variance above zero is at least twice this, so anything less is rounding."""
    return 0.25 / node.at_risk[size - 1]


@kernel
def read_keys(column: Pointer, rows: Pointer, size: int, keys: Pointer) -> tuple[int, int]:
    """Returns the lowest rank in the node, and the highest."""
    lowest, highest = copies(NO_RANK), copies(0)
    for at in span(0, size, LANES):
        inside, ranks = lane_numbers() < size - at, gather(column, rows, at)
        store(keys, at, ranks)
        lowest = where(inside & (ranks < lowest), ranks, lowest)
        highest = where(inside & (ranks > highest), ranks, highest)
    return smallest(lowest), largest(highest)


@kernel
def best_cut(
    space: LogRankSpace,
    size: int,
    n_steps: int,
    keys: Pointer,
    lowest: int,
    highest: int,
    cuts: Cuts,
    scratch: Scratch,
) -> tuple[float, int]:
    """Returns the largest statistic, and the last key that then goes left."""
    tried, count = keys, size
    if highest - lowest <= min(size, _MOST_CUTS_IN_LANES):
        tried, count = cuts.rank, highest - lowest
        for at in span(0, count, LANES):
            store(tried, at, lane_numbers() + (lowest + at))
    elif size > _MOST_CUTS_IN_LANES:
        counted = Node(space.positions, space.ones, size, size, 0, space.ones, 0)
        tried, count = cuts.rank, list_cuts_in_order(counted, keys, highest + 1, cuts, scratch)
        if count > _MOST_CUTS_IN_LANES:
            return _best_by_sweep(space, size, n_steps, keys, cuts, count, scratch.words)
    return _best_in_lanes(space.node, size, space.min_samples_leaf, keys, tried, count)


@kernel
def _best_in_lanes(
    node: RiskSet, size: int, fewest: int, keys: Pointer, tried: Pointer, count: int
) -> tuple[float, int]:
    """For few cuts: one pass over the rows scores eight. A row shares its spread with the later ones across the cut."""
    best, best_key, least = copies(NO_GAIN), copies(0), least_variance(node, size)
    for at in span(0, count, LANES):
        last_left, n_left = load(tried, at), copies(0)
        left, excess, variance = copies(0.0), copies(0.0), copies(0.0)
        for i in span(size):
            goes_left = last_left >= keys[i]
            n_left = where(goes_left, n_left + 1, n_left)
            left = where(goes_left, left + node.weight[i], left)
            excess = where(goes_left, excess + node.residual[i], excess)
            variance = variance + where(goes_left, copies(node.at_risk[i]) - left, left) * node.spread[i]
        gain = excess * excess / variance
        allowed = (lane_numbers() < count - at) & (n_left >= fewest) & (n_left <= size - fewest)
        wins = allowed & (variance > least) & (gain > best)
        best, best_key = where(wins, gain, best), where(wins, last_left, best_key)
    top = largest(best)
    return top, smallest(where(best == top, best_key, NO_RANK))


@outlined_kernel
def _best_by_sweep(
    space: LogRankSpace, size: int, n_steps: int, keys: Pointer, cuts: Cuts, count: int, place: Pointer
) -> tuple[float, int]:
    """For many cuts: the rows move left one at a time, and a tree over the event times sums those that have moved.

    Each of its nodes has eight children, and holds the weight and the spread that lie before each child.
    """
    node, in_order, sums, fewest = space.node, space.spare, space.sums, space.min_samples_leaf
    for cut in span(count):  # the cuts count the rows up to each key, which is all that a counting sort needs
        place[cuts.rank[cut]] = cuts.left[cut]
    for i in span(size):
        at = place[keys[i]] - 1
        place[keys[i]], in_order[at] = at, i

    height, used = bit_length(n_steps), 0
    for shift in span(0, height, 3):
        used += 2 * LANES * ((n_steps >> (shift + 3)) + 1)
    for at in span(0, used, LANES):
        store(sums, at, copies(0.0))
    excesses, variances = space.scores, advance(space.scores, size)
    moved = excess = variance = 0.0
    for at in span(size - fewest):
        i = in_order[at]
        step, weight, spread = node.step[i], node.weight[i], node.spread[i]
        level, earlier_weight, earlier_spread = sums, 0.0, 0.0
        for shift in span(0, height, 3):
            parent, child = advance(level, 2 * LANES * (step >> (shift + 3))), (step >> shift) & 7
            earlier_weight, earlier_spread = (
                earlier_weight + parent[child],
                earlier_spread + parent[LANES + child],
            )
            after, weights, spreads = lane_numbers() > child, load(parent, 0), load(parent, LANES)
            store(parent, 0, where(after, weights + weight, weights))
            store(parent, LANES, where(after, spreads + spread, spreads))
            level = advance(level, 2 * LANES * ((n_steps >> (shift + 3)) + 1))
        variance += node.links[i] - 2.0 * (weight * earlier_spread + spread * (moved - earlier_weight))
        moved, excess = moved + weight, excess + node.residual[i]
        excesses[at], variances[at] = excess, variance

    best, best_key, least = NO_GAIN, 0, least_variance(node, size)
    for cut in span(count):
        n_left = cuts.left[cut]
        if fewest <= n_left <= size - fewest:
            squared, variance = excesses[n_left - 1] * excesses[n_left - 1], variances[n_left - 1]
            if (squared > best * variance) & (variance > least):
                best, best_key = squared / variance, cuts.rank[cut]
    return best, best_key
