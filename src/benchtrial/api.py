"""The public functions. Each builds a study, and asks for its result."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from .execution.progress import Progress
from .execution.sharing import share
from .head_start import expect_figures, head_start
from .notices import spelled, spelling
from .protocol.analysis import Analysis
from .protocol.protocol import Protocol, protocol_of
from .protocol.sections import DatasetFile, Reading, ResamplingKeys, validated
from .report.result import Result
from .scores import Declared
from .store.directory import claim, open_store, require_store
from .store.store import Run, Store
from .study.call import UsualDirectory, recorded
from .study.evidence import prediction_frames
from .study.given.scores import given_study
from .study.planning.one_table import Learners, OneTable, comparison, explanation
from .study.planning.plan import defaults_in, plan_study, screen_datasets
from .study.planning.subsamples import subsamples
from .study.results.export_splits import write_splits
from .study.results.sample_size import sample_size
from .study.results.sharing import with_min_subjects
from .study.results.tabulation import last_run, tables_of
from .study.running import status as standing
from .study.running.placing import Placed, place
from .study.running.preview import preview
from .study.running.run import own_files, run_study
from .study.study import Study

if TYPE_CHECKING:
    from .study.fitted_model import FittedModel

Place = str | PathLike[str]
Names = str | Sequence[str]

on_answer: ContextVar[Callable[[Result], None]] = ContextVar("on_answer", default=lambda result: None)
"""It is given a result before its files are written, since drawing takes a while."""


@recorded
def run(
    study: Protocol | Place,
    *,
    data: Place | None = None,
    out: Place | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
    wait: float | None = None,
    retry_failed: bool = False,
    refit: Names = (),
    quiet: bool = False,
) -> Result:
    """Run a study, or resume the one in `out`.

    Args:
        study: A `Protocol`, a protocol file, or the name of a built-in study, such as "starter".
        data: A folder that replaces the protocol's datasets.
        out: The study directory. Without it, no file is left behind.
        jobs: Worker processes; by default one per core.
        scheduler: The address or `Client` of a dask cluster, to run the jobs there.
        wait: Seconds to wait while the cluster has no worker; by default 600.
        retry_failed: Try the failed fits again.
        refit: Learners or datasets to fit again.
        quiet: Print no progress.

    Example:
        >>> study = benchtrial.Protocol(datasets={"folder": "examples/heart"}, learners={"lr": "logistic"})
        >>> benchtrial.run(study).tables["flow"]["dataset"].tolist()
        ['budapest', 'cleveland']
    """
    head_start("run", jobs, scheduler)
    with _as_keys():
        progress = Progress(quiet)
        placed = place("study", _out(out), partial(_planned, study, data, progress))
        return _result(placed, progress, jobs, retry_failed, refit, scheduler, wait)


@recorded
def compare(
    data: pd.DataFrame | Place,
    target: str,
    *,
    learners: Learners = None,
    baseline_column: str | None = None,
    added: Names = (),
    threshold: float | None = None,
    measure: str | None = None,
    higher_is_better: Names = (),
    lower_is_better: Names = (),
    takes: str | None = None,
    margin: float | None = None,
    dataset_test: str | None = None,
    folds: int | None = None,
    repeats: int | Literal["auto"] | None = None,
    holdout: float | None = None,
    seed: int = 1,
    min_subjects: int | None = None,
    out: Place | None = None,
    jobs: int | None = None,
    retry_failed: bool = False,
    refit: Names = (),
    quiet: bool = False,
    **table: Any,
) -> Result:
    """Compare learners on one table.

    Args:
        data: A file or a DataFrame.
        target: The column to predict.
        learners: Built-in names, import paths or estimators, in a list or by name in a dict. The first is the
            baseline. By default "logistic", or "linear" for a number, and "forest".
        baseline_column: An existing model's predicted risks or points, to be the baseline.
        added: Compare one learner without and with these columns.
        threshold: The risk at which one would act, for the table `decisions`.
        measure: The primary measure; by default AUC for two classes, accuracy for more, and R² for a number.
        higher_is_better, lower_is_better: The direction of a measure of your own, by its name.
        takes: What that measure is given: "classes", "probabilities", "scores" or "values".
        margin: The smallest difference that matters, in the primary measure's units.
        dataset_test: The test on random splits: "folds-and-rows", the default, or "corrected-t".
        folds, repeats: Of the cross-validation; by default 5 and 10. `repeats="auto"` goes by the number of rows.
        holdout: In place of `folds`, the share of rows in each test set; `repeats` is then 1 by default.
        seed: Decides the splits and the fits, with the table's name.
        min_subjects: A level that fewer subjects hold is not named in a shared file; by default 5.
        out, jobs, retry_failed, refit, quiet: As for `run`.
        **table: The keys that a protocol has for a file, such as `group`, `by`, `positive`, `task` and `ignore`;
            and `test_data`, `split_column`, `time`, `centre` and `weights`, which say how it is validated.

    Example:
        >>> heart = "examples/heart/cleveland.csv"
        >>> benchtrial.compare(heart, "disease", added="cholesterol", repeats=1).verdict
        'inconclusive'
    """
    head_start("compare", jobs)
    file = DatasetFile.given(file=data, target=target, **table)
    resampling = ResamplingKeys.given(folds=folds, repeats=repeats, holdout=holdout)
    directions = _of_own_measure(measure, higher_is_better, lower_is_better, takes)
    analysis = Analysis.given(
        measures=measure, margin=margin, threshold=threshold, dataset_test=dataset_test, **directions
    )
    added = [added] if isinstance(added, str) else added
    progress = Progress(quiet)

    def build(directory: Path | None) -> Study:
        read = OneTable(
            file, learners, seed, resampling, analysis, progress, directory, baseline_column, added
        )
        return with_min_subjects(comparison(read), min_subjects)

    return _result(place("study", _out(out), build), progress, jobs, retry_failed, refit)


def fit(
    data: pd.DataFrame | Place,
    target: str,
    learner: Any = None,
    *,
    seed: int = 1,
    quiet: bool = False,
    **table: Any,
) -> "FittedModel":
    """Fit one learner to all rows, tuned as a study would tune it.

    Args:
        data, target, seed, quiet: As for `compare`.
        learner: A built-in name, an import path, an estimator or a dict of a learner's keys. By default "logistic",
            or "linear" for a number.
        **table: The keys that say how a file is read, such as `positive`, `group` and `ignore`.

    Example:
        >>> benchtrial.fit("examples/heart/cleveland.csv", "disease")
        <logistic regression of disease = yes, fitted to 297 rows>
    """
    from .study.fitted_model import FittedModel, file_to_fit  # it loads scikit-learn

    file = file_to_fit(file=data, target=target, **table)
    learners = None if learner is None else {learner if isinstance(learner, str) else "model": learner}
    return FittedModel(
        OneTable(file, learners, seed, ResamplingKeys(folds=2), Analysis(), Progress(quiet), None)
    )


@recorded
def explain(
    data: pd.DataFrame | Place,
    target: str,
    *,
    learners: Learners = None,
    features: Names | None = None,
    positive: str | int | bool | None = None,
    seed: int = 1,
    min_subjects: int | None = None,
    out: Place | None = None,
    jobs: int | None = None,
    retry_failed: bool = False,
    refit: Names = (),
    quiet: bool = False,
    **table: Any,
) -> Result:
    """Find each learner's importances and partial dependence.

    Args:
        data, target, learners, seed, min_subjects, out, jobs, retry_failed, refit, quiet, **table: As for `compare`.
        features: Those whose partial dependence is wanted; by default all.
        positive: The class whose probability the curves show.

    Example:
        >>> result = benchtrial.explain("examples/heart/cleveland.csv", "disease", learners="logistic")
        >>> result.tables["importance"].nlargest(1, "importance")["feature"].item()
        'chest_pain'
    """
    head_start("explain", jobs)
    file = DatasetFile.given(file=data, target=target, **table)
    progress = Progress(quiet)

    def build(directory: Path | None) -> Study:
        read = OneTable(file, learners, seed, ResamplingKeys(repeats=1), Analysis(), progress, directory)
        return with_min_subjects(explanation(read, features, positive), min_subjects)

    return _result(place("explanation", _out(out), build), progress, jobs, retry_failed, refit)


@recorded
def subsample(
    data: pd.DataFrame | Place,
    target: str,
    *,
    rows: Sequence[int] | None = None,
    features: Sequence[int] | None = None,
    feature_rows: int | None = None,
    draws: int = 50,
    learners: Learners = None,
    measure: str | None = None,
    higher_is_better: Names = (),
    lower_is_better: Names = (),
    takes: str | None = None,
    folds: int = 5,
    repeats: int | Literal["auto"] = 2,
    seed: int = 1,
    min_subjects: int | None = None,
    out: Place | None = None,
    jobs: int | None = None,
    retry_failed: bool = False,
    refit: Names = (),
    quiet: bool = False,
    **table: Any,
) -> Result:
    """Score learners on random subsets of one table's rows and features.

    Args:
        data, target, learners, measure, folds, repeats, seed, min_subjects, **table: As for `compare`.
        higher_is_better, lower_is_better, takes: Likewise.
        out, jobs, retry_failed, refit, quiet: As for `run`.
        rows: Numbers of rows; by default six, from 20% to 90%. An empty list leaves that part out.
        features: Likewise, numbers of features; by default six, from 20% to 80%.
        feature_rows: The rows of the one fixed draw on which the features vary; by default up to 1,000.
        draws: Subsets of each size.

    Example:
        >>> heart = "examples/heart/cleveland.csv"
        >>> result = benchtrial.subsample(heart, "disease", rows=[100, 200], features=[], draws=1)
        >>> result.tables["subsamples"]["size"].unique().tolist()
        [100, 200]
    """
    head_start("subsample", jobs)
    file, resampling = (
        DatasetFile.given(file=data, target=target, **table),
        ResamplingKeys.given(folds=folds, repeats=repeats),
    )
    directions = _of_own_measure(measure, higher_is_better, lower_is_better, takes)
    progress, analysis = Progress(quiet), Analysis.given(measures=measure, **directions)

    def build(directory: Path | None) -> Study:
        read = OneTable(file, learners, seed, resampling, analysis, progress, directory)
        return with_min_subjects(subsamples(read, rows, features, feature_rows, draws), min_subjects)

    return _result(place("subsamples", _out(out), build), progress, jobs, retry_failed, refit)


@recorded
def analyze(
    scores: pd.DataFrame | Place | Sequence[pd.DataFrame | Place],
    *,
    baseline: str | None = None,
    claim: str | None = None,
    meta: pd.DataFrame | Place | None = None,
    measure: str | None = None,
    margin: float | None = None,
    higher_is_better: Names = (),
    lower_is_better: Names = (),
    on_failure: str | None = None,
    test: str | None = None,
    dataset_test: str | None = None,
    independent_datasets: bool = False,
    alpha: float | None = None,
    cuts: Mapping[str, Sequence[float]] | None = None,
    looks: int | Sequence[int] | None = None,
    holdout: float | None = None,
    folds: int | None = None,
    seed: int = 1,
    learners: Names = (),
    dataset_column: str | None = None,
    learner_column: Names = (),
    fold_column: str | None = None,
    repeat_column: str | None = None,
    columns_are: str | None = None,
    files_are: str | None = None,
    common_learners: str | None = None,
    blanks_are: str | None = None,
    ignore: Names = (),
    keep: Names = (),
    out: Place | None = None,
    **reading: Any,
) -> Result:
    """Analyse scores that were computed elsewhere: long or wide, per fold or per dataset.

    Args:
        scores: A file, a folder, a DataFrame, a study directory, or a list of those to merge.
        baseline: The learner with which each other is compared; of two, by default the first.
        claim: In place of `baseline`, a learner that is claimed to be better than every other.
        meta: A row of meta-features, and perhaps a family, per dataset.
        measure: The primary measure. A wide table names none, so it needs this.
        margin, higher_is_better, lower_is_better, on_failure, test, dataset_test, alpha, cuts: The keys of a
            protocol's `[analysis]`.
        independent_datasets: Count each dataset on its own, even those of one family.
        looks: Replay a sequential design with this many looks, or with these numbers of datasets.
        holdout, folds: How the rows were split: the share in each test set, or the folds in each repeat.
        seed: Decides the bootstrap, and the datasets' order for `looks`.
        learners: Only these, in this order.
        dataset_column, learner_column, fold_column, repeat_column: Which column is which, where that is unclear.
        columns_are: What the columns of scores are: "learners", "measures", "datasets", "repeats" or "folds".
        files_are: What the files are named for: "learners" or "datasets".
        common_learners: For a learner that two sources score differently: keep the "first", or keep them "apart".
        blanks_are: What empty cells, dashes and absent rows are: "failures" or "unreported".
        ignore, keep: Columns, or labels of rows, to leave out or to keep. Keeping a column that marks scores as
            imputed or failed, such as `imputed`, lets those scores count.
        out: As for `run`.
        **reading: `encoding`, `sheet`, `separator`, `decimal`, `header_row`, `no_header` and `missing`.

    Example:
        >>> benchtrial.analyze("examples/scores.csv", measure="accuracy", learners=["lr", "rf"]).verdict
        'better'
    """
    analysis = Analysis.given(
        baseline=baseline,
        claim=claim,
        measures=measure,
        margin=margin,
        higher_is_better=higher_is_better,
        lower_is_better=lower_is_better,
        on_failure=on_failure,
        test=test,
        dataset_test=dataset_test,
        independent_datasets=independent_datasets or None,
        alpha=alpha,
        cuts=cuts,
        looks=looks,
    )
    declared = Declared.given(
        dataset_column=dataset_column,
        learner_column=learner_column,
        fold_column=fold_column,
        repeat_column=repeat_column,
        columns_are=columns_are,
        files_are=files_are,
        common_learners=common_learners,
        blanks_are=blanks_are,
        learners=learners,
        compared_with=baseline or claim,
        measure=measure,
        higher_is_better=higher_is_better,
        lower_is_better=lower_is_better,
        ignore=ignore,
        keep=keep,
        folds=folds,
        holdout=holdout,
    )
    build = partial(given_study, scores, meta, validated(Reading, reading), declared, analysis, seed)
    return _result(place("scores", _out(out), build), Progress())


def power(
    difference: float | None = None,
    sd: float | None = None,
    *,
    pilot: Result | Place | None = None,
    datasets: int | None = None,
    power: float = 0.8,
    alpha: float = 0.05,
) -> Result:
    """Find how many datasets a two-sided paired t-test needs, or the smallest difference that it detects.

    Args:
        difference: The mean difference to detect.
        sd: The standard deviation of the differences over datasets.
        pilot: In place of `sd`, a study or its directory from which to take it.
        datasets: In place of `difference`, the number of datasets at hand.
        power: The chance of detecting the difference.
        alpha: The two-sided error rate.

    Example:
        >>> benchtrial.power(difference=0.02, sd=0.05).tables["power"]["datasets"].item()
        52
    """
    tables = None if pilot is None else (pilot if isinstance(pilot, Result) else load(pilot)).tables
    return Result(sample_size(difference, sd, tables, datasets, power, alpha), title="Sample size")


def load(directory: Place) -> Result:
    """Open a stored study. Nothing is written, and nothing that the study names is imported.

    Args:
        directory: The study directory.

    Example:
        >>> first = benchtrial.analyze("examples/scores.csv", measure="accuracy", claim="rf", out="claim")
        >>> benchtrial.load("claim").answer == first.answer
        True
    """
    require_store(path := Path(directory).expanduser())
    with open_store(path) as store:
        return Result(tables_of(store, last_run(store, path)), path)


# The commands that Python does not export.


def plan(
    study: Place,
    out: Path | UsualDirectory,
    data: Place | None = None,
    jobs: int | None = None,
    download: bool = False,
    sd: float | None = None,
) -> Result:
    with _as_keys():
        protocol, directory = protocol_of(study, data), out if isinstance(out, Path) else out.numbered(1)
        return Result(preview(protocol, directory, jobs, download, sd), title=protocol.title or "Plan")


@recorded
def register(study: Protocol | Place, out: Path | UsualDirectory, data: Place | None = None) -> Result:
    with _as_keys():
        placed = place("study", out, partial(_planned, study, data, Progress()))
        assert placed.directory
        return Result(standing.register(placed.study, placed.directory), title=placed.study.title)


def splits(directory: Path, to: Path, predictions: bool = False) -> Result:
    return Result(write_splits(directory, to.expanduser(), predictions), title="Splits")


def status(directory: Path) -> Result:
    tables, title = standing.status(directory)
    return Result(tables, title=title)


def report(directory: Path) -> Result:
    require_store(directory)
    with claim(directory, write=False) as store:
        return _saved(store, last_run(store, directory), directory, Progress())


def _of_own_measure(measure: str | None, higher: Names, lower: Names, takes: str | None) -> dict[str, object]:
    return {
        "higher_is_better": higher or None,
        "lower_is_better": lower or None,
        "takes": takes and {str(measure): takes},
    }


def _out(out: Place | UsualDirectory | None) -> Path | UsualDirectory | None:
    return out if out is None or isinstance(out, UsualDirectory) else Path(out).expanduser()


def _as_keys() -> AbstractContextManager[None]:
    return spelled(replace(spelling(), protocol=True))


def _planned(study: Protocol | Place, data: Place | None, progress: Progress, out: Path | None) -> Study:
    protocol = protocol_of(study, data)
    return plan_study(protocol, screen_datasets(protocol, progress), defaults_in(out, "study"))


def _result(
    placed: Placed,
    progress: Progress,
    jobs: int | None = None,
    retry_failed: bool = False,
    refit: Names = (),
    scheduler: object = None,
    wait: float | None = None,
) -> Result:
    study, directory, names = placed.study, placed.directory, [refit] if isinstance(refit, str) else refit
    with run_study(study, directory, progress, jobs, scheduler, retry_failed, names, wait) as stored:
        return _saved(*stored, directory, progress, study)


def _saved(
    store: Store, last: Run, directory: Path | None, progress: Progress, live: Study | None = None
) -> Result:
    if directory:
        expect_figures()
    result, study = Result(tables_of(store, last, live), directory), live or Study.of(last)
    if directory:
        on_answer.get()(result)
        predictions = prediction_frames(store, study, *study.datasets) if len(study.datasets) == 1 else ()
        for told in result._write_files(own_files(store, study, directory), predictions, share):
            progress.warn(told)
    return result
