"""Choose parameters by cross-validation inside the training rows."""

from collections.abc import Callable
from dataclasses import dataclass
from math import exp, log, prod
from random import Random

import numpy as np

from ..measures import Measure
from ..tasks.sample import Sample
from ..user_objects import UserObject
from .model import Model


@dataclass(frozen=True)
class Search:
    space: dict[str, UserObject]  # per parameter, a list or one of {"log" | "uniform" | "int": [low, high]}
    budget: int | None
    folds: int
    measure: Measure

    version = 1  # raise it when the same search chooses otherwise

    @property
    def n_candidates(self) -> int:
        sizes = [len(values) if isinstance(values, list) else np.inf for values in self.space.values()]
        return int(min(prod(sizes), self.budget or np.inf))

    def candidates(self, seed: int) -> list[dict[str, UserObject]]:
        """It gives the whole grid where the budget allows it, or else a random draw."""
        random = Random(seed)
        if not all(isinstance(values, list) for values in self.space.values()):
            return [
                {name: _draw(values, random) for name, values in self.space.items()}
                for _ in range(self.n_candidates)
            ]
        shape = [len(values) for values in self.space.values()]
        cells = [
            np.unravel_index(cell, shape)
            for cell in sorted(random.sample(range(prod(shape)), self.n_candidates))
        ]
        return [
            {name: values[at] for (name, values), at in zip(self.space.items(), cell, strict=True)}
            for cell in cells
        ]

    def best(
        self, fit: Callable[[Sample, dict[str, UserObject]], Model], sample: Sample, seed: int
    ) -> tuple[dict[str, UserObject], int]:
        """It gives the best candidate, the first among equals, and how many others failed."""
        splits = [
            (sample.take(train), sample.take(test)) for train, test in sample.inner_splits(self.folds, seed)
        ]
        scored, errors = [], []
        for candidate in self.candidates(seed):
            try:
                scores = np.array([self._score(fit(train, candidate), train, test) for train, test in splits])
            except Exception as error:  # such as more neighbours than this dataset has rows
                errors.append(error)
                continue
            if not np.isnan(scores).all():
                scored.append((self.measure.sign * np.nanmean(scores), candidate))
        if not scored:
            undefined = ValueError(
                f"{self.measure.name} is undefined on every inner fold; set search.measure"
            )
            raise errors[0] if errors else undefined
        return max(scored, key=lambda pair: pair[0])[1], len(errors)

    def _score(self, model: Model, train: Sample, test: Sample) -> float:
        return self.measure.score(test.target, model.predict(test.features).learnt_from(train.target))


def _draw(values: list[UserObject] | dict[str, list[UserObject]], random: Random) -> UserObject:
    if isinstance(values, list):
        return random.choice(values)
    ((kind, (low, high)),) = values.items()
    if kind == "int":
        return random.randint(int(low), int(high))
    return exp(random.uniform(log(low), log(high))) if kind == "log" else random.uniform(low, high)
