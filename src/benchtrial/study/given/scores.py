"""Make a study of scores that were computed elsewhere."""

from collections.abc import Sequence
from math import isclose
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from ...analysis.pairs import by_learner, variants_named
from ...analysis.verdicts.sequential import looks
from ...datasets.screening import FlowEntry
from ...errors import BenchtrialError, name_some
from ...learners.identity.identity import Identity
from ...measures import Measure
from ...notices import Notice, notice, option
from ...protocol.analysis import Analysis
from ...protocol.protocol import as_plain, with_defaults
from ...protocol.sections import Reading
from ...readers import ReadOptions
from ...readers.cells import words
from ...readers.names import loose
from ...resampling.base import Resampling
from ...resampling.ways.folds import Folds
from ...resampling.ways.holdout import Holdout
from ...resampling.ways.untestable import Untestable
from ...scores import IMPUTED, KEYS, Declared, ScoreTable, choices, read_meta, read_scores, unlike_the_others
from ...scores.lines.seed_labels import datasets_by_seeds
from ...scores.table import matching
from ...scores.within.collecting import replicates_of
from ..evidence import given_evidence
from ..planning.plan import defaults_in
from ..stored_protocol import StoredProtocol
from ..study import Study
from .blanks import blanks_of
from .measures import measures_of, one_of
from .merged_rows import merged_splits
from .replicates import gaps_in
from .stored_scores import is_study, stored_scores

Source: TypeAlias = pd.DataFrame | str | PathLike[str]
_ODD_RATIO = 5


def given_study(
    sources: Source | Sequence[Source],
    meta: Source | None,
    form: Reading,
    declared: Declared,
    analysis: Analysis,
    seed: int,
    directory: Path | None,
) -> Study:
    options, defaults = ReadOptions.of(form), defaults_in(directory, "scores")
    listed = sources if isinstance(sources, list | tuple) else [sources]
    places = [_source(one) for one in listed]
    studies = {place: stored_scores(place) for place in places if isinstance(place, Path) and is_study(place)}
    table = read_scores([studies[one].table if is_study(one) else one for one in places], options, declared)
    if meta is None and (known := [study.meta for study in studies.values() if len(study.meta.columns)]):
        meta = pd.concat(known).groupby(level=0, sort=False).first().rename_axis("dataset")
    datasets, learners = table.scores["dataset"].unique().tolist(), table.learners
    analysis = with_defaults(analysis, defaults.analysis)
    if chosen := declared.compared_with:
        key = "baseline" if analysis.baseline else "claim"
        analysis = analysis.model_copy(update={key: _learner(chosen, key, table)})
    measured = measures_of(table, declared)
    measures = measured.measures
    _ask_about_doubts(table, measures[0], declared)
    blanks = blanks_of(table, measures)
    replicates = replicates_of(table, [measure.name for measure in measures])
    gaps = gaps_in(replicates, table, measures[0])
    described, unmatched = _meta_for(datasets, meta, options, analysis)
    # The primary measure comes first, so that it is primary again when scores.csv is read back.
    columns = [*KEYS, *(measure.name for measure in measures), IMPUTED]
    scores = table.scores.loc[blanks.reported, [name for name in columns if name in table.scores]]
    names = by_learner(variants_named(learners))
    study = Study(
        question="scores",
        title=f"A comparison of {name_some(names) if len(names) <= 5 else f'{len(names):,} learners'}",
        seed=seed,
        protocol=StoredProtocol(
            {"seed": seed, "analysis": as_plain(analysis) | {"measures": [own.name for own in measures]}}
        ),
        defaults=defaults,
        analysis=analysis,
        learners=[Identity(name) for name in learners],
        measures=measures,
        flow=[FlowEntry(dataset=name) for name in datasets],
        related=sorted({pair for one in studies.values() for pair in one.related}),
        resamplings=_resamplings(table, declared.holdout),
        notices=[*table.notes, *measured.notices, *blanks.notices, *gaps, *unmatched],
        reading=[*choices(table, measured.primary, replicates), *measured.left_out, *blanks.reading],
        percent=table.percent or measures[0].span == 100,
        given={
            "scores": scores.reset_index(drop=True),
            "meta": described,
            "unreported": blanks.unreported,
            **replicates.frames,
        },
    )
    study.resamplings |= merged_splits(study, list(studies))
    if analysis.looks:  # a look beyond the last dataset is refused before anything is written
        looks(given_evidence(study, **study.given))
    return study


def _source(given: object) -> pd.DataFrame | Path:
    if not isinstance(given, pd.DataFrame | str | PathLike):
        raise BenchtrialError(f"Scores come as a file or a DataFrame, not as {type(given).__name__}.")
    return given if isinstance(given, pd.DataFrame) else Path(given).expanduser()


def _learner(name: str, asker: str, table: ScoreTable) -> str:
    known = [*table.learners, *by_learner(variants_named(table.learners))]
    if name not in known and (table.scores["dataset"] == name).any():
        raise BenchtrialError(
            f"In {table.origin}, {name!r} names a row, and rows are taken as datasets. Transpose the table, or give "
            f"{option('columns_are', 'datasets')}."
        )
    return one_of(name if name in known else table.aliases.get(name, name), known, asker, table.origin)


def _resamplings(table: ScoreTable, holdout: float | None) -> dict[str, Resampling]:
    ways: dict[str, Resampling] = {dataset: Untestable(why) for dataset, why in table.untested.items()}
    if not table.test_to_train:
        return ways
    counts = table.scores.groupby("dataset")[["repeat", "fold"]].nunique()
    for dataset, ratio in table.test_to_train.items():
        repeats, folds = map(int, counts.loc[dataset])
        if not holdout and folds > 1 and isclose(1 / ratio, round(1 / ratio)):
            ways[dataset] = Folds(round(1 / ratio) + 1, repeats)
        else:
            ways[dataset] = Holdout(holdout or ratio / (1 + ratio), repeats * folds)
    return ways


def _ask_about_doubts(table: ScoreTable, primary: Measure, declared: Declared) -> None:
    """Stop where the table may mean something else than it is taken for."""
    scores = table.scores
    if table.wide and primary.averages and not table.picked and "item" not in table.found:
        sizes = scores[primary.name].abs().groupby(scores["learner"], sort=False).median()
        odd = sizes[~(sizes / sizes.median()).between(1 / _ODD_RATIO, _ODD_RATIO)].dropna()
        vouched = matching([*declared.keep, *filter(None, [declared.compared_with])], sizes.index).values()
        if len(sizes) > 2 and (names := [name for name in odd.index if name not in vouched]):
            raise unlike_the_others(table.origin, names, "a learner")
    found = table.found["dataset"]
    plain = (
        found.source == "assumed" and found.column and not {"fold", "seed", "item"} & {*scores, *table.found}
    )
    if plain and (both := datasets_by_seeds(scores["dataset"].unique().tolist())) is not None:
        raise BenchtrialError(
            f"In {table.origin}, labels such as {both.index[0]!r} look like {both['dataset'].nunique()} datasets "
            f"with several seeds each, and those are no {len(both)} datasets. Give "
            f"{option('seed_column', found.column)} to read them so, or {option('dataset_column', found.column)}."
        )
    may_be_folds = "fold" not in scores and found.source == "assumed" and (table.wide or found.by_synonym)
    if may_be_folds and words.only_numbered(list(scores["dataset"].unique()), or_labelled=found.by_synonym):
        raise BenchtrialError(
            f"In {table.origin}, the rows are only numbered. They may be independent datasets or splits of one, "
            f"which changes the test. Give {option('dataset_column', found.column)}, "
            f"{option('fold_column', found.column)} or {option('repeat_column', found.column)}; or, on one fixed test "
            f"set, {option('seed_column', found.column)} or {option('item_column', found.column)}."
        )


def _meta_for(
    datasets: list[str], meta: Source | None, options: ReadOptions, analysis: Analysis
) -> tuple[pd.DataFrame, list[Notice]]:
    """Give a row per dataset that has one, under the score table's spelling, and a caution about the others."""
    frame = pd.DataFrame(index=pd.Index([], dtype=object))
    if meta is not None:
        frame = read_meta(_source(meta), ReadOptions(encoding=options.encoding, missing=options.missing))
    for name in analysis.cuts:
        one_of(name, list(frame.columns), "cuts", "the meta-features")
    if meta is None:
        return frame.rename_axis("dataset").reset_index(), []
    unclaimed = {loose(name): name for name in frame.index.difference(datasets)}
    frame = frame.rename(
        index={
            unclaimed.pop(loose(name)): name
            for name in datasets
            if name not in frame.index and loose(name) in unclaimed
        }
    )
    lacking = [name for name in datasets if name not in frame.index]
    if len(lacking) == len(datasets):
        raise BenchtrialError(
            f"The meta-features name none of the scored datasets, such as {datasets[0]!r}. Use the "
            "same names in both."
        )
    unmatched = [notice("meta_lacking", count=len(lacking), datasets=lacking)]
    return frame.rename_axis("dataset").reset_index(), unmatched if lacking else []
