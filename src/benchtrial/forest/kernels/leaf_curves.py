"""A survival tree keeps no curve. A leaf's is worked out from its rows when a row reaches it."""

from ..layout import (
    CENSORED,
    COMPETING,
    EVENT,
    LEAF,
    MAX_ROWS,
    TREES_READ_TOGETHER,
    WEIGHT_SHIFT,
    Fates,
    Pointer,
    Readout,
    RiseLists,
    Table,
    Trees,
    Walk,
)
from .compiler import kernel
from .predict import find_leaves
from .words import advance, span

_NONE = -1


@kernel
def add_rises(
    trees: Trees,
    n_trees: int,
    fates: Fates,
    readout: Readout,
    lists: RiseLists,
    block: tuple[Table, Walk, Pointer, Pointer, int],
) -> None:
    """Add each tree's readout to `totals`, which is rows by columns.

    If the table is the training rows from `first_row` on, a tree passes over those that it drew, and they are counted.
    """
    table, walk, totals, passed_over, first_row = block
    start, end, columns, rises = lists
    for first in span(0, n_trees, TREES_READ_TOGETHER):
        together, used = min(n_trees - first, TREES_READ_TOGETHER), 0
        for node in span(trees.root[first], trees.root[first + together]):
            start[node] = _NONE
        for tree in span(together):
            leaves = advance(walk.leaves, tree * table.n_rows)
            find_leaves(trees, trees.root[first + tree], table, table.n_rows, Walk(leaves, walk.walking))
            if first_row != _NONE:
                _pass_over_drawn(trees, first + tree, first_row, table.n_rows, leaves, passed_over)
            for row in span(table.n_rows):
                leaf = leaves[row]
                if leaf != _NONE and start[leaf] == _NONE:
                    start[leaf] = used
                    used += _list_rises(
                        trees, leaf, fates, readout, advance(columns, used), advance(rises, used)
                    )
                    end[leaf] = used
        for row in span(table.n_rows):  # a row's long curve stays in the cache for all these trees
            own = advance(totals, row * readout.n_columns)
            for tree in span(together):
                leaf = walk.leaves[tree * table.n_rows + row]
                if leaf != _NONE:
                    for i in span(start[leaf], end[leaf]):
                        own[columns[i]] += rises[i]


@kernel
def list_all_rises(trees: Trees, n_nodes: int, fates: Fates, readout: Readout, lists: RiseLists) -> int:
    """Returns their number. A split has none."""
    used = 0
    for node in span(n_nodes):
        lists.start[node] = used
        if trees.feature[node] == LEAF:
            used += _list_rises(
                trees, node, fates, readout, advance(lists.columns, used), advance(lists.rises, used)
            )
        lists.end[node] = used
    return used


@kernel
def _member(words: Pointer, i: int) -> tuple[int, int]:
    """A leaf's row, and its weight."""
    half = words[i >> 1] >> ((i & 1) << 5)
    return half & (MAX_ROWS - 1), (half >> WEIGHT_SHIFT) & 255


@kernel
def _pass_over_drawn(
    trees: Trees, tree: int, first_row: int, n_rows: int, leaves: Pointer, passed_over: Pointer
) -> None:
    for node in span(trees.root[tree], trees.root[tree + 1]):
        for i in span(int(trees.value[node]) if trees.feature[node] == LEAF else 0):
            row = _member(advance(trees.subsets, trees.left[node]), i)[0] - first_row
            if 0 <= row < n_rows:
                leaves[row] = _NONE
                passed_over[row] += 1


@kernel
def _list_rises(
    trees: Trees, leaf: int, fates: Fates, readout: Readout, columns: Pointer, rises: Pointer
) -> int:
    """List what the leaf's Nelson-Aalen or Aalen-Johansen estimate adds to each column. Returns their number."""
    words, size = advance(trees.subsets, trees.left[leaf]), int(trees.value[leaf])
    at_risk = n_competing = events_left = 0
    for i in span(size):
        row, weight = _member(words, i)
        at_risk += weight
        n_competing += fates.status[row] == COMPETING
        events_left += weight * (fates.status[row] == EVENT)

    # The competing events and the other rows are two lists, which are merged from their ends.
    competing, other, count, free = n_competing - 1, size - 1, 0, 1.0
    while events_left:
        time = int(fates.time[_member(words, other)[0]])
        if competing >= 0:
            time = min(time, fates.time[_member(words, competing)[0]])
        events = ended = censored = 0
        while competing >= 0 and fates.time[_member(words, competing)[0]] == time:
            ended += _member(words, competing)[1]
            competing -= 1
        while other >= n_competing and fates.time[_member(words, other)[0]] == time:
            row, weight = _member(words, other)
            events += weight * (fates.status[row] == EVENT)
            censored += weight * (fates.status[row] == CENSORED)
            other -= 1
        share = 1.0 / at_risk
        rise = events * share * readout.worth[time] * (1.0 if readout.of_hazard else free)
        if count and columns[count - 1] == readout.column[time]:
            rises[count - 1] += rise
        else:
            columns[count], rises[count] = readout.column[time], rise
            count += rise != 0.0
        free *= (at_risk - events - ended) * share
        at_risk, events_left = at_risk - events - ended - censored, events_left - events
    return count
