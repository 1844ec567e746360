"""The interfaces of scikit-survival and of lifelines. Neither library is imported."""

import inspect
from typing import Any

import numpy as np
import pandas as pd
from sklearn.frozen import FrozenEstimator

from ...tasks.sample import Features
from ..encoding import Encoding
from .estimator_parts import parts_of, steps_of
from .outputs import finite, one_per_row


def is_fitter(estimator: Any) -> bool:
    """A fitter, as lifelines calls it, takes one table and the names of its columns of times and events."""
    return "duration_col" in keywords_of(getattr(estimator, "fit", None))


def keywords_of(function: Any) -> list[str]:
    try:
        return list(inspect.signature(function).parameters)
    except (TypeError, ValueError):  # compiled code may have no signature
        return []


def is_for_survival(estimator: Any) -> bool:
    parts = [part.estimator if isinstance(part, FrozenEstimator) else part for part in parts_of(estimator)]
    return is_fitter(estimator) or any(
        "predict_survival_function" in vars(kind) or kind.__name__ == "SurvivalAnalysisMixin"
        for part in parts
        if not steps_of(part)  # scikit-survival gives every pipeline that method
        for kind in type(part).__mro__
    )


def fitter_table(fitter: Any, features: Features, encoding: Encoding) -> pd.DataFrame:
    """It is in treatment coding, except that a category by which the fitter stratifies stays one column."""
    strata = np.atleast_1d(getattr(fitter, "strata", None) or []).tolist()
    columns = iter(encoding.indicators(features.values, drop_first=True).T)
    table: dict[str, np.ndarray] = {}
    for j, (name, levels, values) in enumerate(features.columns()):
        names = [name] if levels is None else [f"{name}={levels[code]}" for code in encoding.seen[j][1:]]
        coded = {own: next(columns) for own in names}
        table |= {name: encoding.column_codes(j, values)} if name in strata else coded
    return pd.DataFrame(table)


def fit_fitter(fitter: Any, table: pd.DataFrame, outcome: np.ndarray) -> None:
    longest = "_" * max(map(len, table.columns), default=0)  # so that no feature has either name
    time, event = f"time{longest}", f"event{longest}"
    fitter.fit(
        table.assign(**{time: outcome["time"], event: outcome["event"]}), duration_col=time, event_col=event
    )


def outcome_of(target: np.ndarray, cause: int) -> np.ndarray:
    """It is scikit-survival's `y`, in which any other cause ends the follow-up."""
    outcome = np.empty(len(target), [("event", bool), ("time", float)])
    outcome["event"], outcome["time"] = target[:, 1] == cause, target[:, 0]
    return outcome


def risk_scores(fitted: Any, given: Any) -> np.ndarray | None:
    """They are higher where the event comes sooner. A fitter has none unless all rows share one baseline."""
    if is_fitter(fitted):
        if not hasattr(fitted, "predict_log_partial_hazard") or getattr(fitted, "strata", None):
            return None
        return finite(fitted.predict_log_partial_hazard(given), (len(given),), "predict_log_partial_hazard")
    scores = finite(one_per_row(fitted.predict(given), len(given)), (len(given),), "predict")
    return scores if _predicts_risk(_innermost(fitted)[-1]) else -scores


def survival_curves(fitted: Any, given: Any, times: np.ndarray) -> np.ndarray | None:
    """It gives rows by `times`, or None if the estimator only ranks."""
    if is_fitter(fitted):
        table = fitted.predict_survival_function(given, times=times)[given.index]
        steps = table.index.to_numpy(float).searchsorted(times, "right")  # some keep to their own times
        curves = np.vstack([np.ones(len(given)), table.to_numpy(float)])[steps].T
    else:
        *transformers, last = _innermost(fitted)
        if not _has_curves(last):
            return None
        for transformer in transformers:
            given = transformer.transform(given)
        curves = np.array([_survival_at(own, times) for own in last.predict_survival_function(given)])
    return finite(curves, (len(curves), len(times)), "predict_survival_function").clip(0, 1)


def _survival_at(curve: Any, times: np.ndarray) -> np.ndarray:
    """A step function refuses a time after its last, and gives its first value before its first."""
    steps = np.searchsorted(curve.x, times, "right")
    return np.where(steps > 0, curve(curve.x[np.maximum(steps - 1, 0)]), 1)


def _predicts_risk(predictor: Any) -> bool:
    """Some of scikit-survival's estimators predict a time, and say so."""
    return bool(getattr(predictor, "_predict_risk_score", True))


def _has_curves(predictor: Any) -> bool:
    return (
        hasattr(predictor, "predict_survival_function")
        and _predicts_risk(predictor)
        and getattr(predictor, "fit_baseline_model", True)
        and not getattr(predictor, "low_memory", False)
    )


def _innermost(fitted: Any) -> list[Any]:
    """It lists the transformers and then the predictor inside any searches, scorers and pipelines."""
    if isinstance(fitted, FrozenEstimator):
        return _innermost(fitted.estimator)
    if hasattr(fitted, "best_estimator_"):
        return _innermost(fitted.best_estimator_)
    if hasattr(fitted, "_score_func") and hasattr(fitted, "estimator_"):
        return _innermost(fitted.estimator_)
    if steps := steps_of(fitted):
        return [*(step for step in steps[:-1] if hasattr(step, "transform")), *_innermost(steps[-1])]
    return [fitted]
