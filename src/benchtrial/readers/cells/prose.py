"""This module recognises dates and free text, which make no useful features."""

import re

import numpy as np

from ..grid import DATE

FREE_TEXT = "free text"

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_YEAR = r"(?:\d{4}|\d\d)"
_TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[+-]\d\d(?::?\d\d)?))?"
_DAYS = (
    r"\d{4}[-/.年] ?\d\d?[-/.月] ?\d\d?[.日]?",
    rf"\d\d?[-/.] ?\d\d?[-/.] ?{_YEAR}",
    r"(?:19|20)\d\d[-/](?:0\d|1[0-2])|\d\d?/(?:19|20)\d\d",
    rf"{_DAY}[-/ ]?{_MONTH}(?:,?[-/ ]?{_YEAR})?",
    rf"{_MONTH}[-/ ](?:{_DAY},? )?{_YEAR}",
)
_DATE = re.compile(
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:{'|'.join(_DAYS)})(?:(?:,? |t){_TIME})?|{_TIME}", re.I
)
_RATIO = re.compile(r"[<>≤≥]?=? ?([1-9][0-9]{0,8}):([1-9][0-9]{0,8})")
_SAMPLE = 1000


def is_named_as_date(name: str) -> bool:
    return bool(re.search(r"(?<![a-z])(date|datum|dob)(?![a-z])", name, re.IGNORECASE))


def are_digits_of_dates(numbers: np.ndarray) -> bool:
    """Such a day is written as 20240131."""
    known = numbers[~np.isnan(numbers)]
    in_range = (known > 19_000_100) & (known < 21_000_000)
    return bool(in_range.all() and (known // 100 % 100 <= 12).all() and (known % 100 <= 31).all())


def _are_ratios(texts: list[str]) -> bool:
    """Titres such as 1:40 share a side, and mixtures such as 70:30 a sum. Times of day do neither."""
    pairs = [(int(found[1]), int(found[2])) for text in texts if (found := _RATIO.fullmatch(text))]
    if 2 * len(pairs) <= len(texts):
        return False
    return len({left for left, _ in pairs}) == 1 or len({left + right for left, right in pairs}) == 1


def why_not_levels(labels: list[str | None], codes: np.ndarray) -> str | None:
    """The reason is DATE or FREE_TEXT."""
    present = [index for index, label in enumerate(labels) if label]
    sample = present[:: len(present) // _SAMPLE + 1]
    texts = [labels[index] or "" for index in sample]
    counts = np.bincount(codes)[sample]
    if 3 * sum(bool(_DATE.fullmatch(text)) for text in texts) > 2 * len(texts) and not _are_ratios(texts):
        return DATE
    # Some scripts have no spaces between words.
    wordy = sum(text.count(" ") >= 2 or (len(text) >= 12 and text[0] >= "\u0e00") for text in texts)
    seldom_repeated = 2 * (counts == 1).sum() > len(texts)
    many_sentences = len(texts) > 50 and sum(text.count(" ") for text in texts) >= 5 * len(texts)
    return FREE_TEXT if 2 * wordy > len(texts) and (seldom_repeated or many_sentences) else None
