"""This module lists OpenML's candidates for a study, from its lists, without downloading any."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from ..errors import BenchtrialError, IncompleteError
from ..options.kinds import TaskName
from ..readers.download import short_digest
from .api import NO_DATASET, Refusal, as_list, ask, by_name, host, host_folder, remember

PAGE_SIZE = 10_000
IDS_PER_REQUEST = 100  # a longer URL may be refused

NO_RESULTS = 372  # or the server's own query failed, so it is never believed alone
NO_SUITE = (601, 602, 603)
FIGURES = {
    "rows": "NumberOfInstances",
    "features": "NumberOfFeatures",
    "classes": "NumberOfClasses",
    "missing_values": "NumberOfMissingValues",
}
# Types 3 and 4, learning curves and data streams, predict a class too.
FAMILIES: dict[int, TaskName] = {
    1: "classification",
    2: "regression",
    3: "classification",
    4: "classification",
}


@dataclass(frozen=True)
class Listing:
    """A candidate comes with the server's own figures, where it has them."""

    id: int
    name: str
    target: str | None = None  # a suite's task has its own
    rows: int | None = None
    features: int | None = None  # the target included
    classes: int | None = None  # 0 if the target is numeric, and one more if some are missing
    missing_values: int | None = None
    task_type: int | None = None
    task_id: int | None = None


class _Task(NamedTuple):
    id: int
    type: int
    dataset: int
    target: str | None


def list_datasets(selection: Sequence[int] | str) -> list[Listing]:
    """The selection is a list of ids, a suite or "all". The answer is kept, so a study resumes on the same ones."""
    if not isinstance(selection, str):
        ids = list(dict.fromkeys(map(int, selection)))
        return _remembered(repr(ids), lambda: _list_ids(ids))
    if selection == "all":
        return _remembered(repr(selection), _list_all)
    return _remembered(f"tasks of {selection!r}", lambda: _list_suite(selection))


def _remembered(key: str, produce: Callable[[], list[Listing]]) -> list[Listing]:
    rows = remember(host_folder() / "listings", short_digest(key), lambda: list(map(asdict, produce())))
    return [Listing(**row) for row in rows]


def _list_all() -> list[Listing]:
    found: dict[int, Listing] = {}
    offset = 0
    while True:
        # A short page need not be the last, if the server caps the size.
        page = ask(f"data/list/limit/{PAGE_SIZE}/offset/{offset}", _read_listings)
        if not page:
            raise IncompleteError(f"{host()} lists no datasets where it has some. Try again later.")
        if all(listing.id in found for listing in page):
            return [found[id] for id in sorted(found)]
        found |= {listing.id: listing for listing in page}
        offset += len(page) - 1  # pages overlap, so that none is empty and "no results" is always a fault


def _list_ids(ids: list[int]) -> list[Listing]:
    found: dict[int, Listing] = {}
    for batch, route in _batches("data/list/data_id", ids):
        try:
            page = ask(route, _read_listings, [NO_RESULTS])
        except Refusal:
            any_exists = any(_default_targets(id) is not None for id in batch)
            page = ask(route, _read_listings) if any_exists else []
        found |= {listing.id: listing for listing in page}
    return [found.get(id) or Listing(id, str(id)) for id in ids]


def _list_suite(name: str) -> list[Listing]:
    unknown = BenchtrialError(
        f"{host()} has no public suite {name!r}. "
        'Give a suite\'s name or number, such as "OpenML-CC18", a list of dataset ids, or "all".'
    )
    if not re.fullmatch(r"\w[\w.,()-]*", name):
        raise unknown
    try:
        task_ids, data_ids = ask(f"study/{name}", _read_suite, NO_SUITE)
    except Refusal:
        raise unknown from None
    tasks = [task for _, route in _batches("task/list/task_id", task_ids) for task in ask(route, _read_tasks)]
    # Datasets are the observations, so each comes once, with the oldest task that a learner can take on.
    chosen: dict[int, _Task] = {}
    for task in sorted(tasks, key=lambda task: (task.type not in FAMILIES, task.id)):
        chosen.setdefault(task.dataset, task)
    listings = _list_ids(list(dict.fromkeys([*data_ids, *chosen])))
    return [_for_task(one, chosen[one.id]) if one.id in chosen else one for one in listings]


def _for_task(listing: Listing, task: _Task) -> Listing:
    """The server counts the classes of the default target, as the file declares it."""
    classes = None
    if FAMILIES.get(task.type) == "regression":
        classes = 0
    elif listing.classes and _default_targets(listing.id) == [task.target]:
        classes = listing.classes
    return replace(listing, target=task.target, classes=classes, task_type=task.type, task_id=task.id)


def _default_targets(id: int) -> list[str] | None:
    """It returns none if the server says that it has no such dataset to give."""

    def read(reply: Any) -> list[str]:
        return as_list(reply["data_set_description"].get("default_target_attribute"))

    try:
        return ask(f"data/{id}", read, NO_DATASET)
    except Refusal:
        return None


def _batches(route: str, ids: list[int]) -> Iterator[tuple[list[int], str]]:
    for start in range(0, len(ids), IDS_PER_REQUEST):
        batch = ids[start : start + IDS_PER_REQUEST]
        yield batch, f"{route}/{','.join(map(str, batch))}/status/all"


def _read_listings(reply: Any) -> list[Listing]:
    listings = []
    for entry in as_list(reply["data"]["dataset"]):
        qualities = by_name(entry.get("quality"))
        figures = {field: _count(qualities.get(name)) for field, name in FIGURES.items()}
        listings.append(Listing(int(entry["did"]), str(entry["name"]), None, **figures))
    return listings


def _read_suite(reply: Any) -> tuple[list[int], list[int]]:
    def ids(group: str, key: str) -> list[int]:
        return [int(id) for id in as_list((reply["study"].get(group) or {}).get(key))]

    return ids("tasks", "task_id"), ids("data", "data_id")


def _read_tasks(reply: Any) -> list[_Task]:
    tasks = []
    for entry in as_list(reply["tasks"]["task"]):
        target = by_name(entry.get("input")).get("target_feature") or None
        tasks.append(_Task(int(entry["task_id"]), int(entry["task_type_id"]), int(entry["did"]), target))
    return tasks


def _count(value: Any) -> int | None:
    with suppress(ValueError, TypeError, OverflowError):
        if (count := int(float(value))) >= 0:
            return count
    return None
