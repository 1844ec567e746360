"""This module settles columns that share a name, as a join leaves them."""

from collections.abc import Callable, Collection, Sequence

from benchtrial.notices import Notice, notice

from ..grid import refuse_repeated_names
from ..names import loose


def one_of_each_name(
    origin: str,
    names: Sequence[str],
    equal: Callable[[int, int], bool],
    ignore: Collection[str],
    notes: list[Notice],
    remedy: str = "",
) -> dict[str, int]:
    """Each name gets its first position. Copies that differ are refused, unless the name is ignored."""
    first: dict[str, int] = {}
    ignored, copied, differing = set(map(loose, ignore)), list[str](), list[str]()
    for position, name in enumerate(names):
        if name and first.setdefault(name, position) != position and loose(name) not in ignored:
            (copied if equal(first[name], position) else differing).append(name)
    refuse_repeated_names(origin, [*first, *differing], remedy)
    notes += [notice("equal_copies", column=name) for name in dict.fromkeys(copied)]
    return first
