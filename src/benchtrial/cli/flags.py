"""Every flag: its type, its placeholder and its help. One that is not given is left to the function's default."""

from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import BenchtrialError
from ..notices import option

Flag = tuple[Any, str, str]
Texts = list[str]

ARGUMENTS: dict[str, Flag] = {
    "study": (str, "STUDY", "A protocol file, or starter, forest-vs-logistic or forest-vs-bagging."),
    "file": (str, "FILE", "A CSV, TSV, ARFF, Excel, Parquet, Stata, SPSS, SAS or .rds file."),
    "scores": (
        Texts,
        "SCORES...",
        "Study directories, or tables of scores: long or wide, per fold or per dataset.",
    ),
    "directory": (Path, "DIR", "A study directory."),
}
FLAGS: dict[str, Flag] = {
    # Running
    "data": (Path, "FOLDER", "Take the datasets from this folder instead."),
    "out": (Path, "DIR", "The study directory; by default NAME-results."),
    "jobs": (int, "N", "Worker processes; by default one per core."),
    "scheduler": (str, "ADDRESS", "Run the jobs on this dask cluster."),
    "wait": (float, "SECONDS", "How long to wait while the cluster has no worker; by default 600."),
    "retry_failed": (bool, "", "Try the failed fits again."),
    "refit": (Texts, "NAME", "Fit a learner or a dataset again."),
    "min_subjects": (
        int,
        "N",
        "A level that fewer subjects hold is not named in a shared file; by default 5.",
    ),
    "download": (bool, "", "Fetch every remote dataset into the cache."),
    "to": (Path, "FOLDER", "Where to write a file for each dataset."),
    "predictions": (bool, "", "Write the stored predictions too."),
    "seed": (int, "N", "Decides the random choices, with the dataset's name; by default 1."),
    "json": (bool, "", "Print the tables as one JSON object, and nothing else."),
    # A file
    "encoding": (str, "NAME", "The text encoding; by default UTF-8."),
    "sheet": (str, "NAME", "The sheet of a workbook."),
    "separator": (str, "CHARACTER", "What separates the columns, where that is unclear."),
    "decimal": (str, "MARK", "The decimal mark, where that is unclear."),
    "header_row": (int, "N", "The row of column names, where that is unclear."),
    "no_header": (bool, "", "The file has no column names; call them V1, V2 and so on."),
    "missing": (Texts, "TEXT", "Another spelling of a missing value."),
    "ignore": (Texts, "COLUMN", "Leave a column out."),
    # One table
    "target": (str, "COLUMN", "The column to predict."),
    "group": (str, "COLUMN", "Keep the rows of one patient, or other subject, in one fold."),
    "positive": (
        str,
        "LABEL",
        "The positive class; by default the larger number, a word such as yes, or else the rarer.",
    ),
    "task": (str, "TASK", "classification or regression; by default the target decides."),
    "categorical": (Texts, "COLUMN", "Read a column as categories."),
    "keep": (Texts, "COLUMN", "Keep a feature that looks like an id, a date or free text."),
    "keep_na": (Texts, "COLUMN", "Read NA as a level, not as a missing value."),
    "merge_punctuation": (Texts, "COLUMN", "Merge levels that differ only in punctuation."),
    "keep_case": (Texts, "COLUMN", "Keep levels apart that differ only in letter case."),
    "merge_case": (Texts, "COLUMN", "Merge levels that differ only in letter case."),
    "learners": (
        str,
        "A,B",
        "logistic, linear, ridge, lasso, forest, bagging, boosting or import paths. The first is the baseline.",
    ),
    "baseline_column": (str, "COLUMN", "An existing model's predicted risks or points, to be the baseline."),
    "added": (Texts, "COLUMN", "Compare one learner with and without this column."),
    "threshold": (float, "RISK", "Give sensitivity, specificity and the predictive values at this risk."),
    "by": (Texts, "COLUMN", "Give the scores within this column's subgroups."),
    "folds": (int, "K", "Folds of the cross-validation; by default 5."),
    "repeats": (
        str,
        "N|auto",
        "Repeats; by default 10, 1 with --holdout, and 2 for subsamples. auto gives a large table fewer.",
    ),
    "holdout": (float, "SHARE", "The share of the rows in each test set, in place of folds."),
    "test_data": (str, "FILE", "Fit once, and test on this second table."),
    "split_column": (str, "COLUMN[=VALUE]", "Fit once, and test on the rows that this column marks."),
    "time": (str, "COLUMN", "Test successive periods, each by a fit on earlier rows."),
    "origins": (int, "N", "The periods to test, with --time; by default 5."),
    "gap": (float, "TIME", "Time to leave between training and test rows, with --time; for dates, in days."),
    "centre": (str, "COLUMN", "Leave out each centre once."),
    "weights": (str, "COLUMN", "Weight the rows in the scores, and not in the fits."),
    "points": (Texts, "COLUMN", "This given column is a marker or a score, and no risk."),
    "split_copies": (bool, "", "Let duplicated rows fall into different folds."),
    "feature": (Texts, "COLUMN", "Draw this feature's curve; by default all."),
    "rows": (str, "N,N", "Numbers of rows; by default six, from 20% to 90%."),
    "features": (str, "P,P", "Numbers of features; by default six, from 20% to 80%."),
    "feature_rows": (int, "N", "The rows on which the features vary; by default up to 1,000."),
    "draws": (int, "N", "Draws at each size; by default 50."),
    # A table of scores
    "dataset_column": (str, "COLUMN", "The column that names the datasets."),
    "learner_column": (Texts, "COLUMN", "The column that names the learners; several are joined."),
    "fold_column": (str, "COLUMN", "The column that names the folds."),
    "repeat_column": (str, "COLUMN", "The column that names the repeats."),
    "columns_are": (str, "WHAT", "The columns of scores are learners, measures, datasets, repeats or folds."),
    "files_are": (str, "WHAT", "The files' names are those of learners or of datasets."),
    "blanks_are": (str, "WHAT", "Empty cells, dashes and absent rows are failures, or only unreported."),
    # The analysis
    "measure": (str, "NAME", "The primary measure."),
    "margin": (float, "M", "The smallest difference that matters, in the primary measure's units."),
    "baseline": (str, "NAME", "Compare every learner with this one."),
    "claim": (str, "NAME", "Test that this learner is better than every other."),
    "common_learners": (str, "first|apart", "What to do with a learner that two sources score differently."),
    "meta": (Path, "FILE", "Meta-features, and perhaps a family, per dataset."),
    "higher_is_better": (Texts, "NAME", "The direction of a measure that is not built in."),
    "lower_is_better": (Texts, "NAME", "Likewise."),
    "takes": (str, "WHAT", "What a measure of your own is given: classes, probabilities, scores or values."),
    "on_failure": (str, "POLICY", "drop, which is the default, worst-possible or worst-learner."),
    "test": (str, "NAME", "guarded-t, which is the default, t-and-bootstrap, t, wilcoxon or sign."),
    "dataset_test": (str, "NAME", "The test within a dataset: folds-and-rows, the default, or corrected-t."),
    "independent_datasets": (bool, "", "Count each dataset on its own, even those of one family."),
    "alpha": (float, "A", "The two-sided error rate; by default 0.05."),
    "cuts": (Texts, "NAME=A,B", "Cuts of a meta-feature for subgroups."),
    "looks": (str, "K | N,N", "Replay a sequential design: how many looks, or the datasets at each."),
    # Sample size
    "difference": (float, "D", "The mean difference to detect."),
    "datasets": (int, "M", "In place of --difference: find what this many datasets detect."),
    "sd": (float, "S", "The standard deviation of the differences over datasets."),
    "pilot": (Path, "DIR", "In place of --sd: take it from this study."),
    "power": (float, "P", "The chance of detecting the difference; by default 0.8."),
}
# Where a flag means something else to one command.
_HELP = {
    ("analyze", "learners"): "Only these learners. Of two, the first is the baseline.",
    ("analyze", "folds"): "The folds in each repeat, where one column counts through all the repeats.",
    ("analyze", "ignore"): "Leave out a column, or the rows with this label.",
    (
        "analyze",
        "keep",
    ): "Keep a row or a column that looks like no score, or the scores that a column marks.",
}
_REQUIRED = ("target", "to", *ARGUMENTS)


def parameter(name: str, command: str) -> Parameter:
    """As typer reads it from a signature."""
    kind, placeholder, text = ARGUMENTS.get(name) or FLAGS[name]
    text = _HELP.get((command, name), text)
    text += " Repeatable." if kind == Texts and name in FLAGS else ""
    shown = Option(
        f"--{name.replace('_', '-')}",
        metavar=placeholder or None,
        help=text,
        show_default=False,
        parser=_count_or_word if name == "repeats" else None,
    )
    annotation = Annotated[kind, Argument(metavar=placeholder, help=text) if name in ARGUMENTS else shown]  # type: ignore[valid-type]
    default = Parameter.empty if name in _REQUIRED else False if kind is bool else None
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _count_or_word(text: str) -> int | str:
    try:
        return int(text)
    except ValueError:
        return text


def numbers(listed: str, name: str, kind: type = int) -> list[Any]:
    try:
        return [kind(part) for part in listed.split(",") if part.strip()]
    except ValueError:
        raise BenchtrialError(
            f"{option(name)} takes numbers separated by commas, such as 100,200, not {listed!r}."
        ) from None
