"""This module fetches one dataset of OpenML: its verified file, and the roles of its columns."""

import textwrap
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ..datasets.screening import Unavailable
from ..datasets.target import Unsuitable
from ..errors import BenchtrialError
from ..readers import ReadOptions
from ..readers.download import BadReply, NoGoodReply, TooLarge, cached, get, md5_of, require_ok
from ..readers.formats.text.arff import starts_as_arff
from ..readers.formats.text.arff_header import read_header
from .api import NO_DATASET, Refusal, addresses, as_list, ask, host_folder, remember, revise
from .listing import FAMILIES, Listing

NO_FEATURES = range(271, 276)


class Unusable(Unsuitable):
    """A final fact rules one dataset out. The message is a short phrase for the flow."""


@dataclass(frozen=True)
class OpenMLFile:
    path: Path
    target: str
    ignore: tuple[str, ...]
    notes: tuple[str, ...]


def fetch(listing: Listing) -> OpenMLFile:
    if listing.task_type is not None and listing.task_type not in FAMILIES:
        raise Unusable("its OpenML task is neither classification nor regression")
    folder = host_folder() / "datasets" / str(listing.id)
    # A reason is remembered like any other answer, or a filled cache could not serve a study offline.
    record = remember(folder, "record", lambda: _describe(listing.id))
    if record.get("failed"):  # its address or checksum may be out of date
        with suppress(NoGoodReply):
            record = revise(folder, "record", _describe(listing.id))
    if "unusable" in record:
        raise Unusable(record["unusable"])
    targets = _names([listing.target] if listing.target else record["targets"], record["columns"])
    if len(targets) != 1:
        raise Unusable("several targets" if targets else "no target")
    try:
        path = cached(folder, f"data-{record['md5'][:8]}", ".arff", lambda path: _download(record, path))
    except TooLarge as error:
        reason = f"larger than {error.limit}"
        revise(folder, "record", {"unusable": reason})
        raise Unusable(reason) from None
    except NoGoodReply as error:
        revise(folder, "record", record | {"failed": True})
        raise Unavailable(str(error), error.fault) from None
    columns = _column_names(path)
    if targets[0] not in columns:
        raise Unusable("target not in the file")
    unwanted = set(_names(record["ignore"], columns)) - set(targets)
    ignore = tuple(name for name in columns if name in unwanted)
    return OpenMLFile(path, targets[0], ignore, tuple(record["notes"]))


def _column_names(path: Path) -> list[str]:
    """They come from the file's header, because the server's list of features can be missing or wrong."""
    with path.open(encoding="utf-8-sig", errors="backslashreplace") as lines:
        try:
            return read_header(str(path), enumerate(lines, 1)).names
        except BenchtrialError:
            if starts_as_arff(path, ReadOptions(lenient_bytes=True)):
                raise
            raise Unusable("not in ARFF format") from None


def _describe(id: int) -> dict[str, Any]:
    try:
        record = ask(f"data/{id}", _read_description, NO_DATASET)
    except Refusal as refusal:
        return {"unusable": NO_DATASET[refusal.code]}
    if "unusable" not in record:
        with suppress(Refusal):
            record["columns"], targets, ignore = ask(f"data/features/{id}", _read_features, NO_FEATURES)
            record["targets"] = record["targets"] or targets
            record["ignore"] += ignore  # the two replies can disagree
    return record


def _read_description(reply: Any) -> dict[str, Any]:
    description = reply["data_set_description"]
    if description["format"].lower() not in ("arff", "sparse_arff"):
        return {"unusable": "not in ARFF format"}
    status = description["status"]
    notes = [] if status == "active" else [f"{status.replace('_', ' ')} on OpenML"]
    for kind in ("error", "warning"):
        notes += [f"OpenML {kind}: {textwrap.shorten(text, 300)}" for text in as_list(description.get(kind))]
    return {
        "url": urlsplit(description["url"]).geturl(),
        "md5": bytes.fromhex(description["md5_checksum"]).hex(),
        "columns": [],
        "targets": as_list(description.get("default_target_attribute")),
        "ignore": as_list(description.get("ignore_attribute")) + as_list(description.get("row_id_attribute")),
        "notes": notes,
    }


def _read_features(reply: Any) -> tuple[list[str], list[str], list[str]]:
    """It returns all the columns, the targets, and those to ignore."""
    features = as_list(reply["data_features"]["feature"])

    def marked(flag: str) -> list[str]:
        return [str(feature["name"]) for feature in features if feature.get(flag) in ("true", True)]

    columns = [str(feature["name"]) for feature in features]
    return columns, marked("is_target"), marked("is_ignore") + marked("is_row_identifier")


def _names(texts: list[str], columns: list[str]) -> list[str]:
    """Commas separate names, unless the whole text is a column's name."""
    names = []
    for text in map(str, texts):
        names += [text] if text in columns else [part.strip(" \"'") for part in text.split(",")]
    return list(filter(None, names))


def _download(record: dict[str, Any], path: Path) -> None:
    def accept(status: int, body: Path) -> None:
        require_ok(status)
        if md5_of(body) != record["md5"]:
            raise BadReply("the file does not match its checksum")

    get(addresses(record["url"]), path, accept)
