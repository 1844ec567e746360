"""Which of our corrections can change an estimator's results on a dataset. Only there are stored jobs fitted again."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from ...tasks.sample import Features, Sample
from .estimator_parts import BOOSTERS, is_opaque, library_of, parameters_of, parts_of, steps_of, tags_of
from .groups import needs_groups
from .input_encoding import selected_type
from .input_forms import (
    ENCODER_NAMES,
    MOST_HISTOGRAM_LEVELS,
    Form,
    Input,
    allows_nan,
    forms_for,
    lists_categories,
    readers_of,
)
from .labels import labellings_for, named_labels
from .outputs import has_pairwise_scores

_COUNTING = (RandomForestClassifier, ExtraTreesClassifier, DecisionTreeClassifier, KNeighborsClassifier)


def corrected_parts(estimator: Any, sample: Sample, wanted: Input) -> Iterator[str]:
    parts = parts_of(estimator)
    if sample.n_classes and _labels_matter(estimator, sample):
        yield "labelling"
    if _input_differs(estimator, sample.features, wanted):
        yield "choice of input"
    if sample.groups is not None and any(map(needs_groups, parts)):
        yield "handling of groups"
    if sample.n_classes > 2 and has_pairwise_scores(estimator):
        yield "reading of pairwise scores"
    seeded = {id(part) for part in _first_parts(estimator)}
    if any(id(part) not in seeded and parameters_of(part).get("random_state", 0) is None for part in parts):
        yield "seeding"


def _labels_matter(estimator: Any, sample: Sample) -> bool:
    """At first every estimator was given class numbers, with the positive class last."""
    numbers = np.arange(sample.n_classes)
    given = list(labellings_for(estimator, sample.task, numbers)[0].by_class.values())
    named = named_labels(estimator)
    if given == numbers.tolist():
        return any(isinstance(label, str) for label in named)
    if named or any(map(is_opaque, parts_of(estimator))):
        return True
    return given != sorted(given) and not _ignores_class_order(estimator)


def _ignores_class_order(estimator: Any) -> bool:
    """To the last bit, which only counting does. Other fits round differently, or start from other weights."""
    if steps := steps_of(estimator):
        tags = [tags_of(part) for step in steps[:-1] for part in parts_of(step)]
        return all(own and not own.target_tags.required for own in tags) and _ignores_class_order(steps[-1])
    own = parameters_of(estimator)
    plain = own.get("criterion", "gini") == "gini" and all(
        own.get(name) is None for name in ("class_weight", "monotonic_cst")
    )
    return library_of(estimator) == "benchtrial" or (type(estimator) in _COUNTING and plain)


def _input_differs(estimator: Any, features: Features, wanted: Input) -> bool:
    first, now = _first_form(estimator, features, wanted), forms_for(estimator, features, wanted)[0]
    if first.imputed != now.imputed and np.isnan(features.values).any():
        return True
    parts = parts_of(estimator)
    if wanted == "auto" and not first.frame and any(map(is_opaque, parts[1:])):
        return True  # it may have failed for want of the columns' names
    if now.frame and any(map(lists_categories, parts)):
        return True
    if not any(features.levels):  # then a booster makes the same of a frame as of an array
        return first.frame != now.frame and (is_opaque(estimator) or not readers_of(estimator, features))
    return first.frame != now.frame or selected_type(estimator) != "category"


def _first_parts(estimator: Any) -> list[Any]:
    values = parameters_of(estimator).values()
    return [estimator, *(value for value in values if hasattr(value, "fit") and not isinstance(value, type))]


def _first_form(estimator: Any, features: Features, wanted: Input) -> Form:
    """What the first version of the adapter gave it."""
    parts, library = _first_parts(estimator), library_of(estimator)
    names = [type(part).__name__ for part in parts]
    if any(name.endswith(ENCODER_NAMES) for name in names):
        frame = True
    elif str(getattr(estimator, "categorical_features", None)) == "from_dtype":
        frame = max(len(levels or ()) for levels in features.levels) <= MOST_HISTOGRAM_LEVELS
    else:
        frame = library in ("benchtrial", "lightgbm", "catboost") or getattr(
            estimator, "enable_categorical", False
        )
    gaps = any("Imputer" in name for name in names) or library in BOOSTERS or all(map(allows_nan, parts))
    return Form(wanted == "frame" or (wanted == "auto" and frame), wanted != "frame" and not gaps)
