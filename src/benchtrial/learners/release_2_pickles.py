"""The migration of the models that release 2 pickled, which name its modules, to plain state of format 1."""

import inspect
from pathlib import Path
from typing import Any, BinaryIO

from joblib.numpy_pickle import NumpyUnpickler

from ..errors import BenchtrialError

_KINDS = {
    "LinearModel": "linear model",
    "LogisticFit": "logistic fit",
    "PenalisedModel": "penalised model",
    "BoostedModel": "boosted model",
    "ForestModel": "forest model",
    "Forest": "forest",
    "Settings": "forest settings",
    "Trees": "trees",
    "OneClassModel": "one-class model",
    "Encoding": "encoding",
    "Features": "features",
    "ReadOptions": "options",
}
_TUPLES = {
    "Settings": ("max_features", "max_depth", "min_samples_split", "replace", "seed"),
    "Trees": ("root", "feature", "left", "value", "decrease", "subsets"),
}
_PUBLIC = ("FittedModel", "ForestClassifier", "ForestRegressor", "LogisticClassifier")


class ModelUnpickler(NumpyUnpickler):
    """It reads what `pickle` wrote, or `joblib` without compression."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        newer = "ensure_native_byte_order" in inspect.signature(NumpyUnpickler).parameters  # joblib 1.5
        super().__init__(str(path), file, *[True] * newer)

    def find_class(self, module: str, name: str) -> Any:
        if not module.startswith("benchtrial."):
            return super().find_class(module, name)
        if name in _PUBLIC:
            public = super().find_class("benchtrial", name)
            return type(name, (_Public,), {"today": public})
        if name not in _KINDS:
            raise BenchtrialError(
                f"{self.filename} holds a model that an earlier release pickled, of a learner that is not built "
                "in. Fit it again with benchtrial.fit."
            )
        return type(name, (_Inner,), {})


class _Inner:
    """It stands in for one of release 2's inner classes."""

    def __new__(cls, *items: object) -> "_Inner":
        vars(self := super().__new__(cls)).update(zip(_TUPLES.get(cls.__name__, ()), items, strict=True))
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state.get("__dict__", state))  # pydantic nests its fields


class _Public:
    """It becomes today's class once its state is read."""

    today: Any

    def __setstate__(self, state: dict[str, Any]) -> None:
        if options := state.pop("_options", None):
            state["_reading"] = {key: getattr(options, key) for key in ("decimal", "missing", "keep_case")}
        self.__class__ = self.today
        self.__setstate__(_plain(state) | {"benchtrial format": 1})


def _plain(thing: Any) -> Any:
    if isinstance(thing, _Inner):
        state = {"benchtrial kind": _KINDS[type(thing).__name__]} | _plain(vars(thing))
        return state | ({"classifies": bool(state["n_classes"])} if "commonest_first" in state else {})
    if type(thing) is dict:
        return {key: _plain(value) for key, value in thing.items()}
    return list(map(_plain, thing)) if type(thing) is list else thing
