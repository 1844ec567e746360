"""Choose a study's directory. One directory holds one study."""

import glob
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...errors import BenchtrialError
from ...notices import option
from ...store.directory import open_store
from ...store.store import Store
from ..call import UsualDirectory, record_of_call
from ..planning.plan import defaults_in
from ..sources import difference_from
from ..study import Question, Study


@dataclass(frozen=True)
class Placed:
    study: Study
    directory: Path | None


def place(
    question: Question, out: Path | UsualDirectory | None, build: Callable[[Path | None], Study]
) -> Placed:
    """`build` is given the directory, since a study keeps the defaults with which it began."""
    if isinstance(out, UsualDirectory):
        return _among_usual(question, out, build)
    study = build(out)
    with open_store(out) as store:
        refuse_another(store, study, out)
    return Placed(study, out)


def refuse_another(store: Store, study: Study, directory: Path | None) -> None:
    if directory and (other := _other_study(store, study, directory)):
        raise BenchtrialError(
            f"{directory} holds {other}, and was left as it is. Choose another directory with {option('out')}."
        )


def _other_study(store: Store, study: Study, directory: Path) -> str | None:
    if (run := store.latest_of_any()) is None:
        return None
    called = study.model_copy(update={"call": record_of_call(directory)})
    return difference_from(store, run, called, directory)


def _among_usual(question: Question, usual: UsualDirectory, build: Callable[[Path | None], Study]) -> Placed:
    """Take the first that holds this study, or else the first that holds none."""
    found = (
        re.fullmatch(r"-(\d+)-results", name.removeprefix(usual.stem))
        for name in glob.glob(f"{glob.escape(usual.stem)}-*-results")
    )
    held = {
        directory: earlier
        for number in sorted({1, *(int(one[1]) for one in found if one)})
        if (earlier := _study_in(directory := usual.numbered(number)))
    }
    free = next(path for path in map(usual.numbered, range(1, len(held) + 2)) if path not in held)
    alike = [directory for directory, earlier in held.items() if earlier.question == question]
    study = build(first := next(iter(alike), free))
    for directory in alike:
        with open_store(directory) as store:
            if not _other_study(store, study, directory):
                break
    else:
        directory = free
    # A directory of an earlier release has defaults of its own.
    if directory != first and study.defaults != defaults_in(directory, question):
        study = build(directory)
    return Placed(study, directory)


def _study_in(directory: Path) -> Study | None:
    with open_store(directory) as store:
        run = store.latest_of_any()
        return Study.of(run) if run else None
