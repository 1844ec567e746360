"""Find a time to an event that is taken for something else: a feature, a plain quantity, or nothing at all."""

import re
from collections.abc import Collection, Iterator

import numpy as np

from ..notices import Notice, notice
from ..stats.over_datasets.ranks import spearman
from ..tasks import Quantity, Survival
from ..tasks.sample import Sample
from .identifiers import words_of

_FOLLOW_UP = re.compile(
    r"\b([fs]time|f ?u ?(time|days|months|years)|follow ?up|surv(ival)? ?(time|days|months|years)|time to|tte|tstop"
    r"|(os|pfs|dfs|rfs|efs|dss) ?(time|days|months|years)|survival|days to)\b"
)
_TIME = re.compile(r"[a-z]{0,4}time|days|weeks|months|years|hours|duration|stop|exit|tenure")
_EVENT = re.compile(
    r"[a-z]{0,2}stat(us)?|event|dead|deaths?|died|deceased|alive|mortality|surviv\w+|cens\w*|recur\w*"
    r"|rel(apsed?)?|fail(ed|ure)?|churn(ed)?|os|pfs|dfs|rfs"
)
_ENDPOINTS = {"os", "pfs", "dfs", "rfs", "efs", "dss", "dfi", "pfi", "ttp", "dmfs"}
_INITIALLED = re.compile(r"[a-z]time")  # as in ptime, for the time to progression
_FILLERS = {"is", "has", "vital", "flag", "indicator", "observed"}
_MOST_CLASSES = 4  # censored, and competing events
_FEWEST_VALUES = 10


def follow_up_concerns(
    sample: Sample, target: str, kept: Collection[str], ignored: Collection[str]
) -> Iterator[Notice]:
    """A column that the user has `kept` is settled. One that was `ignored` is known by its name alone."""
    if isinstance(sample.task, Quantity):
        if not (_names_a_time(target) and _are_durations(sample.target)):
            return
        if events := [name for name in _events(sample, target) if name not in kept]:
            yield notice("time_as_target", column=events[0], target=target)
        elif events := [name for name in ignored if _names_an_event(name, target)]:
            yield notice("event_ignored", column=events[0], target=target)
    elif times := [name for name in follow_up_times(sample, target) if name not in kept]:
        code = "second_follow_up" if isinstance(sample.task, Survival) else "follow_up_feature"
        yield notice(code, column=times[0], columns=times)
    elif sample.task.classes and _may_be_followed(sample):
        times = [name for name in ignored if _association_needed(name, target, sample)]
        yield from (notice("follow_up_ignored", column=name) for name in times[:1])


def follow_up_times(sample: Sample, target: str) -> Iterator[str]:
    """A name alone is not enough: the values must run from near zero and, unless it is plain, go with the outcome."""
    if not _may_be_followed(sample):
        return
    events = sample.target_columns[0].values
    for name, levels, column in sample.features.columns():
        if levels is not None or not (level := _association_needed(name, target, sample)):
            continue
        known = ~np.isnan(column)
        times, outcomes = column[known], events[known]
        if not _are_durations(times):
            continue
        if isinstance(
            sample.task, Survival
        ):  # the times to two events are equal in the rows that had neither
            found = (
                _FOLLOW_UP.search(" ".join(words_of(name))) or np.mean(times == sample.target[known, 0]) > 0.2
            )
        else:
            found = level == 1 or any(
                spearman(times, outcomes == one)[1] < level for one in np.unique(outcomes)
            )
        if found:
            yield name


def _may_be_followed(sample: Sample) -> bool:
    classes = sample.target_columns[0].levels
    return "follow_up" in sample.task.guards and bool(classes) and len(classes or ()) <= _MOST_CLASSES


def _association_needed(name: str, target: str, sample: Sample) -> float:
    """Gives the p-value below which such a column is a follow-up time: 1 if its name suffices, and 0 for never."""
    words, classes = words_of(name), sample.target_columns[0].levels or ()
    of_event = isinstance(sample.task, Survival) or any(
        map(_EVENT.fullmatch, words_of(" ".join([target, *classes])))
    )
    plain = words == ["time"] or (len(words) == 1 and words[0] in _ENDPOINTS)
    if "age" in words:
        return 0
    if _FOLLOW_UP.search(" ".join(words)):
        return 1
    if not of_event:
        return 0.001 if plain else 0
    if plain or words == ["stop"] or _INITIALLED.fullmatch(" ".join(words)):
        return 1
    after_target = name.casefold().endswith(target.casefold())  # as in t_death
    return 0.01 if after_target or any(map(_TIME.fullmatch, words)) else 0


def _are_durations(times: np.ndarray) -> bool:
    return bool(len(np.unique(times)) >= _FEWEST_VALUES and 0 <= times.min() <= np.median(times) / 2)


def _names_a_time(name: str) -> bool:
    words = words_of(name)
    timed = _FOLLOW_UP.search(" ".join(words)) or any(
        _TIME.fullmatch(word) or word in _ENDPOINTS for word in words
    )
    return bool(timed) and "age" not in words


def _names_an_event(name: str, target: str) -> bool:
    """`vital_status` does, and so does `os_event` beside `os_months`; `marital_status` does not."""
    words = set(words_of(name)) - _FILLERS
    events = {word for word in words if _EVENT.fullmatch(word) or word in _ENDPOINTS or word == "cnsr"}
    return bool(events) and words - events <= set(words_of(target))


def _events(sample: Sample, target: str) -> Iterator[str]:
    for name, _, column in sample.features.columns():
        if _names_an_event(name, target) and 2 <= len(np.unique(column[~np.isnan(column)])) < _MOST_CLASSES:
            yield name
