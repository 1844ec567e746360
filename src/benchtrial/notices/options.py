"""The one place that spells an option: as a flag, as a keyword or as a protocol's key."""

import json
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

_NEVER_KEYS = ("data", "out", "jobs", "scheduler", "wait", "retry_failed", "refit", "sd", "download")
_TABLES = {
    "analysis": (
        *("baseline", "claim", "measures", "higher_is_better", "lower_is_better", "margin"),
        *(
            "on_failure",
            "stand_in_test",
            "independent_datasets",
            "test",
            "dataset_test",
            "alpha",
            "looks",
            "cuts",
            "threshold",
            "takes",
            "task_measures",
        ),
    ),
    "resampling": ("folds", "repeats", "holdout", "splits"),
    "datasets": ("folder",),
}
_KEYWORDS, _KEYS = {"feature": "features"}, {"measure": "measures"}


@dataclass(frozen=True)
class Spelling:
    command_line: bool = False
    protocol: bool = False  # whether the study is described by one


_SPELLING = ContextVar("spelling", default=Spelling())  # noqa: B039 - it is frozen


def spelling() -> Spelling:
    return _SPELLING.get()


@contextmanager
def spelled(how: Spelling) -> Iterator[None]:
    token = _SPELLING.set(how)
    try:
        yield
    finally:
        _SPELLING.reset(token)


def option(name: str, value: object = None) -> str:
    """As this user would write it: `--task regression`, `task="regression"` or `task = "regression"`."""
    how, literal = spelling(), json.dumps(value, ensure_ascii=False)
    if how.protocol and name not in _NEVER_KEYS:
        name = _KEYS.get(name, name)
        key = "".join(f"{table}." for table, keys in _TABLES.items() if name in keys) + name
        return f"the key {key}" if value is None else f"{key} = {literal}"
    if not how.command_line:
        literal = "True" if value is True else literal
        return f"{_KEYWORDS.get(name, name)}={'' if value is None else literal}"
    flag = f"--{name.replace('_', '-')}"
    return (
        flag
        if value is None or value is True
        else f"{flag}{'=' if str(value).startswith('-') else ' '}{shlex.quote(str(value))}"
    )
