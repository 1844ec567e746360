"""OpenML says "no results" also when its own query has failed."""

import pytest
from openml_server import api_error

from benchtrial.errors import BenchtrialError, IncompleteError
from benchtrial.openml.listing import list_datasets

ARFF = "@relation r\n@attribute x numeric\n@attribute y {no,yes}\n@data\n1,no\n"
CASES = [
    ([1, 2, 3], "data/list", 372, None),
    ("small", "data/list", 372, "x"),
    ("small", "task/list", 482, "x"),
    ("all", "offset/0", 372, None),
    ("all", "offset/2", 372, None),
]


@pytest.fixture(autouse=True)
def _three_datasets(server):
    for id in (1, 2, 3):
        server.add(id, f"set{id}", ARFF, "y")
    server.add_suite(7, "small", [(id, "x") for id in (1, 2, 3)])


def assert_whole(selection, target):
    found = [(listing.name, listing.target) for listing in list_datasets(selection)]
    assert found == [("set1", target), ("set2", target), ("set3", target)]


@pytest.mark.parametrize(("selection", "route", "code", "target"), CASES)
def test_it_is_asked_again(server, selection, route, code, target):
    server.page_cap = 2 if selection == "all" else 3
    server.fail(route, api_error(code), times=2)
    assert_whole(selection, target)


@pytest.mark.parametrize(("selection", "route", "code", "target"), CASES)
def test_it_is_an_outage_if_it_lasts_and_is_not_kept(server, selection, route, code, target):
    server.page_cap = 2 if selection == "all" else 3
    server.fail(route, api_error(code))
    with pytest.raises(IncompleteError, match=f"error {code}"):
        list_datasets(selection)
    server.recover()
    assert_whole(selection, target)


def test_it_is_believed_where_no_id_has_a_description(waits):
    assert ([listing.name for listing in list_datasets([8, 9])], waits) == (["8", "9"], [])


def test_an_old_style_study_is_refused_at_once(server, waits):
    server.fail("study/7", api_error(603))
    with pytest.raises(BenchtrialError, match="no public suite") as caught:
        list_datasets("7")
    assert (caught.value.exit_status, waits) == (2, [])
