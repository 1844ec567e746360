"""This module knows what a file's name says about it."""

import re
from pathlib import Path

_USUAL = re.compile(r"\.(?:(csv|tsv|txt|arff)(?:\.gz)?|(xlsx|xlsm|xls|ods|parquet))\Z", re.IGNORECASE)
_OF_PACKAGES = re.compile(r"\.(dta|sav|zsav|por|sas7bdat|xpt|rds)\Z", re.IGNORECASE)
_JSON = re.compile(r"\.(?:json|jsonl|ndjson)(?:\.gz)?\Z", re.IGNORECASE)
_VAGUE = re.compile(r"\.data?(?:\.gz)?\Z", re.IGNORECASE)


def file_format(path: Path) -> str | None:
    """It gives a table's suffix in lower case, without its dot or '.gz'."""
    found = _USUAL.search(path.name) or _OF_PACKAGES.search(path.name)
    return found[found.lastindex or 0].lower() if found else None


def is_table_file(path: Path) -> bool:
    """Hidden files and Excel's lock files are none."""
    return bool(file_format(path) or _VAGUE.search(path.name)) and not path.name.startswith((".", "~$"))


def is_json(path: Path) -> bool:
    """Such a file is a table only where the user names it, since folders hold settings in this format."""
    return bool(_JSON.search(path.name))


def has_usual_format(path: Path) -> bool:
    return bool(_USUAL.search(path.name))


def dataset_name(path: Path) -> str:
    """The file's name loses a table's suffixes."""
    return (_USUAL if has_usual_format(path) else _JSON if is_json(path) else _OF_PACKAGES).sub("", path.name)
