"""Some columns among the scores describe a row, such as a series' length or a model's size."""

import re

import numpy as np

from benchtrial.errors import BenchtrialError, name_some
from benchtrial.notices import option

from ...readers.names import shown
from .summaries import is_whole, share_near

_DESCRIBES = re.compile(
    r"(^|[^a-z])(len|length|size|ratio|share|imbalance|sparsity|density|horizon|param(eter)?s|[gm]?flops)($|[^a-z])"
)


def descriptors(origin: str, columns: dict[str, np.ndarray], wanted: set[str], each: str) -> list[str]:
    """These hold large counts beside fractions. It asks about others that are unlike the scores."""
    columns = {name: own for name, own in columns.items() if not np.isnan(own).all()}
    doubted = [name for name, own in columns.items() if is_whole(own) or _DESCRIBES.search(name.lower())]
    suspects = [name for name in doubted if name not in wanted]
    others = np.array([own for name, own in columns.items() if name not in suspects])
    if not len(others):
        return []
    fractions = len(others) > 1 and np.nanmax(np.abs(others)) <= 1
    counts = [name for name in suspects if fractions and is_whole(columns[name]) and any(columns[name] > 100)]
    odd = [
        name
        for name in suspects
        if name not in counts
        and (_DESCRIBES.search(name.lower()) or _whole_by_nature(columns[name], others))
        and share_near(columns[name], others, 1.25) < 1 / 2
    ]
    if odd:
        raise unlike_the_others(origin, odd, each)
    return counts


def _whole_by_nature(own: np.ndarray, others: np.ndarray) -> bool:
    """A score of 0, 1 or 100 is whole too, and any may be so by chance."""
    return len(set(own[~np.isnan(own)]) - {0, 1, 100}) > 2 and not is_whole(others)


def unlike_the_others(origin: str, names: list[str], each: str) -> BenchtrialError:
    return BenchtrialError(
        f"In {origin}, the values of {name_some(map(shown, names))} are far from those of the other columns, "
        f"and may be no scores. Leave such a column out with {option('ignore', names[0])}, or give "
        f"{option('keep', names[0])} if it is {each}."
    )
