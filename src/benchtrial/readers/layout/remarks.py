"""This module knows how people word the notes below a table."""

import re

from ..cells.missing import is_missing_number

_NOTE_START = re.compile(r"(?i:notes?|sources?|legend|abbreviations?|nb)\.?$|[*†‡#]+( |$)|.*(:|：| =)( |$)")


def is_remark(text: str) -> bool:
    return text.count(" ") >= 3 or ": " in text or text.startswith(("* ", "#", "†"))


def is_datum(text: str) -> bool:
    """It holds for '7', '$7', '0.9 ± 0.1' and a missing value's mark, but not for '1 = dead' or 'Smith 2020'."""
    if text and is_missing_number(text):
        return True
    wordy = text[:1].isalpha() or "=" in text or len(re.findall(r"[^\W\d_]{2,}", text)) >= 3
    return not wordy and any(map(str.isdigit, text))


def introduces_note(text: str) -> bool:
    """It holds for 'Notes', '*', 'Source:' and 'BMI = body mass index'."""
    return bool(_NOTE_START.match(text))
