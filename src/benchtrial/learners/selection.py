"""A learner that may see only some of a table's features."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..errors import BenchtrialError, suggest
from ..tasks import Prediction
from ..tasks.sample import Features, Sample
from .model import Model


def positions_of(wanted: Sequence[str], names: Sequence[str]) -> list[int]:
    """They are in the table's order. A name may differ in letter case, where that leaves no doubt."""
    folded, found = [name.casefold() for name in names], set()
    for name in wanted:
        if name in names:
            found.add(names.index(name))
        elif folded.count(name.casefold()) == 1:
            found.add(folded.index(name.casefold()))
        else:
            raise BenchtrialError(f"there is no feature {name!r}. {suggest(name, names)}")
    return sorted(found)


def narrowed(sample: Sample, wanted: Sequence[str]) -> Sample:
    """It keeps only the wanted features, if any are named."""
    if not wanted:
        return sample
    return replace(sample, features=sample.features.select(positions_of(wanted, sample.features.names)))


class NarrowedModel(Model):
    """It takes all of a table's features, and passes on those that its model was fitted to."""

    def __init__(self, sample: Sample, wanted: Sequence[str], model: Model) -> None:
        super().__init__(sample)
        self._model, self._positions = model, positions_of(wanted, sample.features.names)
        self.remarks, self.chosen = model.remarks, model.chosen

    def predict(self, features: Features) -> Prediction:
        return self._model.predict(features.select(self._positions))

    def individual_curves(
        self, features: Features, grids: Mapping[int, np.ndarray], label: int
    ) -> Iterator[np.ndarray]:
        own = {self._positions.index(j): grid for j, grid in grids.items() if j in self._positions}
        seen = self._model.individual_curves(features.select(self._positions), own, label)
        for feature, grid in grids.items():
            if feature in self._positions:
                yield next(seen)
            else:
                (flat,) = super().individual_curves(features, {feature: grid[:1]}, label)
                yield flat.repeat(len(grid), axis=0)
