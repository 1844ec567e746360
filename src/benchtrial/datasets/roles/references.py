"""A feature's reference level becomes its first, with which the coefficients compare the others."""

from collections.abc import Mapping

from ...errors import BenchtrialError, suggest
from ...learners.model_file.columns import as_known
from ...notices import option
from ...readers import find_column
from ...tasks.sample import Features


def with_references(features: Features, references: Mapping[str, str], origin: str) -> Features:
    for wanted, label in references.items():
        name = find_column(list(features.names), wanted, f"Among its features, {origin}")
        if not (levels := features.levels[j := features.names.index(name)]):
            raise BenchtrialError(
                f"{option('reference')} needs levels, but {name!r} is read as numbers. "
                f"Give {option('categorical', name)}."
            )
        if (level := as_known(label, levels, False)) not in levels:
            raise BenchtrialError(
                f"{name!r} has no level {label!r} to be the reference. {suggest(label, levels)}"
            )
        first = levels.index(level)
        features = features.with_level_order(j, [first, *(k for k in range(len(levels)) if k != first)])
    return features
