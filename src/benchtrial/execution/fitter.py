"""A worker's side of a study: it keeps a dataset and a learner, and runs their jobs."""

import gc
import os
import pickle
import sys
from collections.abc import Collection
from contextlib import nullcontext
from multiprocessing.connection import Connection

from threadpoolctl import threadpool_limits

from ..masking import masked_text, secrets_in
from ..resampling.splits import SplitId
from ..store.outcome import Outcome
from .jobs import Assignment, run_job
from .opened_files import OpenedFiles

_LONGEST_CAUSE = 400
_USUAL_COLLECTION = 700  # Python's own threshold


class Fitter:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._warmed: set[object] = set()
        self._opened: dict[bytes, OpenedFiles] = {}  # by learner

    def answer(self, has_material: bool, assignment: Assignment | None, splits: list[SplitId]) -> None:
        """With None once it is ready (or why it cannot be), then with an outcome per split."""
        if has_material:
            self._material = pickle.loads(self._connection.recv_bytes())
        if assignment is not None:
            try:
                self._take(assignment)
            except Exception as error:
                self._connection.send(_describe(error))
                return
        self._connection.send(None)
        for split in splits:
            self._connection.send(outcome := self._run(split))
            if outcome.cause:
                break

    def _run(self, split: SplitId) -> Outcome:
        opened = self._opened.setdefault(self._assignment.learner, OpenedFiles(self._assignment.folder))
        try:
            with opened.watching() if self._learner.method.opens_files else nullcontext():
                outcome = run_job(self._assignment, self._learner, self._material, split)
        except (Exception, SystemExit, KeyboardInterrupt) as error:
            outcome = Outcome(split, _describe(error, self._learner.secrets))
        if digests := opened.digests(failed=outcome.cause is not None):
            outcome.details["files"] = digests
        return outcome

    def _take(self, assignment: Assignment) -> None:
        if assignment.folder not in sys.path:
            sys.path.append(assignment.folder)
        self._assignment, self._learner = assignment, pickle.loads(assignment.learner)
        sample = self._material.sample
        needs = (len(sample.target), sample.n_classes, assignment.inspection is not None)
        if (key := (assignment.learner, needs[0] > 2**16, *needs[1:])) not in self._warmed:
            self._learner.method.warm_up(*needs)
            threadpool_limits(1)  # again for each learner, which may have loaded another library
            self._warmed.add(key)
            gc.set_threshold(_USUAL_COLLECTION)  # a learner's garbage may be large


def _describe(error: BaseException, secrets: Collection[str] = ()) -> str:
    text = masked_text(str(error), {*secrets, *secrets_in(dict(os.environ) | {"PWD": None})})
    line = " ".join([f"{type(error).__name__}:", *(text.split() or ["(no message)"])])
    # A file name that is not UTF-8 puts lone surrogates in a message, and no store or file takes those.
    return line.encode(errors="backslashreplace").decode()[:_LONGEST_CAUSE]
