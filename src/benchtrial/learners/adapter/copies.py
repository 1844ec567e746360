"""An unfitted copy of an estimator, with all that its owner has set on it."""

from copy import deepcopy
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator

from ..identity.values import content_digest
from .estimator_parts import booster_of, is_opaque, parameters_of, parts_of, steps_of


def fresh_copy(estimator: Any) -> Any:
    for part in parts_of(estimator):
        _make_clonable(part)
    copy = _clone(estimator)
    for part, twin in zip(parts_of(estimator), parts_of(copy), strict=False):
        if twin is not part:
            vars(twin).update(deepcopy(set_afterwards(part)))
    return copy


def _clone(estimator: Any) -> Any:
    """CatBoost hands out copies of its lists and dicts, which `clone` takes for a fault."""
    if booster_of(estimator) == "catboost":
        return type(estimator)(**parameters_of(estimator))
    if (steps := steps_of(estimator)) and booster_of(steps[-1]) == "catboost":
        copied = [(name, _clone(step)) for name, step in estimator.steps]
        return type(estimator)(**parameters_of(estimator, deep=False) | {"steps": copied})
    return clone(estimator, safe=False)


def _make_clonable(part: Any) -> None:
    """A search clones CatBoost itself, which it can if the columns are listed in tuples."""
    if booster_of(part) == "catboost":
        for name, value in parameters_of(part).items():
            if name.endswith("_features") and isinstance(value, list | np.ndarray):
                part._init_params[name] = tuple(np.asarray(value, object).tolist())


def set_afterwards(part: Any) -> dict[str, Any]:
    """It gives the attributes that were set after construction, which `clone` would drop."""
    if not hasattr(part, "get_params") or isinstance(part, FrozenEstimator):
        return {}
    own, attributes = parameters_of(part, deep=False), getattr(part, "__dict__", {})
    trained = any(map(_is_learned, attributes))
    if trained and not is_opaque(part):
        return {}
    candidates = {
        name: value
        for name, value in attributes.items()
        if name not in own
        and not _is_learned(name)
        and not name.startswith(("_sklearn", "_skl_", "_metadata"))
        and (is_opaque(part) or not name.startswith("_"))
        and _cannot_leak(name, value, trained)
    }
    if not candidates:
        return {}
    first, second = (_digests(clone(part, safe=False), candidates) for _ in range(2))
    return {
        name: value
        for name, value in candidates.items()
        # What two new ones differ in, such as a generator without a seed, is the constructor's doing.
        if first.get(name) == second.get(name) != content_digest(value)
    }


def _is_learned(name: str) -> bool:
    return name.endswith("_") and not name.startswith("__")


def _cannot_leak(name: str, value: Any, trained: bool) -> bool:
    """What an earlier fit may have left behind must not reach a fit that is tested on the same rows."""
    if trained:
        return not name.startswith("_") and (value is None or np.isscalar(value))
    return not (hasattr(value, "fit") and any(map(_is_learned, getattr(value, "__dict__", ()))))


def _digests(part: Any, names: dict[str, Any]) -> dict[str, str]:
    return {name: content_digest(value) for name, value in vars(part).items() if name in names}
