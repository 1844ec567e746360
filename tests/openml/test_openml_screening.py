from pathlib import Path

import pytest
from openml_server import NOT_FOUND

from benchtrial.datasets.disk_cache import DiskCache
from benchtrial.datasets.inclusion import criteria_of
from benchtrial.datasets.loading import Needs
from benchtrial.datasets.screening import screen
from benchtrial.errors import IncompleteError
from benchtrial.protocol.sections import Datasets, Inclusion
from benchtrial.study.planning.candidates import list_candidates

HEADER = """@relation r
@attribute x numeric
@attribute grade numeric
@attribute code numeric
@attribute colour {red,green,blue}
@attribute y {no,yes}
@data
"""
ARFF = HEADER + "".join(
    f"{i * i % 17},{i % 4},{i % 12},{['red', 'green', 'blue'][i % 3]},{['no', 'yes'][i % 2]}\n"
    for i in range(36)
)


def screened(selection, task=None, **inclusion):
    candidates, _ = list_candidates(Datasets(openml=selection), Path(), task)
    return screen(candidates, criteria_of(Inclusion(**inclusion)), Needs(), DiskCache(), len(candidates) == 1)


def reasons(found):
    return {entry.dataset: entry.reason for entry in found.flow if entry.reason}


def publish(server, count, dead=()):
    for id in range(1, count + 1):
        server.add(id, f"set{id}", ARFF, "y", rows=500 if id == 7 else 36)
    for id in dead:
        server.fail(f"download/{id}/", NOT_FOUND)


def test_dead_files_are_unavailable_and_are_tried_on_each_run(server):
    publish(server, 5, dead=[1, 2, 4, 5])
    for server.down in (False, True):  # what is in the cache serves offline, and breaks a row too
        found = screened("all")
        assert list(found.datasets) == ["set3"]
        assert [entry.step for entry in found.flow].count("unavailable") == 4
        assert "unavailable" not in found.steps
        assert found.notices[0].values["datasets"] == ["set1", "set2", "set4", "set5"]
    server.recover()
    found = screened("all")
    assert (len(found.datasets), reasons(found), found.notices) == (5, {}, [])


def test_three_dead_files_in_a_row_are_an_outage(server):
    publish(server, 9, dead=[5, 6, 8])  # the seventh is screened out unseen, which shows nothing
    with pytest.raises(IncompleteError, match="set5, set6 and set8 failed in a row"):
        screened("all", max={"n": 100})
    assert 9 not in server.downloads
    assert len(screened("all", max={"n": 100}, exclude=["set6"]).datasets) == 5


@pytest.mark.parametrize("count", [1, 2])
def test_with_nothing_else_to_study_a_dead_file_is_an_outage(server, count):
    publish(server, count, dead=[1, 2])
    with pytest.raises(IncompleteError, match="HTTP 404"):
        screened("all")


def test_the_classes_that_are_screened_are_those_of_the_task(server):
    server.add(1, "other target", ARFF, "colour", classes=3)
    server.add(2, "same target", ARFF, "colour", classes=3)
    server.add(3, "two by default", ARFF, "y", classes=2)
    server.add(4, "regression", ARFF, "y", classes=2)
    server.add_suite(7, "small", [(1, "y"), (2, "colour"), (3, "colour"), (4, "grade", 2)])
    found = screened("small", classes=2)
    assert reasons(found) == {
        "same target": "3 classes, not 2",
        "two by default": "3 classes, not 2",
        "regression": "a numeric target",
    }
    assert server.downloads == [1, 3]


def test_a_tasks_type_decides_how_numbers_are_read(server):
    server.add(1, "few values", ARFF, "grade", classes=0)
    server.add(2, "many values", ARFF, "code", classes=0)
    server.add(3, "survival", ARFF, "y")
    server.add_suite(7, "small", [(1, None, 5), (1, "grade", 2), (2, "code", 1), (3, None, 7)])
    found = screened("small")
    assert {name: len(one.task.classes) for name, one in found.datasets.items()} == {
        "few values": 0,
        "many values": 12,
    }
    assert reasons(found) == {"survival": "its OpenML task is neither classification nor regression"}
    assert list(screened("small", classes=12).datasets) == ["many values"]
    assert reasons(screened("small", "regression"))["many values"] == (
        "its OpenML task is classification, not regression"
    )
