"""Files from the web are fetched with patience, and kept in a cache that notices damage."""

import gzip
import hashlib
import os
import re
import time
import uuid
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.metadata import version
from ipaddress import ip_address
from pathlib import Path, PurePosixPath
from typing import TypeVar
from urllib.parse import unquote, urlsplit

import platformdirs
import requests
import tenacity
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from benchtrial.errors import BenchtrialError, IncompleteError

ATTEMPTS = 5
LONGEST_RETRY_AFTER = 120  # all times are in seconds
TIMEOUT = (10, 120)  # to connect, and for the next byte
PAUSE = 0.5  # between requests to one host
MAX_BYTES = 2 * 2**30
CHUNK_BYTES = 2**16

T = TypeVar("T")
_last_request: dict[str, float] = {}


class BadReply(Exception):
    """Another attempt may get a better reply."""


class NoGoodReply(IncompleteError):
    """Every attempt failed."""

    def __init__(self, url: str, fault: str) -> None:
        self.fault = fault
        super().__init__(
            f"Could not fetch {url}: {fault}. Try again later; what has been downloaded is kept."
        )


class TooLarge(BenchtrialError):
    def __init__(self, url: str) -> None:
        self.limit = f"{MAX_BYTES / 2**30:g} GiB"
        super().__init__(f"{url} unpacks to over {self.limit}. Download it yourself and give its path.")


def download(url: str) -> Path:
    """It returns the cached copy of a user's URL, with the suffixes that tell its format."""
    check_url(url)
    file_name = PurePosixPath(unquote(urlsplit(url).path)).name
    stem, suffixes = re.findall(r"(?s)^(.*?)((?:\.[A-Za-z0-9]{1,12}){0,2})\Z", file_name)[0]

    def accept(status: int, path: Path) -> None:
        if 400 <= status < 500 and status not in (408, 425, 429):
            raise BenchtrialError(f"{url} answers HTTP {status}. Check that it is right and is public.")
        require_ok(status)
        with path.open("rb") as file:
            start = file.read(200).lstrip().lower()
        if not path.stat().st_size or start.startswith(b"database connection error"):
            raise BadReply("the reply holds no data")
        if start.startswith((b"<!doctype html", b"<html")):
            raise BenchtrialError(f"{url} is a web page. Give the address of the raw data file.")
        if suffixes.lower().endswith(".gz"):
            if start.startswith(b"\x1f\x8b"):
                _check_archive(url, path)
            else:  # Some servers label a .gz file as transport compression, so it arrives unpacked.
                path.write_bytes(gzip.compress(path.read_bytes(), compresslevel=1, mtime=0))

    name = re.sub(r"[^A-Za-z0-9_-]", "_", stem)[:60] or "file"
    folder = cache_folder() / "files" / short_digest(url)
    return cached(folder, name, suffixes, lambda path: get([url], path, accept))


def _check_archive(url: str, path: Path) -> None:
    try:
        with gzip.open(path) as archive:
            archive.seek(MAX_BYTES)
            if archive.read(1):
                raise TooLarge(url)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise BadReply("the gzip file is damaged") from None


def check_url(url: str) -> None:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and (parts.hostname or "").encode("idna"):
            requests.Request("GET", url).prepare()
            return
    raise BenchtrialError(f"{url!r} is not a valid URL. Give one that begins with http:// or https://.")


def cache_folder() -> Path:
    return Path(os.environ.get("BENCHTRIAL_CACHE") or platformdirs.user_cache_dir("benchtrial")).expanduser()


def short_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def md5_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


def cached(folder: Path, name: str, suffix: str, write: Callable[[Path], object]) -> Path:
    """It returns the intact entry of this name, which `write` makes if there is none.

    An entry's checksum is part of its file name, so that one rename stores both.
    """
    draft = folder / f".{uuid.uuid4().hex}.part"
    try:
        for entry in sorted(folder.glob(f"{name}-*{suffix}")):
            if entry.name == f"{name}-{md5_of(entry)}{suffix}":
                return entry
            entry.unlink(missing_ok=True)
        folder.mkdir(parents=True, exist_ok=True)
        write(draft)
        return draft.replace(folder / f"{name}-{md5_of(draft)}{suffix}")
    except OSError as error:
        raise IncompleteError(
            f"Cannot use the download cache in {cache_folder()}: {error.strerror}. "
            "Make room there, or set BENCHTRIAL_CACHE to a folder that you can write to."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def get(urls: Sequence[str], path: Path, accept: Callable[[int, Path], T]) -> T:
    """It writes the first good reply from any of `urls` to `path`, and returns what `accept` makes of it.

    `accept` takes the HTTP status and the body's path, and raises BadReply to have another attempt.
    """
    asked_waits: list[float] = []

    def attempt() -> T:
        asked_waits[:] = [0]
        for url in urls:
            try:
                reply = _request(url, path)
                with suppress(InvalidHeader):
                    asked_waits.append(Retry().parse_retry_after(reply.headers.get("Retry-After", "0")))
                return accept(reply.status_code, path)
            except BadReply as error:
                fault = str(error)
        raise NoGoodReply(urls[-1], fault)

    return tenacity.Retrying(
        sleep=time.sleep,
        retry=tenacity.retry_if_exception_type(NoGoodReply),
        wait=lambda state: max(tenacity.wait_exponential()(state), *asked_waits),
        stop=lambda state: state.attempt_number == ATTEMPTS or max(asked_waits) > LONGEST_RETRY_AFTER,
        reraise=True,
    )(attempt)


def require_ok(status: int) -> None:
    if status != 200:
        raise BadReply(f"HTTP {status}")


def _request(url: str, path: Path) -> requests.Response:
    host = urlsplit(url).hostname or ""
    if host in _last_request and not _is_loopback(host):
        time.sleep(max(0, _last_request[host] + PAUSE - time.monotonic()))
    headers = {"User-Agent": f"benchtrial/{version('benchtrial')}", "Accept-Encoding": "gzip"}
    try:
        with (
            requests.get(url, headers=headers, timeout=TIMEOUT, stream=True) as reply,
            path.open("wb") as file,
        ):
            for chunk in reply.iter_content(CHUNK_BYTES):
                if file.tell() + len(chunk) > MAX_BYTES:
                    raise TooLarge(url)
                file.write(chunk)
            return reply
    except requests.Timeout:
        raise BadReply("no answer in time") from None
    except requests.exceptions.SSLError:
        raise BadReply("no secure connection; the certificate may not be trusted") from None
    except requests.TooManyRedirects:
        raise BadReply("too many redirects") from None
    except (requests.RequestException, ValueError):  # the latter from a redirect to a malformed address
        raise BadReply("the connection failed or broke off") from None
    finally:
        _last_request[host] = time.monotonic()


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
