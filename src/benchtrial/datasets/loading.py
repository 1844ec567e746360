"""From a file and what is said about it, to a Dataset."""

from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..checks.concerns import find_concerns, reversed_baselines
from ..checks.copies import count_copies, with_copies_tied
from ..checks.identifiers import Identifiers, find_identifiers, near_identifiers, words_of
from ..checks.ties import FEWEST_SUBJECTS
from ..errors import BenchtrialError
from ..notices import Notice, notice, option
from ..protocol.sections import DatasetFile
from ..readers import ReadOptions, Table, find_column, read_table
from ..readers.cells.levels import punctuated_levels
from ..readers.formats.frames import own_values
from ..readers.sources import Source
from ..readers.threads import each_in_table
from ..tasks import Family
from ..tasks.sample import Features, Sample
from .choices import choices_of
from .dataset import RULES, Column, Dataset, checksum, meta_features
from .former import former_checksums
from .roles.columns import Roles, Rows, lacking_predictions, role_choices, with_roles
from .roles.marked_rows import encode_like
from .roles.subgroup_columns import (
    read_for_subgroups_alone,
    refuse_subgroups_of_test_rows_alone,
    take_subgroup_columns,
)
from .roles.test_design import Plan
from .roles.times import date_columns
from .second_file import join_second_file
from .subgroups import Subgroups
from .target import Target, Unsuitable, read_target

_TARGET_NAMES = ("target", "class", "label")


class NoFeature(Unsuitable):
    """Only given predictions can be scored on such a table."""


@dataclass(frozen=True)
class Needs:
    """What the study asks of each dataset."""

    given_columns: Sequence[str] = ()  # of other models' predictions
    leave_out_ids: bool = False
    examine: bool = False  # the slower checks, for a study of one table
    fitted: bool = True  # whether any learner needs features
    features: Sequence[Sequence[str]] = ((),)  # by fitted learner, those that it names; none stands for all
    split_copies: bool = False
    tuned: bool = False  # whether any learner has a search
    splits_given: bool = False  # then we cannot keep any rows together

    def seen_among(self, names: Sequence[str]) -> list[list[int]]:
        """By learner, its features' positions. A name that is not there is refused later."""
        wanted = [{name.casefold() for name in own} for own in self.features]
        found = [[j for j, name in enumerate(names) if name.casefold() in own] for own in wanted]
        return [own or list(range(len(names))) for own in found]


def load_dataset(
    name: str, source: Source, entry: DatasetFile, needs: Needs, downloaded: bool = False
) -> Dataset:
    options = ReadOptions.of(entry, downloaded)
    options = options.model_copy(update={"categorical": [*entry.categorical, *filter(None, [entry.centre])]})
    named = Roles.named_in(entry, needs.given_columns)
    kept_anyway = [column for column in entry.keep if column not in entry.ignore]
    by_alone = read_for_subgroups_alone(entry, named.columns)
    table = read_table(
        source, options, keep=named.columns + kept_anyway + by_alone, keep_last=entry.target is None
    )
    roles = named.found_in(table)
    joined = None
    if entry.test_data is not None:
        refuse_subgroups_of_test_rows_alone(table, entry)
        joined = join_second_file(table, entry.test_data, options, roles.columns)
        joined.refuse_faults(
            [*roles.columns, *(find_column(table.names, one, table.origin) for one in entry.by)]
        )
        table = joined.table
    _refuse_doubtful_na(table, roles.columns)
    table, by = take_subgroup_columns(table, entry, by_alone, roles.target)

    untargeted = pd.isna(table.columns[roles.target])
    rows = Rows(table, np.flatnonzero(~untargeted))
    if joined:
        rows = replace(rows, second_from=joined.first_rows, second_origin=joined.origin)
    plan, unpredicted = Plan(rows, roles, entry), np.zeros_like(untargeted)
    if (blank := lacking_predictions(rows, roles, plan.scored)).any():
        unpredicted[rows.positions[blank]] = True
        rows = replace(rows, positions=rows.positions[~blank])
        plan = Plan(rows, roles, entry)
    target = _target(rows, roles.target, entry, plan.trains)
    wanted = {find_column(table.names, column, table.origin) for column in entry.keep}
    columns = {column: rows[column] for column in table.columns if column not in roles.columns}
    if plan.times and roles.time in wanted:
        columns[roles.time] = plan.times.values
    if needs.fitted and not columns:
        as_feature = f" ({option('keep', roles.time)} makes the time a feature too)" if roles.time else ""
        raise NoFeature(f"no column is left to predict from{as_feature}")
    sample = Sample(_features(columns, len(rows.positions)), target.values, target.task)
    sample, notices = with_roles(sample, rows, roles, plan.scored)

    found = _identifiers(sample, rows, plan, {*roles.columns, *wanted}, needs.examine or needs.leave_out_ids)
    ids = {column: what for column, what in found.features.items() if column not in wanted}
    subjects = [column for column in found.subjects if column not in wanted]
    subject_of = _subject_of(rows, subjects[-1]) if subjects else sample.groups
    meant = wanted | {find_column(table.names, column, table.origin) for column in entry.categorical}
    near = {
        column: what
        for column, what in near_identifiers(sample.features, subject_of)
        if column not in meant and column not in ids
    }
    left_out, declared = dict(table.left_out), sample
    if needs.leave_out_ids and (ids or near):
        named_features = {column.casefold() for own in needs.features for column in own}
        left_out |= {
            column: what for column, what in (ids | near).items() if column.casefold() not in named_features
        }
        kept = [j for j, column in enumerate(sample.features.names) if column not in left_out]
        if needs.fitted and not kept:
            raise NoFeature("no feature is left, once ids are left out")
        sample = replace(sample, features=sample.features.select(kept))
    if joined and needs.fitted:
        joined.refuse_faults(list(sample.features.names))
    meta, features = meta_features(sample), sample.features
    seen = needs.seen_among(features.names)
    in_use = {features.names[j] for own in seen for j in own}
    if (concerns := list(_reversed(sample, plan.scored))) and entry.positive is None:
        raise BenchtrialError(f"{table.origin}: {concerns[0].text}")
    if subjects and needs.leave_out_ids and needs.fitted and not (entry.designs or needs.splits_given):
        # The verdict waits for the user, but meanwhile no score is flattered.
        sample = replace(sample, groups=subject_of)
    split_copies = needs.split_copies or entry.split_copies
    sample, copies, untied = _with_copies(sample, plan, split_copies or needs.splits_given, needs)
    concerns += untied + punctuated_levels(features.names, features.levels)
    design = plan.design(sample, _id_values(declared.features, ids), needs.fitted, split_copies)
    with ThreadPoolExecutor(1) as beside:  # hashing a long table takes as long as examining it
        summed = beside.submit(checksum, design.sample)
        by_row = replace(design.sample, features=features.with_values(np.ascontiguousarray(features.values)))
        if needs.examine and roles.centre is None:
            concerns += [notice("clusters", column=c) for c in found.clusters if c not in wanted]
        if needs.examine and needs.fitted:
            concerns += find_concerns(_among(sample, plan.trains), roles.target, seen)
            if not entry.designs and (dated := date_columns(table, features)):
                concerns.append(notice("dated_rows", column=dated[0], columns=dated))
        if not (entry.target or table.declares_target):
            concerns += _likelier_targets(name, roles.target, features.names)
        if roles.group:
            concerns += _ids_equal_as_numbers(roles.group, table.columns[roles.group])
        described = [
            Column(
                name=column,
                levels=len(levels) if levels else None,
                missing=int(np.count_nonzero(np.isnan(values))),
            )
            for column, levels, values in zip(features.names, features.levels, features.values.T, strict=True)
        ]
    dataset = Dataset(
        name=name,
        checksum=summed.result(),
        target=roles.target,
        task=target.task,
        class_counts=np.bincount(target.values).tolist() if sample.n_classes else [],
        meta=meta,
        columns=described,
        left_out=left_out,
        group=roles.group,
        n_groups=None if sample.groups is None else sample.groups.max() + 1,
        row_ids=[column for column in ids | near if column not in subjects and column in in_use],
        subject_ids=subjects,
        copies=copies,
        gaps=_runs(untargeted),
        unpredicted=_runs(unpredicted),
        by=[Subgroups.of(column, values[rows.positions]) for column, values in by.items()],
        family=entry.family,
        openml_id=entry.openml_id,
        notices=table.notes + target.notes + concerns + notices + design.notices,
        fitted=needs.fitted,
        weights=roles.weights,
        second_table=design.second_table,
        timing=design.timing,
        centres=design.centres,
        rules=RULES,
        read_anew=table.corrected,
        former_checksums=former_checksums(design.sample, summed.result(), declared, ids, entry),
        rows=lambda: by_row,
    )
    usual = list(choices_of(dataset, table, entry))
    if (roles.time or roles.centre) and not roles.group:  # then no test takes the rows as independent
        usual = [choice for choice in usual if choice.option != "group"]
    dataset.reading = [*usual, *design.choices, *role_choices(sample, roles)]
    return dataset


def _runs(marked: np.ndarray) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _with_copies(sample: Sample, plan: Plan, split: bool, needs: Needs) -> tuple[Sample, int, list[Notice]]:
    """With its copies tied together, and their number; or else with a caution."""
    minded = sample.features.names and (needs.examine or not split) and plan.minds_copies(sample, needs.tuned)
    if not minded or not (copies := count_copies(sample, plan.sides)):
        return sample, 0, []
    if split or (groups := with_copies_tied(sample, plan.sides)).max() + 1 < FEWEST_SUBJECTS:
        return sample, 0, [notice("duplicated_rows", rows=copies)]
    return replace(sample, groups=groups), copies, []


def _among(sample: Sample, rows: np.ndarray) -> Sample:
    return sample if rows.all() else sample.take(rows)


def _target(rows: Rows, name: str, entry: DatasetFile, trains: np.ndarray) -> Target:
    """The training rows alone decide the task and the positive class."""
    table, column = rows.table, rows[name]

    def read(cells: np.ndarray | pd.Categorical, task: Family | None) -> Target:
        def owned() -> dict[str, object]:
            return {} if table.frame is None else own_values(table.frame, name)

        return read_target(name, cells, task, entry.positive, table.codes.get(name, {}), owned)

    target = read(column[trains], entry.task)
    if trains.all():
        return target
    if target.task.classes:
        return replace(target, values=encode_like(column[trains], target.values, rows, name))
    return replace(target, values=read(column, "regression").values)


def _identifiers(sample: Sample, rows: Rows, plan: Plan, spared: set[str], examine: bool) -> Identifiers:
    """Training and test rows are looked at apart, since each side may number its rows from 1."""

    def among(chosen: np.ndarray, indexed: bool) -> Identifiers:
        levels = rows.table.index.items() if indexed else ()
        index = {level: ids[rows.positions[chosen]] for level, ids in levels if level not in spared}
        return find_identifiers(_among(sample, chosen), index, examine)

    found = among(plan.trains, True)
    if not plan.trains.all() and not found.subjects:
        tested = among(plan.scored, rows.second_from is None)
        found.subjects = tested.subjects
        found.features |= {name: what for name, what in tested.features.items() if name in tested.subjects}
    return found


def _subject_of(rows: Rows, name: str) -> np.ndarray:
    """By a column or a level of the index. A row with a blank is a subject of its own."""
    codes = pd.factorize(
        rows[name] if name in rows.table.columns else rows.table.index[name][rows.positions]
    )[0]
    return np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)


def _id_values(features: Features, ids: Collection[str]) -> dict[str, np.ndarray]:
    """Of the ids that may name one subject in two places, as a bare row number does not."""
    named = zip(features.names, features.levels, features.values.T, strict=True)
    return {
        name: values for name, levels, values in named if name in ids and (levels or not _counts_rows(name))
    }


def _counts_rows(name: str) -> bool:
    return set(words_of(name)) <= {"unnamed", "row", "rownames", "names", "index", "x", "n", "no", "number"}


def _reversed(sample: Sample, scored: np.ndarray) -> Iterator[Notice]:
    for found in reversed_baselines(_among(sample, scored)) if sample.given else ():
        yield notice("reversed_points", **found.values) if found.column in sample.points else found


def _refuse_doubtful_na(table: Table, roles: list[str]) -> None:
    for column in (note.column for note in table.notes if note.code == "na_code" and note.column in roles):
        raise BenchtrialError(
            f"In {table.origin}, 'NA' in {column!r} may be a value like the others, or a missing one. "
            f"Give {option('keep_na', column)} if it is a value, or {option('missing', 'NA')} if it is missing."
        )


def _likelier_targets(dataset: str, target: str, features: Sequence[str]) -> list[Notice]:
    likelier = [name for name in features if name.casefold() in _TARGET_NAMES]
    if target.casefold() in _TARGET_NAMES or not likelier:
        return []
    return [notice("target_elsewhere", dataset=dataset, column=likelier[0], target=target)]


def _ids_equal_as_numbers(name: str, ids: np.ndarray | pd.Categorical) -> list[Notice]:
    assert isinstance(ids, pd.Categorical)
    numbers = pd.to_numeric(ids.categories.to_series(), errors="coerce").dropna()
    numbers = numbers[numbers.abs() < 2**53]
    equal = numbers[numbers.duplicated(keep=False)].sort_values().index[:2].tolist()
    return [notice("ids_as_text", column=name, ids=equal)] if equal else []


def _features(columns: dict[str, np.ndarray | pd.Categorical], rows: int) -> Features:
    values, given = np.empty((rows, len(columns)), order="F"), list(columns.values())  # as the guards read it

    def fill(j: int) -> tuple[str, ...] | None:
        if isinstance(column := given[j], np.ndarray):
            values[:, j] = column
            return None
        codes = column.codes.astype(np.intp) + 1  # 0 is missing
        used = np.bincount(codes, minlength=len(column.categories) + 1)[1:] > 0
        values[:, j] = np.append(np.nan, used.cumsum() - 1)[codes]
        return tuple(column.categories[used].tolist()) or None

    return Features(values, tuple(columns), tuple(each_in_table(rows, range(len(given)), fill)))
