"""The pairs say which learner is compared with which."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import inf
from typing import NamedTuple

from ..protocol.analysis import Analysis
from ..verdict import Pair


class Variant(NamedTuple):
    """A learner has one name in the tables, or one for each of its tree counts."""

    name: str
    learner: str
    trees: int | None = None


def variants_named(names: Iterable[str]) -> list[Variant]:
    """In scores from elsewhere only the user's names show the tree counts: `rf@100` is rf with 100 trees."""
    parts = [(name, *name.rpartition("@")) for name in names]
    return [
        Variant(name, learner, int(count)) if learner and count.isdecimal() else Variant(name, name)
        for name, learner, _, count in parts
    ]


def by_learner(variants: Iterable[Variant]) -> dict[str, list[Variant]]:
    """The variant with the most trees comes last."""
    found = defaultdict(list)
    for variant in variants:
        found[variant.learner].append(variant)
    return {learner: sorted(own, key=lambda one: one.trees or inf) for learner, own in found.items()}


def families_of(variants: Sequence[Variant], analysis: Analysis) -> list[list[Pair]]:
    """Holm's correction runs within each family. The first, with every learner at its most trees, gives the answer."""
    learners = by_learner(variants)
    chosen = analysis.claim or analysis.baseline or (next(iter(learners)) if len(learners) == 2 else None)
    if chosen is None:
        return [[]]
    # It may name one tree count, which is then set against all else.
    named = learners.pop(chosen, None) or [one for one in variants if one.name == chosen]
    families: dict[int | None, list[Pair]] = {None: []}
    for others in filter(None, ([one for one in own if one not in named] for own in learners.values())):
        own, against = (named, others) if analysis.claim else (others, named)
        by_trees = {one.trees: one for one in against}
        for one in own:
            pair = Pair(one.name, by_trees.get(one.trees, against[-1]).name)
            families.setdefault(None if one == own[-1] else one.trees, []).append(pair)
    return list(families.values())
