"""This module turns a column's texts into its levels."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from benchtrial.notices import Notice, notice

_ABBREVIATED_ANSWERS = {"y", "n", "m", "f", "t", "u", "w"}
# Signs and marks between digits carry meaning, as in A+ and A-, or 1.1 and 11.
_IDLE_PUNCTUATION = re.compile(r"""^[\s'"]+|[\s.。,;:!'"]+$|(?<=[^\W\d_])[\s._'’-]+(?=[^\W\d_])""")
_OTHER_WIDTH = re.compile("[\\uff00-\\uffef]+")
_SHORT_WORDS = {"no", "ok", "on", "up", "ja", "si", "sí"}


def categorical(labels: Sequence[str | None], codes: np.ndarray) -> pd.Categorical:
    """`codes` gives each row's index among the labels, and the levels come out sorted. None is missing."""
    levels = sorted({label for label in labels if label is not None})
    position: dict[str | None, int] = {level: index for index, level in enumerate(levels)}
    recoded = np.array([position.get(label, -1) for label in labels], np.min_scalar_type(-1 - len(levels)))
    return pd.Categorical.from_codes(recoded[codes], pd.Index(levels, dtype="str"), validate=False)


def case_variants(labels: Sequence[str | None], codes: np.ndarray) -> list[list[str]]:
    """It returns the groups of labels that differ only in letter case, each with its commonest spelling first."""
    groups: dict[str, dict[str, int]] = defaultdict(dict)
    for label, count in zip(labels, np.bincount(codes, minlength=len(labels)).tolist(), strict=True):
        if label is not None and count:
            group = groups[label.casefold()]
            group[label] = group.get(label, 0) + count
    return [
        sorted(sorted(group), key=group.__getitem__, reverse=True)
        for group in groups.values()
        if len(group) > 1
    ]


def merged(labels: Sequence[str | None], groups: list[list[str]]) -> list[str | None]:
    commonest: dict[str | None, str] = {label: group[0] for group in groups for label in group}
    return [commonest.get(label, label) for label in labels]


def punctuation_variants(levels: Sequence[str]) -> list[list[str]]:
    """It groups levels such as '>50K', '>50K.' and its full-width form, each group with its plainest first."""
    groups: dict[str, list[str]] = defaultdict(list)
    for level in sorted(levels, key=lambda level: (bool(_OTHER_WIDTH.search(level)), len(level))):
        plain = _OTHER_WIDTH.sub(lambda found: unicodedata.normalize("NFKC", found[0]), level)
        groups[_IDLE_PUNCTUATION.sub("", plain) or plain].append(level)
    return [group for group in groups.values() if len(group) > 1]


def merge_punctuation(column: pd.Categorical) -> pd.Categorical:
    levels = column.categories.tolist()
    return categorical([*merged(levels, punctuation_variants(levels)), None], column.codes)


def punctuated_levels(names: Sequence[str], levels: Sequence[Sequence[str] | None]) -> list[Notice]:
    """Each feature whose levels differ only in punctuation or width gets a caution."""
    return [
        notice("punctuated_levels", column=name, groups=listed(groups))
        for name, own in zip(names, levels, strict=True)
        if (groups := punctuation_variants(own or ()))
    ]


def listed(groups: list[list[str]]) -> list[str]:
    return [level for group in groups for level in group]


def settle_case(
    name: str, labels: list[str | None], codes: np.ndarray, merge: bool | None, notes: list[Notice]
) -> list[str | None]:
    """It merges 'Yes' and 'yes' but not 'Aa' and 'aa', unless the user has said which."""
    if merge is False or not (groups := case_variants(labels, codes)):
        return labels
    if merge is None and _case_has_meaning(labels, groups):
        notes.append(notice("case_kept", column=name, groups=listed(groups)))
        return labels
    notes.append(
        notice("case_merged_as_asked" if merge else "case_merged", column=name, groups=listed(groups))
    )
    return merged(labels, groups)


def _case_has_meaning(labels: list[str | None], groups: list[list[str]]) -> bool:
    folded = {label.casefold() for label in labels if label}
    letters = {label for label in folded if len(label) == 1}
    if len(letters) <= 3 and letters <= _ABBREVIATED_ANSWERS:
        groups = [group for group in groups if len(group[0]) > 1]
    # Symbols and genotypes are short, repeat one letter, or have a capital after a small letter.
    return any(
        len(label) <= 2
        or len(set(filter(str.isalpha, label.lower()))) == 1 < sum(map(str.isalpha, label))
        or re.search("[a-z][A-Z]", label)
        for group in groups
        for label in group
        if label.casefold() not in _SHORT_WORDS | {"yes", "true", "false"}
    )
