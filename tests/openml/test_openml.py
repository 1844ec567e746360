import pytest
from openml_server import (
    API,
    BUSY_API,
    BUSY_FILE,
    CUT_SHORT,
    NOT_FOUND,
    UNAVAILABLE,
    WEB_PAGE,
    OpenMLServer,
    Reply,
    api_error,
    json_reply,
)

from benchtrial.errors import BenchtrialError, IncompleteError
from benchtrial.openml import listing as openml_listing
from benchtrial.openml.dataset import Unusable, fetch
from benchtrial.openml.listing import Listing, list_datasets

ARFF = """@relation r
@attribute id numeric
@attribute 'a,b' numeric
@ATTRIBUTE\t"it\\'s" numeric
@attribute x numeric
@attribute y {no,yes}
@data
1,2,3,4,no
"""
ONE = Listing(1, "one")


def test_ids_keep_their_order_whatever_their_status(server, monkeypatch):
    monkeypatch.setattr(openml_listing, "IDS_PER_REQUEST", 2)
    server.add(1, "one", ARFF, "y", rows=3196, features=5, classes=2, missing_values=0)
    server.add(2, "two", ARFF, "y", rows=10, classes=-1, status="deactivated")
    assert list_datasets([2, 1, 2, 9]) == [
        Listing(2, "two", rows=10),
        Listing(1, "one", None, 3196, 5, 2, 0),
        Listing(9, "9"),
    ]
    assert server.requests[:2] == [f"{API}data/list/data_id/{ids}/status/all" for ids in ("2,1", "9")]


@pytest.mark.parametrize(("page_size", "page_cap"), [(2, 100), (5, 100), (100, 2)])
def test_all_pages_through_the_active_datasets(server, monkeypatch, page_size, page_cap):
    monkeypatch.setattr(openml_listing, "PAGE_SIZE", page_size)
    server.page_cap = page_cap
    for id in (5, 3, 1, 4, 2, 6):
        server.add(id, "same name", ARFF, "y", status="deactivated" if id == 4 else "active")
    assert [listing.id for listing in list_datasets("all")] == [1, 2, 3, 5, 6]
    assert all("/data/list/" in path for path in server.requests)


def test_paging_ends_when_the_server_ignores_the_offset(server):
    server.fail("data/list", json_reply({"data": {"dataset": [{"did": 1, "name": "one"}]}}))
    assert list_datasets("all") == [ONE]


def test_a_listing_that_broke_off_or_was_empty_is_not_kept(server):
    with pytest.raises(IncompleteError, match="error 372"):
        list_datasets("all")
    server.page_cap = 2
    server.add(1, "one", ARFF, "y")
    server.add(2, "two", ARFF, "y")
    server.fail("offset/1")
    with pytest.raises(IncompleteError):
        list_datasets("all")
    server.recover()
    assert list_datasets("all") == [ONE, Listing(2, "two")]


@pytest.mark.parametrize("name", ["99", "Suite-18"])
def test_a_suite_gives_each_dataset_once_with_its_tasks_target(server, name):
    server.add(1, "one", ARFF, "y", ignore=["x"])
    server.add(2, "two", ARFF, "y", status="deactivated")
    server.add_suite(99, "Suite-18", [(2, "id"), (2, "y"), (1, "x")])
    listings = list_datasets(name)
    assert listings == [
        Listing(2, "two", "id", task_type=1, task_id=1000),
        Listing(1, "one", "x", task_type=1, task_id=1002),
    ]
    assert (fetch(listings[1]).target, fetch(listings[1]).ignore) == ("x", ())


def test_a_suite_of_one(server):
    server.add(12, "twelve", ARFF, "y")
    server.add_suite(7, "small", [(12, "y")])
    assert list_datasets("small") == [Listing(12, "twelve", "y", task_type=1, task_id=1000)]


@pytest.mark.parametrize("name", ["nothing", "", "two words", "../data/1"])
def test_an_unknown_suite_is_bad_input(name):
    with pytest.raises(BenchtrialError, match="no public suite") as caught:
        list_datasets(name)
    assert caught.value.exit_status == 2


def test_a_suite_that_was_listed_serves_offline(server):
    server.add(1, "one", ARFF, "y")
    server.add_suite(7, "small", [(1, "x", 2)])
    for server.down in (False, True):
        assert [(listing.target, listing.task_type) for listing in list_datasets("small")] == [("x", 2)]


def test_a_malformed_host_names_the_variable(monkeypatch):
    monkeypatch.setenv("BENCHTRIAL_OPENML_URL", "nonsense")
    with pytest.raises(BenchtrialError, match="BENCHTRIAL_OPENML_URL"):
        list_datasets([1])


def test_fetch_gives_the_raw_bytes_and_the_servers_remarks(server):
    content = b"% caf\xe9\r\n" + ARFF.encode()
    server.add(1, "one", content, "y", status="deactivated", warning="Odd\nvalues")
    file = fetch(ONE)
    assert (file.path.suffix, file.path.read_bytes(), file.target) == (".arff", content, "y")
    assert file.notes == ("deactivated on OpenML", "OpenML warning: Odd values")


@pytest.mark.parametrize(
    ("fields", "ignored"),
    [
        ({"ignore": ["a,b"]}, ("a,b",)),
        ({"ignore": ["x, id"]}, ("id", "x")),
        ({"ignore": ["it's", "gone", "y"], "row_id_attribute": "id"}, ("id", "it's")),
    ],
)
def test_ignored_columns_are_those_in_the_file(server, fields, ignored):
    server.add(1, "one", ARFF, "y", **fields)
    assert fetch(ONE).ignore == ignored


def test_the_features_reply_adds_to_the_description(server):
    server.add(1, "one", ARFF, None, ignore=["x"])
    features = [{"name": "id", "is_row_identifier": True}, {"name": "y", "is_target": "true"}]
    server.serve_file(f"{API}data/features/1", json_reply({"data_features": {"feature": features}}))
    assert (fetch(ONE).target, fetch(ONE).ignore) == ("y", ("id", "x"))


def test_unprocessed_features_are_done_without(server, waits):
    server.add(1, "one", ARFF, "y", ignore=["id"])
    server.fail("features", api_error(273))
    assert (fetch(ONE).ignore, waits) == (("id",), [])


def test_a_comma_may_be_part_of_the_targets_name(server):
    server.add(1, "one", ARFF, "a,b")
    assert fetch(ONE).target == "a,b"


def assert_unusable_even_offline(server, reason):
    for server.down in (False, True):
        with pytest.raises(Unusable, match=f"^{reason}"):
            fetch(ONE)


@pytest.mark.parametrize(
    ("text", "target", "format", "reason", "downloads"),
    [
        (ARFF, None, "ARFF", "no target", []),
        (ARFF, "x,y", "ARFF", "several targets", []),
        (ARFF, "y", "CSV", "not in ARFF format", []),
        ("x,y\n1,2\n", "y", "ARFF", "not in ARFF format", [1]),
        (ARFF, "z", "ARFF", "target not in the file", [1]),
    ],
)
def test_unusable_descriptions(server, text, target, format, reason, downloads):
    server.add(1, "one", text, target, format=format)
    assert_unusable_even_offline(server, reason)
    assert server.downloads == downloads


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (api_error(111), "not on OpenML"),
        (api_error(112), "private"),
        (api_error(113), "no file"),
        (json_reply({"code": 111}, 404), "not on OpenML"),
        (Reply(b"<oml:code>112</oml:code>", 412), "private"),
    ],
)
def test_final_refusals(server, reply, reason):
    server.fail("data/1", reply)
    assert_unusable_even_offline(server, reason)


def test_an_oversized_file_is_unusable(server, web, monkeypatch):
    monkeypatch.setattr(web, "MAX_BYTES", 1000)
    server.add(1, "one", ARFF + "1,2,3,4,no\n" * 100, "y")
    assert_unusable_even_offline(server, "larger than")


@pytest.mark.parametrize(
    ("route", "fault"),
    [("download", fault) for fault in (NOT_FOUND, Reply(status=403), BUSY_FILE, CUT_SHORT, Reply(b"other"))]
    + [("data/1", fault) for fault in (BUSY_API, NOT_FOUND, WEB_PAGE, json_reply([]), api_error(100))]
    + [("features", UNAVAILABLE), ("data/list", BUSY_API), ("task/list", BUSY_FILE), ("study", NOT_FOUND)],
)
def test_an_outage_is_never_an_exclusion(server, cache, route, fault):
    server.add(1, "one", ARFF, "y")
    server.add_suite(7, "small", [(1, "y")])
    server.fail(route, fault, times=6)
    with pytest.raises(IncompleteError):
        fetch(*list_datasets("small"))
    assert [*cache.rglob("*.arff"), *cache.rglob("*.part")] == []
    assert fetch(*list_datasets("small")).path.read_text() == ARFF


def test_a_corrected_checksum_is_picked_up(server):
    server.add(1, "one", ARFF, "y", md5_checksum="0" * 32)
    with pytest.raises(IncompleteError, match="checksum"):
        fetch(ONE)
    server.add(1, "one", ARFF, "y")
    assert fetch(ONE).path.read_text() == ARFF


@pytest.mark.parametrize("on_configured_host", [True, False])
def test_the_file_may_be_on_either_host(server, waits, on_configured_host):
    with OpenMLServer() as other:
        (server if on_configured_host else other).serve_file("/moved.arff", ARFF.encode())
        server.add(1, "one", ARFF, "y", url=other.url + "/moved.arff")
        assert (fetch(ONE).path.read_text(), waits) == (ARFF, [])
        assert len(other.requests) == (0 if on_configured_host else 1)


@pytest.mark.parametrize("selection", [[1], "small", "all"])
def test_one_pass_fixes_the_answers_and_serves_them_offline(server, selection):
    server.add(1, "one", ARFF, "y", rows=1)
    server.add_suite(7, "small", [(1, "y")])
    first = [(listing, fetch(listing)) for listing in list_datasets(selection)]
    server.add(2, "newcomer", ARFF, "y")
    server.down = True
    server.requests.clear()
    assert [(listing, fetch(listing)) for listing in list_datasets(selection)] == first
    assert server.requests == []


def test_damaged_entries_are_fetched_again(server, cache):
    server.add(1, "one", ARFF, "y")
    first = fetch(*list_datasets([1]))
    for path in [*cache.rglob("*.json"), first.path]:
        path.write_text("[]")
    assert fetch(*list_datasets([1])) == first
    assert first.path.read_text() == ARFF


def test_each_host_has_its_own_cache(server, monkeypatch):
    server.add(1, "one", ARFF, "y")
    assert fetch(*list_datasets([1])).target == "y"
    with OpenMLServer() as other:
        monkeypatch.setenv("BENCHTRIAL_OPENML_URL", other.url + "/")
        other.add(1, "uno", ARFF, "x")
        assert list_datasets([1]) == [Listing(1, "uno")]
        assert fetch(ONE).target == "x"
