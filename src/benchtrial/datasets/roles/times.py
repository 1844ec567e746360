"""A column of dates or numbers, as the order of the rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...checks.identifiers import words_of
from ...readers import TypedTable
from ...readers.cells.prose import are_digits_of_dates, is_named_as_date, why_not_levels
from ...readers.grid import DATE
from ...tasks.sample import Features
from .columns import UsedRows

_EPOCH, _DAY = pd.Timestamp(0, unit="s", tz="UTC"), pd.Timedelta(days=1)
_HAS_YEAR = re.compile(r"\d{4}|\d[-/. ]*\w+[-/., ]+\d\d")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{2,4})")
_REMEDY = "Write dates as 2024-01-31, or use numbers."


@dataclass(frozen=True)
class Times:
    values: np.ndarray
    dates: bool  # then the values are days since 1970

    def span(self, rows: np.ndarray) -> str:
        """Names the first and the last time of some rows."""
        ends = self.values[rows].min(), self.values[rows].max()
        return " to ".join(dict.fromkeys(map(self.shown, ends)))

    def length(self, gap: float) -> str:
        return f"{gap:g} day{'' if gap == 1 else 's'}" if self.dates else f"{gap:g}"

    def shown(self, value: float) -> str:
        if not self.dates:
            return f"{value:.12g}"
        return str(np.datetime64(round(value * 86_400), "s")).removesuffix("T00:00:00").replace("T", " ")


def read_times(rows: UsedRows, name: str) -> Times:
    column = rows[name]
    rows.refuse_blanks(
        "time", name, pd.isna(column), "Fill it in or remove the row, which could be of any time."
    )
    codes, distinct = pd.factorize(column)
    cells = pd.Series(np.asarray(distinct))
    numbers = pd.to_numeric(cells, errors="coerce").to_numpy(float)
    if not np.isfinite(numbers).all():
        return Times(_days(_dates(rows, name, cells.astype(str)))[codes], True)
    if are_digits_of_dates(numbers) and not (numbers % 1).any():
        dates = pd.to_datetime(numbers.astype(int).astype(str), format="%Y%m%d", errors="coerce", utc=True)
        if dates.notna().all():
            return Times(_days(pd.Series(dates))[codes], True)
    return Times(numbers[codes], False)


def _days(dates: pd.Series) -> np.ndarray:
    return ((dates - _EPOCH) / _DAY).to_numpy(float)


def _dates(rows: UsedRows, name: str, texts: pd.Series) -> pd.Series:
    texts = texts.str.replace(r"(?<=\d{4}-\d\d-\d\d)/.*", "", regex=True)  # a week, as pandas writes it
    dates = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True)
    others = texts[dates.isna()]
    if others.empty:
        return dates
    # Without a year, pandas would supply one.
    dated = others[others.map(_HAS_YEAR.search).notna()]
    day_first = _day_comes_first(rows, name, dated)
    _refuse_half_swapped(rows, name, dates.dropna(), dated)
    parsed = pd.to_datetime(dated, format="mixed", dayfirst=day_first, errors="coerce", utc=True)
    if len(unread := others.drop(parsed.dropna().index)):
        raise rows.fault("time", name, f"holds {unread.iloc[0]!r}, which is no date with a year. {_REMEDY}")
    return pd.concat([part.dt.as_unit("us") for part in (dates.dropna(), parsed)]).sort_index()


def _refuse_half_swapped(rows: UsedRows, name: str, dates: pd.Series, texts: pd.Series) -> None:
    """A spreadsheet that expects the other order makes a date of 02/01, and leaves 13/01 as text."""
    found = filter(None, map(_YEAR_LAST.match, texts))
    left = next((one.string for one in found if max(int(one[1]), int(one[3])) > 12), None)
    movable = dates[dates.dt.day != dates.dt.month]
    if left and len(movable) and (dates.dt.day <= 12).all():
        problem = (
            f"holds text such as {left!r} beside dates such as {movable.iloc[0].date()}, whose days are all 12 or "
            "less. A spreadsheet has probably swapped the day and the month of those dates."
        )
        raise rows.fault("time", name, f"{problem} Check them against their source. {_REMEDY}")


def _day_comes_first(rows: UsedRows, name: str, texts: pd.Series) -> bool:
    found = list(filter(None, map(_YEAR_LAST.match, texts)))
    day_first = next((one.string for one in found if int(one[1]) > 12), None)
    month_first = next((one.string for one in found if int(one[3]) > 12), None)
    if day_first and month_first:
        problem = f"has the day first in {day_first!r}, and the month first in {month_first!r}."
        raise rows.fault("time", name, f"{problem} {_REMEDY}")
    if day_first and _may_begin_with_the_year(found):
        raise rows.fault(
            "time", name, f"holds dates such as {day_first!r}, which may begin with the year. {_REMEDY}"
        )
    if day_first or month_first:
        return bool(day_first)
    if doubtful := next((one.string for one in found if one[2] != "." and int(one[1]) != int(one[3])), None):
        problem = (
            f"holds dates such as {doubtful!r}, and none shows whether the day or the month comes first."
        )
        raise rows.fault("time", name, f"{problem} {_REMEDY}")
    return bool(found)


def _may_begin_with_the_year(found: list[re.Match[str]]) -> bool:
    firsts, lasts = ({int(one[place]) for one in found} for place in (1, 4))
    return max(lasts) <= 31 and (found[0][2] == "-" or len(lasts) > len(firsts))


def date_columns(table: TypedTable, features: Features) -> list[str]:
    """Lists those that seem to say when a row was recorded, whether they are features or were left out."""
    names = [name for name, why in table.left_out.items() if why == DATE] + list(_dated_features(features))
    return [
        name for name in names if not {"birth", "born", "dob", "birthdate", "birthday"} & {*words_of(name)}
    ]


def _dated_features(features: Features) -> Iterator[str]:
    for name, levels, values in features.columns():
        if levels:
            dated = why_not_levels(list(levels), np.arange(len(levels))) == DATE
        elif words_of(name) in (["year"], ["yr"]) or is_named_as_date(name):
            known = values[~np.isnan(values)]
            dated = are_digits_of_dates(known) or bool(((known >= 1900) & (known <= 2100)).all())
        else:
            dated = False
        if dated:
            yield name
