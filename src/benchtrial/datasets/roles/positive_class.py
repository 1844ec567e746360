"""Which of two classes is the positive one, where the user has not said."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ...readers.cells.numerals import decimal_marks, parse_number
from ...readers.names import loose

_YES = {"1", "+1", "yes", "true", "positive", "pos", "present", "ja", "oui", "sí", "是", "有", "阳性"}
_NO = {"0", "false", "none", "never", "absent", "absence", "nein", "não", "否", "无", "阴性"}
_DENIALS = {"no", "not", "non", "without", "negative", "neg", "negativ", "negativo"}
_INITIALS = {("n", "y"), ("n", "p"), ("n", "j"), ("f", "t")}  # alone, F may be female and N north
_NO_EVENT = {"alive", "living", "censored", "control", "healthy", "normal", "benign"}


def usual_positive(labels: Sequence[str], value_codes: Sequence[str], rows: np.ndarray) -> int:
    """The first sign that tells the classes apart decides, or else rarity. `rows` are class numbers."""
    if (signalled := signalled_positive(labels, value_codes)) is not None:
        return signalled
    counts = np.bincount(rows)
    return int(1 - rows[0] if counts[0] == counts[1] else counts.argmin())


def signalled_positive(labels: Sequence[str], value_codes: Sequence[str]) -> int | None:
    for first, second in _signs([label.casefold() for label in labels], value_codes):
        if first != second and not np.isnan(first + second):
            return int(second > first)
    return None


def _signs(words: list[str], value_codes: Sequence[str]) -> Iterator[Sequence[float]]:
    """Each sign has a value for both classes, which is higher for the likelier event."""
    yield [parse_number(word, max(decimal_marks(word), default=".")) for word in words]
    yield [not _denies(word, other) for word, other in (words, words[::-1])]
    yield [word in _YES for word in words]
    yield [code != "0" for code in value_codes]
    yield [word not in _NO_EVENT for word in words]


def _denies(word: str, other: str) -> bool:
    """It holds for 'no' and 'tested_negative', and for 'nonspam' beside 'spam' or 'ER-' beside 'ER+'."""
    return (
        word in _NO
        or (word, other) in _INITIALS
        or not _DENIALS.isdisjoint(re.findall(r"[^\W_]+", word))
        or loose(word) in {denial + loose(other) for denial in _DENIALS}
        or (word.endswith(("-", "−")) and other.endswith("+"))
    )
