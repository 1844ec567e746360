"""A worker keeps a dataset and a learner, and runs their jobs."""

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
from ..store.job import Job
from .batch import Batch
from .jobs import run_job
from .opened_files import OpenedFiles

_LONGEST_CAUSE = 400
_USUAL_COLLECTION = 700  # Python's own threshold


class Fitter:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._warmed: set[object] = set()
        self._opened: dict[bytes, OpenedFiles] = {}  # by learner
        self._last_to_use: dict[str, OpenedFiles] = {}  # by the user's module

    def answer(self, has_rows: bool, batch: Batch | None, splits: list[SplitId]) -> None:
        """Send None once it is ready, or why it cannot be, and then each job as it ends."""
        if has_rows:
            self._sample, self._splits = pickle.loads(self._connection.recv_bytes())
        if batch is not None:
            try:
                self._take(batch)
            except Exception as error:
                self._connection.send(_describe(error))
                return
        self._connection.send(None)
        for split in splits:
            self._connection.send(job := self._run(split))
            if job.cause:
                break

    def _run(self, split: SplitId) -> Job:
        opened = self._opened.setdefault(self._batch.learner, OpenedFiles(self._batch.folder))
        try:
            with opened.watching() if self._learner.method.opens_files else nullcontext():
                job = run_job(self._batch, self._learner, self._sample, self._splits, split)
        except (Exception, SystemExit, KeyboardInterrupt) as error:
            job = Job(split, _describe(error, self._learner.secrets))
        # A module that was imported here, and did not come by value, may remember a file for all of its learners.
        for module in sys.modules.keys() & {*self._learner.identity.code, *self._learner.identity.state}:
            opened.inherit(self._last_to_use.get(module, opened))
            self._last_to_use[module] = opened
        if digests := opened.digests(failed=job.cause is not None):
            job.details["files"] = digests
        return job

    def _take(self, batch: Batch) -> None:
        if batch.folder not in sys.path:
            sys.path.append(batch.folder)
        self._batch, self._learner = batch, pickle.loads(batch.learner)
        sample, inspection = self._sample, batch.inspection is not None
        key = batch.learner, len(sample.target) > 2**16, sample.n_classes, sample.task.name, inspection
        if key not in self._warmed:
            self._learner.method.warm_up(sample, inspection)
            threadpool_limits(1)  # again for each learner, which may have loaded another library
            self._warmed.add(key)
            gc.set_threshold(_USUAL_COLLECTION)  # a learner's garbage may be large


def _describe(error: BaseException, secrets: Collection[str] = ()) -> str:
    text = masked_text(str(error), {*secrets, *secrets_in(dict(os.environ) | {"PWD": None})})
    line = " ".join([f"{type(error).__name__}:", *(text.split() or ["(no message)"])])
    # A file name that is not UTF-8 puts lone surrogates in a message, and no store or file takes those.
    return line.encode(errors="backslashreplace").decode()[:_LONGEST_CAUSE]
