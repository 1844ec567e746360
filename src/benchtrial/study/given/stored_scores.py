"""Read a study directory as a source of scores for `analyze`."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ...analysis.evidence import Evidence
from ...analysis.verdicts.per_dataset import withheld
from ...errors import BenchtrialError
from ...measures import PREDICT_SECONDS
from ...scores import GivenMeasure, ScoreTable
from ...scores.table import Checksums, Found
from ...scores.within.collecting import restore
from ...store.directory import FILE_NAME, open_store
from ..questions import QUESTIONS
from ..results.tabulation import evidence_of, last_run
from ..study import Study


@dataclass(frozen=True)
class StoredScores:
    table: ScoreTable
    meta: pd.DataFrame  # indexed by dataset
    related: list[tuple[str, str, str]]


def is_study(place: object) -> bool:
    return isinstance(place, Path) and (place / FILE_NAME).is_file()


def stored_scores(directory: Path) -> StoredScores:
    with open_store(directory) as store:
        study = Study.of(run := last_run(store, directory))
        if not (agenda := QUESTIONS[study.question]).gives_verdicts:
            raise BenchtrialError(
                f"{directory} holds the results of {agenda.commands}, which have no scores to compare."
            )
        evidence = evidence_of(store, run, study)
        if evidence.unfinished:
            raise BenchtrialError(f"The study in {directory} is unfinished. Run its command again first.")
        table = ScoreTable(
            str(directory), evidence.scores.copy(), primary=evidence.primary.name, percent=study.percent
        )
        keys = study.splits_keys
        for name in evidence.datasets:
            splits = store.splits(keys[name])[0].checksum if name in keys else None
            table.checksums[name] = Checksums(study.datasets[name].checksum if name in keys else None, splits)
            _add_test(table, evidence, name)
    if len(evidence.prediction_times):
        table.scores = table.scores.merge(evidence.prediction_times, "left", ["dataset", "learner"])
    for measure in [*study.measures, *[PREDICT_SECONDS] * (PREDICT_SECONDS.name in table.scores)]:
        table.measures[measure.name] = GivenMeasure(measure.name, measure.higher_is_better, measure.label)
    for role in (role for role in ("dataset", "learner", "repeat", "fold") if role in table.scores):
        table.scores[role] = table.scores[role].astype(str).astype(object)
        table.found[role] = Found("the study's own", "layout")
    restore(table, evidence.replicates)
    table.layouts = ["a study directory"]
    meta = evidence.meta.dropna(axis=1, how="all")
    return StoredScores(
        table, meta.assign(family=pd.Series(evidence.families)) if evidence.families else meta, study.related
    )


def _add_test(table: ScoreTable, evidence: Evidence, dataset: str) -> None:
    """Only random splits are tested across studies. Any other test stays with its own study."""
    way, ratio = evidence.resamplings[dataset], evidence.test_to_train.get(dataset)
    pooled = any(name == dataset for name, _ in evidence.board.pooled)
    if why := withheld(evidence, dataset):
        table.untested[dataset] = why
    elif ratio is None or pooled or not way.tests_by_scores():
        table.untested[dataset] = (
            f"the test in {table.origin} is made only within one study; put the learners in one study"
        )
    else:
        table.test_to_train[dataset] = ratio
