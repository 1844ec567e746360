"""Find columns that name a row or a subject, and say nothing about it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from ..readers.threads import each_in_table
from ..stats.over_datasets.ranks import spearman
from ..tasks.sample import Features, Sample
from .ties import FEWEST_SUBJECTS, Ties, without_gaps

_NUMBERING_WORDS = {
    "id",
    "no",
    "nr",
    "num",
    "number",
    "code",
    "key",
    "name",
    "index",
    "idx",
    "identifier",
    "uuid",
}
_SUBJECT_WORDS = {
    *("id", "pid", "sid", "uid", "uuid", "mrn", "eid", "identifier", "name", "row", "rowid", "unnamed"),
    *("record", "patient", "patientid", "patid", "ptid", "pat", "pt", "subject", "subjectid", "subj"),
    *("subjid", "usubjid", "participant", "person", "individual", "respondent", "customer", "client"),
    *("user", "userid", "student", "animal", "mouse", "donor", "speaker"),
}
_OCCASION_WORDS = {"time", "day", "days", "week", "month", "year", "age", "visit", "wave", "period"}
_FEWEST_ROWS, _MOST_ROWS_PER_SUBJECT = 12, 30
_FEWEST_NAMED_SUBJECTS, _FEWEST_UNNAMED_SUBJECTS = 5, 20
_FEW_HOLDERS = 5


@dataclass
class IdColumns:
    sure: dict[str, str]  # by feature, the kind of id that it is, as a phrase
    subjects: list[str]  # features, or levels of the index, that tie rows together
    clusters: list[str]  # features that may do so, and may be meant as features
    near: dict[str, str] = field(default_factory=dict)  # like `sure`, of those such as a surname
    subject_of: np.ndarray | None = None  # by row


def words_of(name: str) -> list[str]:
    return re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _names_a_subject(name: str) -> bool:
    """`patient_id` does; `patient_age` and `ward_id` do not."""
    words = set(words_of(name))
    return bool(words & _SUBJECT_WORDS) and words <= _SUBJECT_WORDS | _NUMBERING_WORDS


def find_identifiers(sample: Sample, index: Mapping[str, pd.Index], by_content: bool) -> IdColumns:
    """With `by_content`, a repeated id is also known by its rows, whatever its name."""
    names, ungrouped = sample.features.names, sample.groups is None
    judge = partial(_judge, sample, by_content and ungrouped)
    judged = zip(names, each_in_table(len(sample.target), range(len(names)), judge), strict=True)
    found, repeated, clusters = dict[str, str](), dict[str, int](), dict[str, int]()
    for name, (kind, subjects_named) in judged:
        if kind:
            found[name] = kind
        if subjects_named and ungrouped:
            (repeated if kind else clusters)[name] = subjects_named
    # With repeated subjects, their other fixed traits look like ids too. A telling name, or the most values,
    # is the id.
    subjects = list(filter(_names_a_subject, repeated))
    if ungrouped and not subjects:
        in_index = _subjects_in_index(sample, index)
        # Of equals the last is taken, and a column is easier to name than an index.
        subjects = list(filter(_names_a_subject, in_index)) or _with_most_values(in_index | repeated)
    ids_found = {name: what for name, what in found.items() if name not in repeated or name in subjects}
    return IdColumns(ids_found, subjects, [] if subjects else _with_most_values(clusters))


def near_identifiers(features: Features, subjects: np.ndarray | None) -> Iterator[tuple[str, str]]:
    """Finds text columns, such as a surname or a postcode, in which most subjects share their level with few others.

    `subjects` numbers each row's; without it, the rows are the subjects.
    """
    for name, levels, values in features.columns():
        if len(levels or ()) < _FEWEST_NAMED_SUBJECTS or (known := ~np.isnan(values)).sum() < _FEWEST_ROWS:
            continue
        held, count = values[known].astype(np.int64), int(known.sum())
        if subjects is not None:
            width, count = subjects.max() + 1, len(pd.unique(subjects[known]))
            held = pd.unique(held * width + subjects[known]) // width
        holders = np.bincount(held)
        distinct, rare = np.count_nonzero(holders), holders[holders < _FEW_HOLDERS].sum()
        # Among a dozen subjects any level is rare, so a short list must name them one by one.
        many = distinct >= _FEWEST_UNNAMED_SUBJECTS or (distinct >= 0.9 * count and count >= _FEW_HOLDERS)
        if many and 3 * rare >= 2 * holders.sum():
            noun = "rows" if subjects is None else "subjects"
            yield name, f"nearly an id, with {distinct:,} values for {count:,} {noun}"


def _judge(sample: Sample, by_content: bool, feature: int) -> tuple[str | None, int]:
    """Gives the kind of id that it is, if any; and how many subjects or clusters it ties the rows into, if any."""
    name, numeric = sample.features.names[feature], sample.features.levels[feature] is None
    ids, named = sample.features.values[:, feature], _names_a_subject(name)
    if not (named or _are_whole(ids[:100])):
        return None, 0
    column = without_gaps(ids)
    whole = not numeric or _are_whole(column)
    if len(column) < _FEWEST_ROWS or not (whole or named):
        return None, 0
    ties = Ties(sample, ids, feature)
    values, sizes = ties.tally
    if (distinct := len(sizes)) == len(column):
        steps = np.diff(column)
        if whole and numeric and ((steps > 0).all() or (steps < 0).all() or np.ptp(column) + 1 == distinct):
            return "a row number", 0
        return "a unique id" if whole and (named or not numeric or "id" in words_of(name)) else None, 0
    if named and whole and distinct >= 0.99 * len(column):  # a namesake or two cannot flatter a learner
        return "a unique id", 0
    examined = by_content and _could_be_ids(sizes, len(ids))
    if examined and "id" not in words_of(name):
        examined = not (_OCCASION_WORDS.issuperset(words_of(name) or [""]))
        examined &= not (numeric and _thins_out(values, sizes))
    if (named and distinct >= _FEWEST_NAMED_SUBJECTS) or (examined and _are_subjects(ties, name, sizes)):
        return f"an id, with {distinct:,} values in {len(column):,} rows", distinct
    if (
        examined
        and distinct >= FEWEST_SUBJECTS
        and (ties.are_clusters(distinct) or ties.are_repeated_measures)
    ):
        return None, distinct
    return None, 0


def _are_whole(values: np.ndarray) -> bool:
    return not (np.floor(values) < values).any()


def _with_most_values(distinct: dict[str, int]) -> list[str]:
    return sorted(distinct, key=distinct.__getitem__)[-1:]


def _could_be_ids(sizes: np.ndarray, rows: int) -> bool:
    """Nearly every row has a subject, and no subject has much of the table. A ship's cabins fail both."""
    return bool(sizes.sum() >= 0.9 * rows and sizes.max() <= rows / 5 and rows >= 1.5 * len(sizes))


def _thins_out(values: np.ndarray, sizes: np.ndarray) -> bool:
    """A count's large values are far apart and seldom repeated, as an id's are not."""
    if not spearman(values, sizes)[0] < -0.25:
        return False
    widening, p_value = spearman(values[1:], np.diff(values))
    return bool(np.median(values) - values[0] < 0.4 * np.ptp(values) or (widening > 0 and p_value < 0.001))


def _are_subjects(ties: Ties, name: str, sizes: np.ndarray) -> bool:
    if len(sizes) < _FEWEST_UNNAMED_SUBJECTS:  # as likely months or sites, so they only get a caution
        return False
    if sizes.mean() <= _MOST_ROWS_PER_SUBJECT:
        of_features, of_target = ties.resemblance()
        hinted = "id" in words_of(name)
        if of_features >= (0.3 if hinted else 0.6) or of_target >= (0.6 if hinted else 0.95):
            return True
    return ties.are_repeated_measures


def _subjects_in_index(sample: Sample, index: Mapping[str, pd.Index]) -> dict[str, int]:
    """A level with repeats is an id if it has a name or its rows are alike. That of a plain concat is neither."""
    repeated = {}
    for name, level in index.items():
        codes, values = pd.factorize(level, sort=level.dtype != object)
        sizes = np.bincount(codes[codes >= 0])
        if len(values) < _FEWEST_NAMED_SUBJECTS or sizes.max() == 1:
            continue
        ties = Ties(sample, np.where(codes < 0, np.nan, codes))
        enough = sizes.sum() - len(sizes) >= _FEWEST_ROWS
        if level.name is not None or (enough and _are_subjects(ties, "", sizes)):
            repeated[name] = len(values)
    return repeated
