"""The studies of one table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...datasets.dataset import Dataset
from ...datasets.loading import NoFeature
from ...datasets.screening import Screened
from ...datasets.target import find_class
from ...errors import BenchtrialError
from ...execution.progress import Progress
from ...learners.inspection.inspection import Inspection
from ...learners.methods import COLUMN_PREFIX
from ...measures import usual_name
from ...notices import notice, option
from ...protocol.analysis import Analysis
from ...protocol.protocol import Protocol, of_options
from ...protocol.sections import DatasetFile, ResamplingKeys
from ...readers import find_column
from ..study import Question, Study
from .plan import defaults_in, plan_study, screen_datasets
from .table_questions import with_and_without

Learners = str | Sequence[Any] | Mapping[str, Any] | None
_GRID_POINTS = 20


@dataclass
class OneTable:
    """A command's options, and the table once it has been read."""

    file: DatasetFile
    learners: Learners
    seed: int
    resampling: ResamplingKeys
    analysis: Analysis  # its measures are only the primary one, if that was named
    progress: Progress
    directory: Path | None
    baseline_column: str | None = None
    added: Sequence[str] = ()
    screened: Screened = field(init=False)
    dataset: Dataset = field(init=False)

    def __post_init__(self) -> None:
        try:
            self.screened = screen_datasets(self._protocol(["forest"], []), self.progress)
        except BenchtrialError as error:
            if not (
                isinstance(error.__cause__, NoFeature) and self.baseline_column and self.learners is None
            ):
                raise
            self.learners = []  # the given model is validated alone
            self.screened = screen_datasets(self._protocol([], []), self.progress)
        (self.dataset,) = self.screened.datasets.values()
        if left_out := [f"{column} ({why})" for column, why in self.dataset.left_out.items()]:
            self.progress.say(notice("left_out", columns=left_out))

    def _protocol(
        self,
        usual_learners: Sequence[str],
        more_measures: Sequence[str],
        title: str | None = None,
        added: Sequence[str] = (),
    ) -> Protocol:
        learners = _by_name(usual_learners if self.learners is None else self.learners)
        if self.baseline_column is not None:
            name = self.baseline_column.replace("@", " at ")
            learners = {
                f"{name} (column)" if name in learners else name: COLUMN_PREFIX + self.baseline_column
            } | learners
        if added:
            learners = with_and_without(learners, self.dataset, added)
        measures = list(dict.fromkeys([*map(usual_name, self.analysis.measures), *more_measures]))
        return of_options(
            title=title,
            seed=self.seed,
            datasets={"files": [self.file]},
            learners=learners,
            resampling=self.resampling,
            analysis=self.analysis.model_copy(
                update={"measures": measures, "baseline": next(iter(learners), None)}
            ),
        )

    def study(
        self,
        question: Question,
        title: str,
        measures: Sequence[str] = (),
        inspection: Inspection | None = None,
        alone: bool = False,  # whether one learner is usual
    ) -> Study:
        keys = self.file.designs + (["weights"] if self.file.weights else [])
        if question != "study" and keys:
            raise BenchtrialError(f"{option(keys[0])} goes with compare alone. Leave it out.")
        usual = self.dataset.task.learners[: 1 if self.added or alone else None]
        protocol = self._protocol(
            usual, measures, title, [_feature(self.dataset, name) for name in self.added]
        )
        return plan_study(
            protocol, self.screened, defaults_in(self.directory, question), question, inspection
        )


def comparison(table: OneTable) -> Study:
    dataset, task = table.dataset, table.dataset.task
    study = table.study(
        "study", f"Predicting {dataset.target} in {dataset.name}", [task.lead_measure, *task.measures]
    )
    unused = [
        option(key) for key in ("folds", "holdout", "repeats") if key in table.resampling.model_fields_set
    ]
    if table.file.designs and unused:
        study.notices.append(
            notice("random_keys_unused", keys=unused[:1] if table.resampling.holdout else unused)
        )
    return study


def explanation(table: OneTable, features: str | Sequence[str] | None, positive: object) -> Study:
    dataset, names = table.dataset, [features] if isinstance(features, str) else features
    label = dataset.task.shown_class(dataset.class_counts)
    if positive is not None:
        label = find_class(dataset.target, dataset.task.classes, str(positive))
    inspection = Inspection(
        _GRID_POINTS, [_feature(dataset, name) for name in names] if names else None, label
    )
    return table.study(
        "explanation", f"What predicts {dataset.target} in {dataset.name}", inspection=inspection
    )


def _feature(dataset: Dataset, name: str) -> str:
    if name in dataset.left_out:
        raise BenchtrialError(
            f"{name!r} is not a feature of {dataset.name}: it was left out, as {dataset.left_out[name]}."
        )
    return find_column(
        [column.name for column in dataset.columns], name, f"Among its features, {dataset.name}"
    )


def _by_name(learners: str | Sequence[Any] | Mapping[str, Any]) -> dict[str, Any]:
    if isinstance(learners, Mapping):
        return dict(learners)
    if isinstance(learners, str):
        learners = [name.strip() for name in learners.split(",")]
    named = {}
    for learner in [learners] if hasattr(learners, "fit") else learners:
        name = learner if isinstance(learner, str) else getattr(learner, "__name__", type(learner).__name__)
        if name in named:
            raise BenchtrialError(
                f"Two learners are called {name!r}. List each once; in Python, a dict gives each its own name."
            )
        named[name] = learner
    return named
