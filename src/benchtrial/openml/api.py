"""This module asks OpenML's JSON API, reads its errors and remembers its answers."""

import json
import os
import re
import tempfile
from collections.abc import Callable, Container
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from ..errors import BenchtrialError
from ..readers.download import BadReply, cache_folder, cached, check_url, get, require_ok, short_digest

NO_DATASET = {111: "not on OpenML", 112: "private on OpenML", 113: "no file on OpenML"}

T = TypeVar("T")


class Refusal(Exception):
    """This error code answers the question, as 'no results' does, and is no outage."""

    def __init__(self, code: int) -> None:
        self.code = code


def host() -> str:
    url = (os.environ.get("BENCHTRIAL_OPENML_URL") or "https://www.openml.org").rstrip("/")
    try:
        check_url(url)
    except BenchtrialError as error:
        raise BenchtrialError(f"BENCHTRIAL_OPENML_URL: {error}") from None
    return url


def host_folder() -> Path:
    """Each server has its own cache, since an id means something else on another."""
    url = host()
    name = re.sub(r"[^\w.-]", "_", urlsplit(url).hostname or "")
    return cache_folder() / "openml" / f"{name}-{short_digest(url)}"


def addresses(url: str) -> list[str]:
    """Replies name hosts that have since moved, so the configured one comes first."""
    return list(dict.fromkeys([host() + urlsplit(url).path, url]))


def ask(route: str, read: Callable[[Any], T], refusals: Container[int] = ()) -> T:
    """It returns what `read` makes of the reply. An unreadable one, or any other error code, is an outage."""

    def accept(status: int, path: Path) -> T:
        text = path.read_text("utf-8-sig", errors="backslashreplace")
        code = _error_code(text)
        if code is not None and code in refusals and status < 500:
            raise Refusal(code)
        if code is not None:
            raise BadReply("OpenML's database is busy" if code == 107 else f"OpenML reports error {code}")
        require_ok(status)
        try:
            return read(json.loads(text, strict=False))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise BadReply("the reply is not the expected JSON") from None

    with tempfile.TemporaryDirectory() as scratch:
        return get([f"{host()}/api/v1/json/{route}"], Path(scratch, "reply"), accept)


def _error_code(text: str) -> int | None:
    try:
        reply = json.loads(text, strict=False)
    except ValueError:
        # Some errors come as XML even on a JSON route.
        match = re.search(r"<oml:code>\s*(\d+)", text)
        return int(match[1]) if match else None
    try:
        return int(reply.get("error", reply)["code"])
    except (ValueError, LookupError, TypeError, AttributeError):
        return None


def as_list(value: Any) -> list[Any]:
    """The API sends several items as a list, one bare, and none as `[]` or not at all."""
    if isinstance(value, list):
        return value
    return [] if value in (None, "") else [value]


def by_name(pairs: Any) -> dict[str, Any]:
    return {pair["name"]: pair.get("value") for pair in as_list(pairs)}


def remember(folder: Path, name: str, produce: Callable[[], Any]) -> Any:
    """It returns the JSON value that `produce` gave the first time."""
    entry = cached(folder, name, ".json", lambda path: path.write_text(json.dumps(produce())))
    return json.loads(entry.read_bytes())


def revise(folder: Path, name: str, value: T) -> T:
    """This value is remembered in place of the first."""
    for entry in folder.glob(f"{name}-*.json"):
        with suppress(OSError):
            entry.unlink()
    return remember(folder, name, lambda: value)
