"""Who was studied: each column by cohort and outcome, and what became of each file's rows.

They are counted while the rows are at hand, and stored with the study.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import pandas as pd
from pydantic import BaseModel

from ..datasets.dataset import Dataset
from ..datasets.roles.design_plan import NEITHER
from ..stats.on_rows.censoring import at_risk, uncensored
from ..tables import table
from ..tasks.sample import Sample

ALL = "all"
_MOST_FEATURES, _MOST_LEVELS, _MOST_OUTCOMES = 200, 20, 6
_FEWEST_FOR_QUARTILES = 5  # with fewer, the least and the greatest value enter them

_Column = tuple[str, str, Sequence[str] | None, np.ndarray]
"""It has a name, a role, any levels, and the values."""


class Described(BaseModel):
    """It describes a number, or one level, in the rows of one cohort and outcome."""

    cohort: str
    outcome: str | None  # None stands for every outcome
    column: str
    role: str
    level: str | int | None = None  # a number that is only 0 or 1 has the level 1
    rows: int
    count: int  # of the rows with the level, or with a number
    share: float | None = None  # of the rows that have a value
    median: float | None = None
    lower_quartile: float | None = None
    upper_quartile: float | None = None
    missing: int
    subjects: int  # behind the count
    other_subjects: int  # behind the values that it does not count
    all_subjects: int


class Cohort(BaseModel):
    cohort: str
    rows: int | None  # in its file, if it has one to itself
    no_target: int | None
    no_prediction: int | None
    set_aside: int  # training rows that are copies of test rows, or of their groups
    analysed: int
    events: int | None
    total_follow_up: float | None = None
    median_follow_up: float | None = None


class Participants(BaseModel):
    described: list[Described] = []
    flow: list[Cohort] = []


def describe_participants(dataset: Dataset) -> Participants:
    sample = dataset.rows()
    subjects = sample.groups if dataset.subject_of is None else dataset.subject_of
    cohorts: dict[str, np.ndarray] = {ALL: np.ones(len(sample.target), bool)}
    if dataset.second_table:
        cohorts = {"training": np.asarray(sample.parts) == 0, "test": np.asarray(sample.parts) == 1}
    codes, classes = sample.target_columns[0]
    cells: dict[tuple[str, str | None], np.ndarray] = {}
    for cohort, own in cohorts.items():
        cells[cohort, None] = np.flatnonzero(own)
        for code, name in enumerate(classes if classes and len(classes) <= _MOST_OUTCOMES else ()):
            cells[cohort, name] = np.flatnonzero(own & (codes == code))
    described = [one for column in _columns(dataset, sample) for one in _describe(column, cells, subjects)]
    return Participants(described=described, flow=list(_flow(dataset, sample, cohorts)))


def _columns(dataset: Dataset, sample: Sample) -> Iterator[_Column]:
    roles = ["target", *sample.task.further_columns]
    for role, (values, levels) in zip(roles, sample.target_columns, strict=True):
        yield dataset.target if role == "target" else role.replace("_", "-"), role, levels, values
    ids = {*dataset.row_ids, *dataset.subject_ids}
    for name, levels, values in islice(sample.features.columns(), _MOST_FEATURES):
        if name not in ids:
            yield name, "feature", levels, values
    for one in dataset.by:
        if one.column not in sample.features.names:
            yield one.column, "subgroup", one.levels, one.level_of_rows()


def _describe(
    column: _Column, cells: dict[tuple[str, str | None], np.ndarray], subjects: np.ndarray | None
) -> Iterator[Described]:
    name, role, levels, values = column
    values = np.array(values, float)
    counted: dict[int, str | int] = {}
    if levels:
        counts = np.bincount(values[values >= 0].astype(int))
        commonest = np.sort(np.argsort(-counts, kind="stable")[:_MOST_LEVELS])
        counted = {int(code): levels[code] for code in commonest if counts[code]}
    elif np.all((values == 0) | (values == 1) | np.isnan(values)):
        counted = {1: 1}
    for (cohort, outcome), rows in cells.items():
        own, whose = values[rows], None if subjects is None else subjects[rows]
        known = own >= 0 if counted else ~np.isnan(own)
        if not len(rows) or (role == "target" and outcome is not None):
            continue
        for code, level in counted.items() or [(0, None)]:
            held = known if level is None else own == code
            one = Described(
                cohort=cohort,
                outcome=outcome,
                column=name,
                role=role,
                level=level,
                rows=len(rows),
                count=held.sum(),
                missing=len(rows) - known.sum(),
                subjects=_subjects(whose, held),
                other_subjects=_subjects(whose, known & ~held),
                all_subjects=_subjects(whose, np.ones(len(rows), bool)),
            )
            if known.any() and level is None:
                quartiles = np.quantile(own[known], [0.25, 0.5, 0.75]).tolist()
                one.lower_quartile, one.median, one.upper_quartile = quartiles
            elif known.any():
                one.share = one.count / int(known.sum())
            yield one


def _subjects(whose: np.ndarray | None, marked: np.ndarray) -> int:
    return int(np.count_nonzero(marked if whose is None else np.bincount(whose[marked])))


def _flow(dataset: Dataset, sample: Sample, cohorts: dict[str, np.ndarray]) -> Iterator[Cohort]:
    (codes, _), *follow_up = sample.target_columns
    has_events = bool(follow_up) or sample.task.positive is not None
    second, files = dataset.second_table, {ALL: (0, dataset.rows_in_file)}
    set_aside = int(np.sum(sample.parts == NEITHER)) if second else 0
    if second and (first := second.first_file_rows):
        files = {"training": (0, first), "test": (first, dataset.rows_in_file)}
    elif second:
        cohorts = {ALL: cohorts["training"] | cohorts["test"]} | cohorts
    for name, own in cohorts.items():
        start, end = files.get(name, (0, 0))
        no_target, no_prediction = (
            sum(max(min(last, end) - max(first, start), 0) for first, last in runs) if end else None
            for runs in (dataset.gaps, dataset.unpredicted)
        )
        yield Cohort(
            cohort=name,
            rows=end - start or None,
            no_target=no_target,
            no_prediction=no_prediction,
            set_aside=set_aside * (name != "test"),
            analysed=own.sum(),
            events=np.sum(codes[own] == 1) if has_events else None,
            total_follow_up=follow_up[0].values[own].sum() if follow_up else None,
            median_follow_up=_median_follow_up(sample.target[own]) if follow_up else None,
        )


def _median_follow_up(truth: np.ndarray) -> float | None:
    """It is by the reverse Kaplan-Meier method. Where few rows last that long, it would be one's own extreme."""
    curve = uncensored(truth)
    reached = curve.times[curve.values <= 0.5 + 1e-12]
    return float(reached[0]) if len(reached) and at_risk(truth, reached[0]) >= _FEWEST_FOR_QUARTILES else None


def participants_table(participants: Participants) -> pd.DataFrame:
    found = table(" ".join(Described.model_fields), map(dict, participants.described))
    return found.assign(level=pd.Series([one.level for one in participants.described], found.index, object))


def row_flow_table(participants: Participants) -> pd.DataFrame:
    return table(" ".join(Cohort.model_fields), map(dict, participants.flow))


def without_few_subjects(every: pd.DataFrame, shown: pd.DataFrame, fewest: int) -> pd.DataFrame:
    """It drops an outcome that few have, and blanks each figure that rests on few or leaves few over."""

    def few(column: str) -> pd.Series:
        return shown[column].between(1, fewest - 1)

    # Split by outcome, a column would give away by subtraction the outcomes of the few who hold its unnamed levels.
    overall = every[every["outcome"].isna() & (every["role"] != "target")]
    hidden = overall[~overall.index.isin(shown.index) | overall["level"].isna()]
    behind = hidden.groupby(["cohort", "column"])["subjects"].sum()
    thin = pd.MultiIndex.from_frame(shown[["cohort", "column"]]).isin(
        behind.index[behind.between(1, fewest - 1)]
    )
    shown = shown[(shown["all_subjects"] >= fewest) & (shown["outcome"].isna() | ~thin)]
    # How many had each outcome is the study's size, which the report gives anyway.
    counts = (few("subjects") | few("other_subjects")) & (shown["role"] != "target")
    quartiles = shown["subjects"] < (max(fewest, _FEWEST_FOR_QUARTILES) if fewest > 1 else 1)
    return shown.assign(
        **{name: shown[name].mask(counts) for name in ("count", "share")},
        **{name: shown[name].mask(quartiles) for name in ("median", "lower_quartile", "upper_quartile")},
    ).drop(columns=["subjects", "other_subjects", "all_subjects"])
