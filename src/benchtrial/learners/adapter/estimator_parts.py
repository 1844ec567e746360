"""What an estimator is made of, read by scikit-learn's conventions."""

from collections.abc import Iterator
from functools import partial
from types import FunctionType
from typing import Any

from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import ParameterGrid
from sklearn.utils import Tags, get_tags

BOOSTERS = ("lightgbm", "xgboost", "catboost")

_FAMILIAR = ("sklearn", "imblearn", "benchtrial", *BOOSTERS)
_SEARCH_SPACES = ("param_grid", "param_distributions")


def library_of(thing: Any) -> str:
    return type(thing).__module__.partition(".")[0]


def booster_of(thing: Any) -> str | None:
    """It names the library, also where the user has derived a class of their own."""
    libraries = (kind.__module__.partition(".")[0] for kind in type(thing).__mro__)
    return next((library for library in libraries if library in BOOSTERS), None)


def parameters_of(estimator: Any, deep: bool = True) -> dict[str, Any]:
    if not hasattr(estimator, "get_params"):
        return {}
    return dict(estimator.get_params() if deep else estimator.get_params(deep=False))


def tags_of(part: Any) -> Tags | None:
    try:
        return get_tags(part) if hasattr(part, "__sklearn_tags__") else None
    except AttributeError:  # a mixin without BaseEstimator has the method, and no tags behind it
        return None


def estimators_in(value: Any) -> Iterator[Any]:
    if hasattr(value, "fit") and not isinstance(value, type) and not hasattr(value, "rvs"):
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from estimators_in(item)


def parts_of(estimator: Any) -> list[Any]:
    """It gives the estimator and all those inside it, with any that a search may swap in.

    A frozen one is not opened.
    """
    if isinstance(estimator, FrozenEstimator):
        return [estimator]
    inner = estimators_in(parameters_of(estimator, deep=False))
    return [estimator, *(part for member in inner for part in parts_of(member))]


def steps_of(estimator: Any) -> list[Any]:
    """It lists the steps of a pipeline that do something. Any other estimator has none."""
    return list(estimators_in(parameters_of(estimator, deep=False).get("steps")))


def searched_values(estimator: Any) -> Iterator[tuple[str, Any]]:
    """It gives each parameter and value that a search lists."""
    own = parameters_of(estimator, deep=False)
    for spaces in (own[name] for name in _SEARCH_SPACES if name in own):
        for space in spaces if isinstance(spaces, list | tuple) else [spaces]:
            for name, values in space.items():
                if isinstance(values, list | tuple):
                    yield from ((name, value) for value in values)


def members_of(estimator: Any) -> list[Any]:
    """It gives the predictors to which a search, a calibrator or an ensemble hands its features."""
    own = parameters_of(estimator, deep=False)
    if not own.get("passthrough"):
        own.pop("final_estimator", None)  # it sees only the others' predictions
    found = estimators_in({name: value for name, value in own.items() if name not in _SEARCH_SPACES})
    members = [member for member in found if hasattr(member, "predict") or steps_of(member)]
    for name, value in searched_values(estimator):
        if members and hasattr(value, "fit"):
            members.append(clone(members[0]).set_params(**{name: value}))
    return members


def is_opaque(part: Any) -> bool:
    """An opaque part runs code whose needs no convention tells: the user's own, or an unfamiliar library's."""
    return library_of(part) not in _FAMILIAR or any(
        isinstance(value, FunctionType | partial) and not _is_familiar(getattr(value, "func", value))
        for value in parameters_of(part, deep=False).values()
    )


def _is_familiar(function: Any) -> bool:
    return str(getattr(function, "__module__", "")).partition(".")[0] in _FAMILIAR


def search_fits(part: Any) -> int:
    """It gives candidates times folds, if it is a search by scikit-learn's conventions."""
    own = parameters_of(part, deep=False)
    if "param_grid" in own:
        candidates = len(ParameterGrid(own["param_grid"]))
    elif "param_distributions" in own or "search_spaces" in own:
        candidates = next(
            (own[key] for key in ("n_iter", "n_candidates", "n_trials") if isinstance(own.get(key), int)), 1
        )
    else:
        return 0
    folds = own.get("cv") or 5
    return candidates * (
        folds if isinstance(folds, int) else getattr(folds, "n_splits", 5) * getattr(folds, "n_repeats", 1)
    )
