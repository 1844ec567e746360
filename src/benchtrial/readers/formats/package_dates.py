"""This module reads the dates of Stata, SPSS and SAS, which are counts that only a display format marks.

pyreadstat's own conversion knows fewer formats, and gives up the whole file at one date past the year 9999.
"""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd


class Clock(NamedTuple):
    formats: str  # a regular expression
    origin: str | None  # None for a time of day
    seconds: float  # in one unit


_WIDTH = r"\d*\.?\d*"
_STATA = (
    Clock(r"%-?t[cC][Hh][Hh].*", None, 0.001),
    Clock(r"%-?t[cC].*", "1960-01-01", 0.001),
    Clock(r"%-?t?d.*", "1960-01-01", 86_400),
)
_SPSS = (
    Clock(rf"D?TIME{_WIDTH}", None, 1),
    Clock(rf"([AEJS]?DATE|DATETIME|YMDHMS|MOYR|QYR|WKYR){_WIDTH}", "1582-10-14", 1),
)
_SAS = (
    Clock(rf"(TIME|TIMEAMPM|HHMM|TOD|(IS|E|B)8601TM){_WIDTH}", None, 1),
    Clock(rf"(DATETIME|DTDATE|DATEAMPM|MDYAMPM|(IS|E|B)8601D[TN]){_WIDTH}", "1960-01-01", 1),
    Clock(
        rf"(DATE|(WEEK|WORD)DAT[EX]|MONYY|(DDMMYY|MMDDYY|YYMMDD)[BCDNPS]?|(IS|E|B)8601DA){_WIDTH}",
        "1960-01-01",
        86_400,
    ),
)
_CLOCKS = {"dta": _STATA, "sav": _SPSS, "zsav": _SPSS, "por": _SPSS, "sas7bdat": _SAS, "xpt": _SAS}
ONCE_NUMBERS = re.compile(r"%-?t?[dcC].|MOYR|QYR|WKYR|WORDDAT|MONYY")  # releases 1 and 2 missed such formats
_FARTHEST_SECONDS = 9e12  # that 64 bits hold as microseconds


def as_dates(counts: pd.Series, suffix: str, display: str | None) -> pd.Series | None:
    """The result is None unless the format is that of a date or a time. A count beyond any calendar is missing."""
    clock = next((one for one in _CLOCKS[suffix] if re.fullmatch(one.formats, display or "")), None)
    if clock is None:
        return None
    seconds = pd.to_numeric(counts, errors="coerce").astype(float) * clock.seconds
    seconds = seconds.where(seconds.abs() < _FARTHEST_SECONDS).to_numpy()
    if clock.seconds == 86_400:
        seconds = seconds - seconds % 86_400
    if clock.origin is None:
        seconds = seconds % 86_400
    elapsed = np.round(seconds * 1000).astype("timedelta64[ms]")
    moments = pd.Series(np.datetime64(clock.origin or "1970-01-01", "us") + elapsed)
    return moments if clock.origin else moments.dt.time
