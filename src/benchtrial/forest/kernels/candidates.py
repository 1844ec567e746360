"""Draw a node's candidate features, and send each to the kernel that suits it and the node."""

from ..layout import (
    LANES,
    LEAF,
    LINE_OF_FOUR,
    MOST_BLOCKS,
    Classes,
    Cuts,
    FeatureColumns,
    Node,
    Pointer,
    Scratch,
)
from .categories import score_levels
from .compiler import MORE_CLASSES, NUMBERS, TWO_CLASSES, kernel
from .cuts import (
    add_by_rank,
    add_four_by_rank,
    is_dense,
    list_cuts_in_order,
    score_all_pairs,
    score_every_rank,
)
from .gains import NO_GAIN, score_cuts, score_cuts_by_class
from .pruning import UNSETTLED, score_promising_blocks
from .sampling import random_below, rewind
from .two_values import list_single_cut, score_drawn_two_values, score_two_values
from .words import advance, either, span

# A tie between cuts is settled by their positions in a list, or by their ranks, so these two decide a seed's forest.
_FEW_ROWS = 32
_MOST_RANKS_PER_ROW_TO_SETTLE_TIES = 4

_ROWS_WORTH_PRUNING = 48
# From here on, ranks settle the ties of every feature that `add_four_by_rank` takes.
_ROWS_WORTH_ADDING_TOGETHER = MOST_BLOCKS // _MOST_RANKS_PER_ROW_TO_SETTLE_TIES


@kernel
def best_feature(
    node: Node,
    start: int,
    features: FeatureColumns,
    max_features: int,
    least: float,
    most: float,
    lists: Cuts,
    room: int,
    classes: Classes,
    scratch: Scratch,
    random: Pointer,
) -> tuple[int, float, Cuts, int, bool]:
    """Draw the candidates and score their cuts. If none can split the node there is no second draw."""
    winner, best_gain, best_count, best_by_rank = LEAF, least, 0, False
    # With a third list, a feature's scoring can start before that of the last one has ended.
    best, trial, spare = 0, room, 2 * room
    in_tallies = node.n_fields > 0 if MORE_CLASSES else True
    by_bits, in_four = in_tallies and features.by_bits != 0, False
    by_fours = in_tallies and max_features >= 4 and node.size >= _ROWS_WORTH_ADDING_TOGETHER
    ahead = True if NUMBERS else by_bits or node.size > LANES
    if ahead:
        for drawn in span(max_features):
            features.swaps[drawn] = draw_feature(features, drawn, random)
    if by_bits:
        score_drawn_two_values(node, features, max_features)
    for drawn in span(max_features):
        if not ahead:
            draw_feature(features, drawn, random)
        feature, cuts = features.order[drawn], _list_at(lists, trial)
        if by_fours and drawn & 3 == 0:
            four = advance(features.order, drawn)
            in_four = drawn + 4 <= max_features and add_four_by_rank(
                node, features, four, scratch.four_by_rank
            )
        if in_four:
            n_ranks = features.first_distinct[feature + 1] - features.first_distinct[feature]
            line = advance(scratch.four_by_rank, (drawn & 3) * LINE_OF_FOUR)
            gain, count = score_every_rank(node, n_ranks, cuts, line)
            by_rank = True
        elif by_bits and features.has_bit[feature]:
            gain, count, by_rank = features.drawn_gain[drawn], 2, False
            list_single_cut(cuts, features.drawn_left[drawn], gain)
        elif start < features.constant_until[feature]:
            continue
        else:
            gain, count, by_rank = _score_feature(node, features, feature, best_gain, cuts, classes, scratch)
            features.constant_until[feature] = (start + node.size) * (gain == NO_GAIN)
        wins = gain > best_gain
        winner, best_count = either(wins, feature, winner), either(wins, count, best_count)
        best_gain, best_by_rank = max(best_gain, gain), either(wins, by_rank, best_by_rank)
        best, trial, spare = either(wins, trial, best), spare, either(wins, best, trial)
        if not NUMBERS and gain >= most:
            if ahead:
                _put_back(features, drawn + 1, max_features, random)
            break
    return winner, best_gain, _list_at(lists, best), best_count, best_by_rank


@kernel
def _list_at(lists: Cuts, at: int) -> Cuts:
    return Cuts(advance(lists.rank, at), advance(lists.left, at), advance(lists.gain, at))


@kernel
def draw_feature(features: FeatureColumns, drawn: int, random: Pointer) -> int:
    swap = drawn + random_below(random, features.n - drawn)
    features.order[swap], features.order[drawn] = features.order[drawn], features.order[swap]
    return swap


@kernel
def _put_back(features: FeatureColumns, first: int, stop: int, random: Pointer) -> None:
    """Undo draws that were made ahead and not needed, so that the later nodes draw what they would have."""
    for step in span(1, stop - first + 1):
        drawn, swap = stop - step, features.swaps[stop - step]
        features.order[swap], features.order[drawn] = features.order[drawn], features.order[swap]
    rewind(random, stop - first)


@kernel
def _score_feature(
    node: Node,
    features: FeatureColumns,
    feature: int,
    to_beat: float,
    cuts: Cuts,
    classes: Classes,
    scratch: Scratch,
) -> tuple[float, int, bool]:
    """Fill in `cuts`. Returns the best gain, the number of cuts, and whether ranks settle a tie."""
    column = advance(features.ranks, feature * features.n_rows)
    n_ranks = features.first_distinct[feature + 1] - features.first_distinct[feature]
    if features.levels[feature]:
        gain, count = score_levels(node, column, n_ranks, cuts, classes, scratch)
        return gain, count, False
    if MORE_CLASSES and node.n_fields == 0:
        count = list_cuts_in_order(node, column, n_ranks, cuts, scratch)
        return score_cuts_by_class(node, column, cuts, count, classes, scratch), count, False
    if n_ranks == 2:
        return score_two_values(node, column, cuts), 2, False
    if node.size <= min(_FEW_ROWS, LANES + n_ranks // 4):
        return score_all_pairs(node, column, cuts), node.size, False
    if TWO_CLASSES and _ROWS_WORTH_PRUNING <= node.size <= n_ranks and n_ranks > MOST_BLOCKS:
        gain, count = score_promising_blocks(node, column, n_ranks, to_beat, cuts, scratch)
        if count != UNSETTLED:
            return gain, count, False
    if is_dense(node, n_ranks):
        add_by_rank(node, column, n_ranks, scratch.by_rank)
        gain, count = score_every_rank(node, n_ranks, cuts, scratch.by_rank)
        return gain, count, n_ranks <= _MOST_RANKS_PER_ROW_TO_SETTLE_TIES * node.size
    count = list_cuts_in_order(node, column, n_ranks, cuts, scratch)
    return score_cuts(node, cuts, count), count, False
