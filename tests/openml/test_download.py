import gzip
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest
from openml_server import BUSY_FILE, CUT_SHORT, UNAVAILABLE, WEB_PAGE, Reply

from benchtrial.errors import BenchtrialError, IncompleteError
from benchtrial.readers.download import download

TABLE = b"x,y\n1,a\n2,b\n"
GZIPPED = {"Content-Encoding": "gzip"}


def files_in(cache):
    return [path for path in cache.rglob("*") if path.is_file()]


def test_a_file_is_fetched_once(server):
    url = server.serve_file("/table.csv", TABLE)
    path = download(url)
    server.down = True
    assert download(url) == path
    assert path.read_bytes() == TABLE
    assert server.requests == ["/table.csv"]


@pytest.mark.parametrize(
    ("path", "suffixes"),
    [
        ("/table.csv.gz", [".csv", ".gz"]),
        ("/book.xlsx?version=1.2", [".xlsx"]),
        ("/..%2F..%2Fup.csv", [".csv"]),
        ("/a%5Cb%00%0A%2A%5B%3A.csv", [".csv"]),
        ("/" + "long" * 200 + ".arff", [".arff"]),
        ("/", []),
    ],
)
def test_cached_names_keep_suffixes_and_stay_in_the_cache(server, cache, path, suffixes):
    url = server.serve_file(path, TABLE)
    assert download(url).suffixes == suffixes
    assert [download(url)] == files_in(cache)
    assert len(server.requests) == 1


def test_urls_with_one_file_name_stay_apart(server):
    urls = [server.serve_file(f"/table.csv?v={number}", b"%d" % number) for number in (1, 2)]
    assert [download(url).read_bytes() for url in urls] == [b"1", b"2"]


@pytest.mark.parametrize("headers", [{}, GZIPPED])
def test_a_gz_name_holds_gzip_however_it_was_sent(server, headers):
    url = server.serve_file("/table.csv.gz", Reply(gzip.compress(TABLE), headers=headers))
    assert gzip.decompress(download(url).read_bytes()) == TABLE


def test_redirects_are_followed(server):
    moved = Reply(status=301, headers={"Location": server.serve_file("/new", TABLE)})
    assert download(server.serve_file("/old.csv", moved)).read_bytes() == TABLE


@pytest.mark.parametrize(
    "fault", [UNAVAILABLE, CUT_SHORT, BUSY_FILE, Reply(), Reply(status=429), Reply(gzip.compress(TABLE)[:-5])]
)
def test_faults_are_retried_with_growing_waits_and_never_cached(server, cache, waits, fault):
    url = server.serve_file("/table.csv.gz", gzip.compress(TABLE))
    server.fail("table", fault, times=7)
    with pytest.raises(IncompleteError, match=r"table\.csv\.gz"):
        download(url)
    assert (waits, files_in(cache)) == ([1, 2, 4, 8], [])
    assert gzip.decompress(download(url).read_bytes()) == TABLE
    assert len(server.requests) == 8


def test_a_silent_server_times_out(server, web, monkeypatch):
    monkeypatch.setattr(web, "TIMEOUT", (5, 0.02))
    with pytest.raises(IncompleteError, match="no answer in time"):
        download(server.serve_file("/slow.csv", Reply(TABLE, delay=30)))


@pytest.mark.parametrize(("header", "wait"), [("30", 30), ("date", 60), ("soon", 1), ("0", 1)])
def test_retry_after_is_honoured(server, waits, header, wait):
    header = formatdate(time.time() + 60, usegmt=True) if header == "date" else header
    server.fail("table", Reply(status=429, headers={"Retry-After": header}), times=1)
    download(server.serve_file("/table.csv", TABLE))
    assert waits == [pytest.approx(wait, rel=0.1)]


def test_a_long_retry_after_stops_at_once(server, waits):
    server.down = True
    with pytest.raises(IncompleteError, match="HTTP 503"):
        download(server.url + "/table.csv")
    assert (waits, server.requests) == ([], ["/table.csv"])


@pytest.mark.parametrize(
    ("reply", "message"),
    [(Reply(status=404), "HTTP 404"), (Reply(status=403), "HTTP 403"), (WEB_PAGE, "web page")],
)
def test_a_wrong_url_is_bad_input(server, cache, reply, message):
    with pytest.raises(BenchtrialError, match=message) as caught:
        download(server.serve_file("/table.csv", reply))
    assert (caught.value.exit_status, len(server.requests), files_in(cache)) == (2, 1, [])


@pytest.mark.parametrize(
    "url", ["table.csv", "file:///table.csv", "http://", "http://[", "http://127.0.0.1:x/"]
)
def test_a_malformed_url_is_bad_input(url):
    with pytest.raises(BenchtrialError, match="not a valid URL"):
        download(url)


@pytest.mark.parametrize(("path", "headers"), [("/big.csv", GZIPPED), ("/big.csv.gz", {})])
def test_the_size_limit_counts_unpacked_bytes(server, web, monkeypatch, cache, path, headers):
    monkeypatch.setattr(web, "MAX_BYTES", 1000)
    with pytest.raises(BenchtrialError, match="unpacks to over"):
        download(server.serve_file(path, Reply(gzip.compress(b"0" * 1001), headers=headers)))
    assert files_in(cache) == []
    assert download(server.serve_file(path, Reply(gzip.compress(b"0" * 1000), headers=headers))).exists()


def test_a_damaged_entry_is_fetched_again(server):
    url = server.serve_file("/table.csv", TABLE)
    download(url).write_bytes(TABLE.upper())
    assert download(url).read_bytes() == TABLE


def test_simultaneous_downloads_leave_one_whole_file(server, cache):
    url = server.serve_file("/table.csv", Reply(TABLE, delay=0.02))
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(download, [url] * 4)) == set(files_in(cache))
    assert [path.read_bytes() for path in files_in(cache)] == [TABLE]


def test_an_unwritable_cache_names_the_remedy(server, cache):
    cache.write_text("a file is in the way")
    with pytest.raises(IncompleteError, match="BENCHTRIAL_CACHE"):
        download(server.serve_file("/table.csv", TABLE))


def test_only_remote_hosts_are_paced(server, web, monkeypatch, waits):
    assert [web._is_loopback(host) for host in ("::1", "localhost", "example.org")] == [True, True, False]
    download(server.serve_file("/1.csv", TABLE))
    download(server.serve_file("/2.csv", TABLE))
    assert waits == []
    monkeypatch.setattr(web, "_is_loopback", lambda host: False)
    monkeypatch.setattr(web, "PAUSE", 100)
    download(server.serve_file("/3.csv", TABLE))
    assert waits == [pytest.approx(100, abs=5)]
