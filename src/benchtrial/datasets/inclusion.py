"""A protocol's inclusion criteria, as checks that each give a reason."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..errors import suggest
from ..facts import Limit
from ..notices import Notice, notice
from ..protocol.sections import Inclusion
from ..readers import dataset_name, is_table_file


@dataclass(frozen=True)
class Figures:
    """This much is known of a dataset. A check passes where its figure is unknown."""

    name: str
    numbers: Mapping[str, float | None]
    content: str | None = None  # equal for duplicates


class Exclusion(NamedTuple):
    step: str
    reason: str
    figure: float | None = None  # the one that broke a limit


@dataclass(frozen=True)
class Criterion:
    failing: str  # what those that fail it have in common, for the flow chart
    check: Callable[[Figures], str | None]  # the reason, where it fails
    limits: str = ""  # the figure, if it sets a limit to one


def criteria_of(inclusion: Inclusion) -> list[Criterion]:
    criteria = []
    for key in inclusion.order:
        if key == "classes" and inclusion.classes:
            criteria.append(
                Criterion(f"not {inclusion.classes} classes", partial(_classes, inclusion.classes))
            )
        elif key == "missing_values" and not inclusion.missing_values:
            criteria.append(Criterion("missing values", _missing_values))
        elif key == "exclude":
            for reason in dict.fromkeys(inclusion.exclude.values()):
                patterns = [pattern for pattern, given in inclusion.exclude.items() if given == reason]
                criteria.append(Criterion(reason, partial(_named, patterns, reason)))
        elif key == "duplicates" and not inclusion.duplicates:
            criteria.append(Criterion("duplicate", partial(_duplicate, {})))
        elif key in ("max", "min"):
            for name, bound in getattr(inclusion, key).items():
                limit = Limit(name, "above" if key == "max" else "below", bound)
                criteria.append(Criterion(limit.step, partial(_beyond, limit), name))
    return criteria


def first_failure(criteria: list[Criterion], figures: Figures) -> Exclusion | None:
    for criterion in criteria:
        if reason := criterion.check(figures):
            return Exclusion(criterion.failing, reason, figures.numbers.get(criterion.limits))
    return None


def _classes(wanted: int, figures: Figures) -> str | None:
    found = figures.numbers.get("classes", wanted)
    return None if found == wanted else f"{found:,.0f} classes, not {wanted}" if found else "a numeric target"


def _missing_values(figures: Figures) -> str | None:
    return f"missing values ({count:,.0f})" if (count := figures.numbers.get("missing_values")) else None


def _named(patterns: list[str], reason: str, figures: Figures) -> str | None:
    return reason if any(_matches(figures.name, pattern) for pattern in patterns) else None


def _matches(name: str, pattern: str) -> bool:
    """A pattern may end in the file's suffix, which a dataset's name lacks."""
    forms = {pattern, dataset_name(Path(pattern)) if is_table_file(Path(pattern)) else pattern}
    return any(
        name.casefold() == form or fnmatchcase(name.casefold(), form) for form in map(str.casefold, forms)
    )


def idle_exclusions(inclusion: Inclusion, names: list[str]) -> list[Notice]:
    """A wildcard may well match nothing, but a plain name that does is a slip."""
    return [
        notice("idle_exclusion", pattern=pattern, hint=suggest(pattern, names))
        for pattern in inclusion.exclude
        if "*" not in pattern and not any(_matches(name, pattern) for name in names)
    ]


def _duplicate(first_by_content: dict[str, str], figures: Figures) -> str | None:
    if figures.content is None:
        return None
    first = first_by_content.setdefault(figures.content, figures.name)
    return None if first == figures.name else f"duplicate of {first}"


def _beyond(limit: Limit, figures: Figures) -> str | None:
    value = figures.numbers.get(limit.meta_feature)
    if value is None or (value <= limit.bound if limit.side == "above" else value >= limit.bound):
        return None
    return f"{limit.meta_feature} is {value:,.7g}, {limit.beyond}"
