"""Find the time for which each row was followed, which is known only once the outcome is."""

import re
from collections.abc import Iterator

import numpy as np

from ..stats.over_datasets.ranks import spearman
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
_MOST_CLASSES = 4  # censored, and competing events
_FEWEST_VALUES = 10


def follow_up_times(sample: Sample, target: str) -> Iterator[str]:
    """A name alone is not enough: the values must run from near zero and, unless it is plain, go with the outcome."""
    events, classes = sample.target_columns[0]
    if "follow_up" not in sample.task.guards or not classes or len(classes) > _MOST_CLASSES:
        return
    features = sample.features
    of_event = any(map(_EVENT.fullmatch, words_of(" ".join([target, *classes]))))
    for j, name in enumerate(features.names):
        words = words_of(name)
        says_so, timed = bool(_FOLLOW_UP.search(" ".join(words))), any(map(_TIME.fullmatch, words))
        timed |= of_event and name.casefold().endswith(target.casefold())  # as in t_death
        if features.levels[j] is not None or "age" in words or not (says_so or timed):
            continue
        known = ~np.isnan(features.values[:, j])
        times, outcomes = features.values[known, j], events[known]
        if len(np.unique(times)) < _FEWEST_VALUES or not 0 <= times.min() <= np.median(times) / 2:
            continue
        plain = words == ["time"]
        if says_so or (of_event and (plain or words == ["stop"])):
            yield name
        elif plain or of_event:
            p_values = [spearman(times, outcomes == label)[1] for label in np.unique(outcomes)]
            if min(p_values) < (0.01 if of_event else 0.001):
                yield name
