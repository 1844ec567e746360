"""The files that a study read are never written over, and they tell one study from another."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..readers import is_table_file
from ..store.frames import read_frames
from ..store.store import Run, Store
from .call import Call
from .study import Study

Place = tuple[Path, str | None]
"""It is a file or a folder, and the sheet that was asked for."""


def input_paths(study: Study, directory: Path) -> list[Path]:
    """They include the tables in each folder."""
    paths = {path for places in _readings(study, directory) for path, _ in places}
    paths |= {path for name in ("study", "meta") for path in _named_in(study.call, name, directory)}
    if splits := study.protocol.resampling.splits:
        paths.add(Path(splits))
    inner = (file for path in paths if os.path.isdir(path) for file in path.iterdir())
    return [*paths, *filter(is_table_file, inner)]


def difference_from(store: Store, run: Run, study: Study, directory: Path) -> str | None:
    """Say what the directory's study is about, as a phrase, if this one is about something else."""
    earlier = Study.of(run)
    targets = {dataset.target for dataset in earlier.datasets.values()}
    if targets and not targets & {dataset.target for dataset in study.datasets.values()}:
        return f"a study of another target, {min(targets)!r}"
    if _has_same_content(store, run, earlier, study):
        return None
    both = zip(_readings(earlier, directory), _readings(study, directory), strict=True)
    places = [(before, now) for before, now in both if before and now]
    # An added file is a new dataset, learner or test table of the same study.
    same_place = any(before <= now or now <= before for before, now in places)
    same_names = bool(_names(earlier) & _names(study))
    if same_place and (same_names or not study.fits_learners):
        return None
    if same_names and not places and _may_share_features(earlier, study):
        return None
    return "a study of another source"


def _names(study: Study) -> set[str]:
    return {study.drawn_from} if study.drawn_from else {entry.dataset for entry in study.flow}


def _may_share_features(earlier: Study, study: Study) -> bool:
    """A DataFrame has no path, and all have one name, so only its columns tell it from another."""
    before, now = _features(earlier), _features(study)
    shared = [before[name] & now[name] for name in before if before[name] and now.get(name)]
    return any(shared) or not shared


def _features(study: Study) -> dict[str, set[str]]:
    if study.drawn_from:
        return {study.drawn_from: set(study.drawn_features)}
    return {name: {column.name for column in own.columns} for name, own in study.datasets.items()}


def _has_same_content(store: Store, run: Run, earlier: Study, study: Study) -> bool:
    if not study.fits_learners:
        return read_frames(store, run.id)["scores"].astype(str).equals(study.given["scores"].astype(str))
    checksums = {dataset.checksum for dataset in earlier.datasets.values()}
    return any(dataset.checksum in checksums for dataset in study.datasets.values())


def _readings(study: Study, directory: Path) -> tuple[set[Place], set[Place]]:
    """Give its sources by their absolute paths, and as seen from its directory. Either may hold after a move."""
    section = study.protocol.datasets
    named = [(section.folder, section.sheet)]
    named += [(path, own.sheet) for own in section.files for path in (own.file, own.test_data)]
    absolute = {
        (Path(path), sheet) for path, sheet in named if path and (os.path.isabs(path) or "://" in path)
    }
    arguments = study.call.arguments if study.call else {}
    names = ["file", "data", "scores", "test_data"] + ["study"] * ("data" not in arguments)
    sheet = arguments.get("sheet")
    return absolute, {(path, sheet) for name in names for path in _named_in(study.call, name, directory)}


def _named_in(call: Call | None, name: str, directory: Path) -> Iterator[Path]:
    def paths(stored: Any) -> Iterator[Path]:
        match stored:
            case {"path": path}:
                yield (directory.resolve() / path).resolve()
            case {"tuple": items} | [*items]:
                yield from (path for item in items for path in paths(item))

    return paths(call.arguments.get(name) if call else None)
