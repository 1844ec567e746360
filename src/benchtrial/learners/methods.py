"""The kinds of learner. A new built-in is one entry in BUILT_IN."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, fields
from importlib import import_module
from typing import Any, Literal

import numpy as np

from ..errors import BenchtrialError, suggest
from ..tasks import Family, Output, Prediction
from ..tasks.sample import Sample
from .identity.provenance import Provenance
from .identity.state import State
from .model import Model

COLUMN_PREFIX = "column:"


@dataclass(frozen=True)
class Handling:
    """What a method does with one dataset, known before any fit."""

    categories: Literal["as they are", "indicators", "contrasts"] = "as they are"
    imputed: bool = True
    numbered: Literal["", "for its library", "for its settings"] = (
        ""  # why it is not given the owner's labels
    )
    corrected: tuple[str, ...] = ()  # the corrections of ours that can change its results here


class Method(ABC):
    family: Family | None = None  # None where it can do either
    label = ""
    opens_files = False  # whether its fits run the user's code here, which may read their files

    @abstractmethod
    def behaviour(self) -> dict[str, int]:
        """The version of each part of ours that decides its results. Raise one when those results change."""

    @abstractmethod
    def fit(self, sample: Sample, parameters: dict[str, Any], seed: int) -> Model: ...

    @abstractmethod
    def warm_up(self, rows: int, n_classes: int, inspection: bool) -> None:
        """Load whatever the first fit would, so that it is not timed."""

    @abstractmethod
    def check(self, parameters: dict[str, Any]) -> None:
        """Raise where a parameter's name or value is wrong, without fitting."""

    @abstractmethod
    def describe(self, parameters: dict[str, Any], provenance: Provenance) -> Any:
        """The settings in full; the code and libraries go to `provenance`."""

    def built(self, parameters: dict[str, Any]) -> str:
        """What it comes to, where the protocol does not show its settings."""
        return ""

    def usual_search(self) -> dict[str, list[Any]]:
        """The parameters that it tunes, unless the user sets or tunes them."""
        return {}

    def inner_fits(self, parameters: dict[str, Any]) -> int:
        """Those that a search of its own makes."""
        return 0

    def handling(self, sample: Sample, parameters: dict[str, Any]) -> Handling:
        return Handling()

    def output(self, parameters: dict[str, Any]) -> Output:
        """What it gives for classes."""
        return "probability"

    def record_state(self, parameters: dict[str, Any], state: State) -> None:
        """Add whatever decides its results that `describe` does not show."""
        state.look_into(parameters)


class BuiltInMethod(Method):
    @abstractmethod
    def resolve(self, parameters: dict[str, Any]) -> Any:
        """A dataclass of every parameter."""

    def check(self, parameters: dict[str, Any]) -> None:
        known = [parameter.name for parameter in fields(self.resolve({}))]
        for name in parameters:
            if name not in known:
                raise BenchtrialError(f"there is no parameter {name!r}. {suggest(name, known)}")
        self.resolve(parameters)

    def describe(self, parameters: dict[str, Any], provenance: Provenance) -> Any:
        return provenance.describe(vars(self.resolve(parameters)))


@dataclass
class ForestMethod(BuiltInMethod):
    label: str = "random forest"
    defaults: dict[str, Any] = field(default_factory=dict)

    def behaviour(self) -> dict[str, int]:
        return {"forest": 1}

    def resolve(self, parameters: dict[str, Any]) -> Any:
        from .builtin.forest_model import ForestParameters

        return ForestParameters(**self.defaults | parameters)

    def warm_up(self, rows: int, n_classes: int, inspection: bool) -> None:
        from ..forest.warm_up import warm_up

        warm_up(rows, n_classes, inspection)

    def prepare(self, sample: Sample, parameters: dict[str, Any], seed: int) -> Any:
        from .builtin.forest_model import ForestModel

        return ForestModel(sample, self.resolve(parameters), seed)

    def fit(self, sample: Sample, parameters: dict[str, Any], seed: int) -> Model:
        return self.prepare(sample, parameters, seed).grow()


@dataclass
class LinearMethod(BuiltInMethod):
    label: str = field()
    family: Family = field()

    def behaviour(self) -> dict[str, int]:
        return {"logistic": 1} if self.family == "classification" else {"linear": 1}

    def handling(self, sample: Sample, parameters: dict[str, Any]) -> Handling:
        from .builtin.linear_model import corrected_parts

        return Handling("contrasts", corrected=tuple(corrected_parts(sample)))

    def resolve(self, parameters: dict[str, Any]) -> Any:
        from .builtin.linear_model import LinearParameters, LogisticParameters

        return (LogisticParameters if self.family == "classification" else LinearParameters)(**parameters)

    def warm_up(self, rows: int, n_classes: int, inspection: bool) -> None:
        self.resolve({})

    def fit(self, sample: Sample, parameters: dict[str, Any], seed: int) -> Model:
        from .builtin.linear_model import LinearModel

        return LinearModel(sample, self.resolve(parameters))


class ScikitMethod(BuiltInMethod):
    """A built-in that scikit-learn fits."""

    def warm_up(self, rows: int, n_classes: int, inspection: bool) -> None:
        self.resolve({})

    def describe(self, parameters: dict[str, Any], provenance: Provenance) -> Any:
        provenance.describe(import_module("sklearn"))
        return super().describe(parameters, provenance)


@dataclass
class PenalisedMethod(ScikitMethod):
    label: str = field()
    sparse: bool = field()
    penalties: list[float] = field()  # the strongest first, since the first among equals is chosen

    def behaviour(self) -> dict[str, int]:
        return {"lasso": 1} if self.sparse else {"ridge": 1}

    def usual_search(self) -> dict[str, list[Any]]:
        return {"penalty": self.penalties}

    def handling(self, sample: Sample, parameters: dict[str, Any]) -> Handling:
        return Handling("indicators")

    def resolve(self, parameters: dict[str, Any]) -> Any:
        from .builtin.penalised_model import PenalisedParameters

        return PenalisedParameters(**parameters)

    def fit(self, sample: Sample, parameters: dict[str, Any], seed: int) -> Model:
        from .builtin.penalised_model import PenalisedModel

        return PenalisedModel(sample, self.resolve(parameters), self.sparse, seed)


class BoostingMethod(ScikitMethod):
    label = "gradient boosting"

    def behaviour(self) -> dict[str, int]:
        return {"boosting": 1}

    def handling(self, sample: Sample, parameters: dict[str, Any]) -> Handling:
        return Handling(imputed=False)

    def resolve(self, parameters: dict[str, Any]) -> Any:
        from .builtin.boosted_model import BoostingParameters

        return BoostingParameters(**parameters)

    def fit(self, sample: Sample, parameters: dict[str, Any], seed: int) -> Model:
        from .builtin.boosted_model import BoostedModel

        return BoostedModel(sample, self.resolve(parameters), seed)


@dataclass
class ColumnMethod(Method):
    """An existing model, known only by a column of its predicted risks or values."""

    column: str

    def behaviour(self) -> dict[str, int]:
        return {"column": 1}

    def read(self, train: Sample, test: Sample) -> Prediction:
        given = test.given[self.column]
        if not test.n_classes:
            return Prediction("value", given)
        if self.column in test.points:
            return Prediction("points", np.zeros(len(given), int), np.column_stack([-given, given]))
        commonest = (train if len(train.target) else test).classes_by_frequency()[0]
        labels = np.where(given == 0.5, commonest, given > 0.5)
        return Prediction("probability", labels, np.column_stack([1 - given, given]))

    def fit(self, sample: Sample, parameters: dict[str, Any], seed: int) -> Model:
        raise TypeError("a column of predictions has no model to inspect")

    def warm_up(self, rows: int, n_classes: int, inspection: bool) -> None:
        """There is nothing to load."""

    def check(self, parameters: dict[str, Any]) -> None:
        if parameters:
            raise BenchtrialError("a column of predictions takes no parameters.")

    def describe(self, parameters: dict[str, Any], provenance: Provenance) -> Any:
        return {"column": self.column}


BUILT_IN: dict[str, Method] = {
    "logistic": LinearMethod("logistic regression", "classification"),
    "linear": LinearMethod("linear regression", "regression"),
    "forest": ForestMethod(),
    "bagging": ForestMethod("bagging", {"max_features": "all"}),
    "ridge": PenalisedMethod("ridge", False, [100, 10, 3, 1, 0.3, 0.1, 0.03, 0.01, 0.003, 1e-3, 1e-4, 1e-6]),
    "lasso": PenalisedMethod("lasso", True, [0.3, 0.15, 0.08, 0.04, 0.02, 0.01, 0.005, 0.002, 1e-3, 1e-4]),
    "boosting": BoostingMethod(),
}
