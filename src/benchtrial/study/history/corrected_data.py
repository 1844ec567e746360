"""Find where an unchanged table makes another dataset than it did, because we corrected a rule."""

from collections import defaultdict
from collections.abc import Iterator

from ...datasets.dataset import RULES, Dataset
from ...notices import Notice, notice
from ..study import Study


def read_anew(earlier: Study, study: Study) -> dict[str, list[str]]:
    """Say of each dataset what was corrected."""
    left_out, found = {entry.dataset: entry for entry in study.flow if entry.step}, {}
    for name, before in earlier.datasets.items():
        if before.rules == RULES:
            continue
        if name in left_out and before.checksum in left_out[name].former_checksums:
            found[name] = ["its handling of repeated ids"]
        elif (now := study.datasets.get(name)) and before.checksum in now.former_checksums:
            named = any(one.option == "positive" and one.source == "declared" for one in before.reading)
            if not named or before.task.classes == now.task.classes:
                found[name] = list(_rules(before, now))
        elif now and now.read_anew and before.checksum != now.checksum and _same_outcomes(before, now):
            found[name] = [f"its reading of {what}" for what in now.read_anew]
    return found


def _same_outcomes(before: Dataset, now: Dataset) -> bool:
    """The earlier reading of a file cannot be rebuilt, so this is all that is known to be unchanged."""
    same_counts = sorted(before.class_counts) == sorted(now.class_counts) and before.n_rows == now.n_rows
    return before.target == now.target and (
        same_counts or before.rows_without_target != now.rows_without_target
    )


def _rules(before: Dataset, now: Dataset) -> Iterator[str]:
    if len(before.columns) != len(now.columns):
        yield "which columns it leaves out as ids"
    if before.task.classes != now.task.classes:
        yield "its choice of the positive class"
    kept_apart = now.second_table and any(
        one.code in ("rows_in_both", "groups_kept_apart") for one in now.notices
    )
    if before.n_groups != now.n_groups or kept_apart:
        yield "its handling of copies and repeated subjects"


def corrected_data(earlier: Study, study: Study) -> Iterator[Notice]:
    by_rule = defaultdict(list)
    for name, rules in read_anew(earlier, study).items():
        for rule in rules:
            by_rule[rule].append(name)
    return (notice("corrected_data", what=rule, datasets=names) for rule, names in by_rule.items())
