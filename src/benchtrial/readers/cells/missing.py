"""A missing value has fewer spellings among words, where 'none' is an answer and 'Na' is sodium."""

_SPREADSHEET_ERRORS = ("#N/A", "#NA", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
_OF_PROGRAMS = ("", "?", ".", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NaT", "NULL", "null", "\\N")

IN_TEXT = frozenset(_OF_PROGRAMS + _SPREADSHEET_ERRORS)
# A lower-case 'none' among counts may well mean zero, so only Python's spelling is here.
IN_NUMBERS = IN_TEXT | {"None", "-", "--", "---", "–", "—", "−", "..", "...", "…"}
_IN_NUMBERS_IN_ANY_CASE = {text.lower() for text in IN_TEXT} | {"n.a.", "n.a", "-nan", "missing", "unknown"}


def is_missing_number(text: str) -> bool:
    return text in IN_NUMBERS or text.lower() in _IN_NUMBERS_IN_ANY_CASE
