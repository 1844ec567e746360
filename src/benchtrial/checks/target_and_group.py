"""Doubts about the columns that were taken for the target and the group."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..notices import Notice, notice

_TARGET_NAMES = ("target", "class", "label")


def likelier_targets(dataset: str, target: str, features: Sequence[str]) -> list[Notice]:
    likelier = [name for name in features if name.casefold() in _TARGET_NAMES]
    if target.casefold() in _TARGET_NAMES or not likelier:
        return []
    return [notice("target_elsewhere", dataset=dataset, column=likelier[0], target=target)]


def ids_equal_as_numbers(name: str, ids: np.ndarray | pd.Categorical) -> list[Notice]:
    assert isinstance(ids, pd.Categorical)
    numbers = pd.to_numeric(ids.categories.to_series(), errors="coerce").dropna()
    numbers = numbers[numbers.abs() < 2**53]
    equal = numbers[numbers.duplicated(keep=False)].sort_values().index[:2].tolist()
    return [notice("ids_as_text", column=name, ids=equal)] if equal else []
