"""This package reads scores that were computed elsewhere, and says how it read them."""

from .lines.descriptors import unlike_the_others
from .meta import read_meta
from .reading import choices
from .sources import read_scores
from .table import IMPUTED, KEYS, UNNAMED_MEASURE, Declared, GivenMeasure, ScoreTable

__all__ = [
    "IMPUTED",
    "KEYS",
    "UNNAMED_MEASURE",
    "Declared",
    "GivenMeasure",
    "ScoreTable",
    "choices",
    "read_meta",
    "read_scores",
    "unlike_the_others",
]
