"""Features with two values, and so with a single cut."""

from ..layout import LANES, Cuts, FeatureColumns, Node, Pointer
from .compiler import kernel, outlined_kernel
from .gains import NO_GAIN, gains_of
from .lanes import copies, first_of, gather, lane_numbers, load, smallest, store, sum_of, where
from .words import advance, span

_DONE = 2**31


@kernel
def score_two_values(node: Node, column: Pointer, cuts: Cuts) -> float:
    """One feature, eight rows at a time."""
    low = copies(0)
    for at in span(0, node.size, LANES):
        is_low = (lane_numbers() < node.size - at) & (gather(column, node.rows, at) == 0)
        low = where(is_low, low + load(node.tallies, at), low)
    left = sum_of(low)
    gain = first_of(gains_of(node, copies(left)))
    list_single_cut(cuts, left, gain)
    return gain


@outlined_kernel
def score_drawn_two_values(node: Node, features: FeatureColumns, n_drawn: int) -> None:
    """Eight features at a time, from a word of each row's bits. Fills in `drawn_left` and `drawn_gain`."""
    for at in span(0, n_drawn, LANES):
        feature, left = load(features.order, at), copies(0)
        word, bit = where(lane_numbers() < n_drawn - at, feature >> 6, _DONE), copies(1) << (feature & 63)
        first = smallest(word)
        while first != _DONE:
            bits, is_low = where(word == first, bit, 0), advance(features.is_low, first * features.n_rows)
            word = where(word != first, word, _DONE)
            first = smallest(word)
            for i in span(node.size):
                left = where((bits & is_low[node.rows[i]]) != 0, left + node.tallies[i], left)
        store(features.drawn_left, at, left)
        store(features.drawn_gain, at, gains_of(node, left))


@kernel
def list_single_cut(cuts: Cuts, left: int, gain: float) -> None:
    """A second cut, which gains nothing, holds the higher rank."""
    store(cuts.rank, 0, lane_numbers())
    store(cuts.left, 0, copies(left))
    store(cuts.gain, 0, where(lane_numbers() == 0, copies(gain), NO_GAIN))
