"""What should make a reader doubt the answer, the gravest first."""

from collections.abc import Iterator

import pandas as pd

from ..analysis import reliability
from ..analysis.comparisons import NO_VARIANCE
from ..analysis.verdicts import BETTER, EQUIVALENT, NOT_ASSESSABLE, WORSE
from ..datasets.concerns import LIKELY_MISREAD
from ..errors import count_of, name_some
from ..runner.registration import ABSENT
from .dossier import Dossier, rows_of, where
from .numbers import percent

_RARE = 0.15
_LONGEST_QUOTED = 30
_FRAGILE = 0.1  # of the datasets


def cautions(dossier: Dossier) -> list[str]:
    of_verdicts = (_of_registration, _of_failures, _of_data, _of_the_test, _of_robustness, _of_lesser_things)
    return [
        text
        for find in (of_verdicts if dossier.plan.kind in ("study", "scores") else (_of_failures, _of_data))
        for text in find(dossier)
    ]


def _of_registration(dossier: Dossier) -> Iterator[str]:
    if departures := rows_of(dossier.tables["deviations"]):
        listed = name_some(dict.fromkeys(_departure(*row) for row in departures), 3)
        yield f"This run departs from its registration: {listed}."
    if dossier.looks_void:
        yield (
            "The study changed after results had been seen, so its planned looks are void. All datasets "
            "were run, and the error rate does not allow for the earlier looks."
        )
    if tried := [f"{count} of {name}" for name, count in dossier.history.versions_tried.items() if count > 1]:
        yield (
            f"Several versions of a learner were tried on these datasets ({name_some(tried, 3)}). The last "
            "may be flattered by that choice."
        )
    if dossier.history.registered_late and dossier.history.registration is None:
        yield "A registration was made after results existed, so this study does not count as registered."


def _departure(key: str, registered: str, actual: str) -> str:
    kind, _, name = key.partition(".")
    what = "dropped" if actual == ABSENT else "added" if registered == ABSENT else "changed"
    if kind == "datasets" or (kind == "learners" and "." not in name):
        return f"the {kind.removesuffix('s')} {name} was {what}"
    if kind == "learners" and ".code." in name:
        return f"the code of {name.partition('.code.')[0]} was changed"
    if max(len(registered), len(actual)) > _LONGEST_QUOTED or what != "changed":
        return f"{key} was {what}"
    return f"{key} went from {registered} to {actual}"


def _of_failures(dossier: Dossier) -> Iterator[str]:
    if len(failures := dossier.tables["failures"]):
        who = name_some(
            (f"{name} on {count}" for name, count in failures["learner"].value_counts().items()), 3
        )
        if dossier.alone:
            yield f"{name_some(failures['learner'], 3)} failed: {failures['cause'].iloc[0].rstrip('.')}."
        else:
            lesser = (
                "the verdict depends on how failures are counted"
                if policy_matters(dossier)
                else "no failure policy changes the verdict"
            )
            ending = f"; {lesser}" if dossier.headline and dossier.plan.kind != "subsamples" else ""
            yield (
                f"Learners failed on {count_of(failures['dataset'].nunique(), 'dataset')} ({who}; policy: "
                f"{dossier.plan.analysis.on_failure}){ending}."
            )
    if unreadable := [entry.dataset for entry in dossier.plan.flow if entry.step == "unreadable"]:
        yield f"{count_of(len(unreadable), 'file')} could not be read: {name_some(unreadable, 3)}."


def policy_matters(dossier: Dossier) -> bool:
    return bool(
        (
            where(dossier.tables["robustness"], kind="failures")
            .groupby(["learner", "baseline"])["verdict"]
            .nunique()
            > 1
        ).any()
    )


def _of_data(dossier: Dossier) -> Iterator[str]:
    if dossier.plan.kind == "subsamples":
        yield from dossier.plan.warnings
        return
    found = [(facts, concern) for facts in dossier.plan.datasets.values() for concern in facts.concerns]
    if ids := [
        f"{concern.column!r} in {facts.name}"
        for facts, concern in found
        if concern.kind == "row id" and concern.column not in facts.left_out
    ]:
        yield (
            f"A row number or an id is among the features: {name_some(ids, 3)}. It can reveal the class; "
            "list it under ignore."
        )
    if ids := [
        f"{concern.column!r} in {facts.name}" for facts, concern in found if concern.kind == "repeated id"
    ]:
        yield (
            f"Rows seem to share a subject ({name_some(ids, 3)}), so a learner that recognises subjects is "
            "flattered. Name the column with --group, or with --ignore if it is no such thing; in a "
            "protocol, use the file's key group or ignore."
        )
    yield from (concern.text for kind in LIKELY_MISREAD for _, concern in found if concern.kind == kind)
    if leaks := [concern for _, concern in found if concern.kind == "leak"]:
        yield leaks[0].text + (
            f" So do {name_some(repr(leak.column) for leak in leaks[1:])}." if leaks[1:] else ""
        )
    if (
        dossier.primary.name == "accuracy"
        and dossier.plan.kind != "explanation"
        and "c_max" in dossier.findings.meta
    ) and (majority := dossier.findings.meta["c_max"].median()) >= 1 - _RARE:
        yield (
            "The outcome is rare: always predicting the commonest class "
            f"{'' if dossier.alone else 'typically '}gives an accuracy of {percent(majority)}. "
            "Accuracy says little here; prefer auc or brier."
        )
    yield from (
        concern.text
        for kind in ("duplicated rows", "few events")
        for _, concern in found
        if concern.kind == kind
    )
    yield from dossier.plan.warnings


def _of_the_test(dossier: Dossier) -> Iterator[str]:
    tested = [row for row in dossier.headline if row.verdict != NOT_ASSESSABLE]
    if any(row.note == NO_VARIANCE for row in tested):
        yield (
            "The difference is the same everywhere, so there is no variance, and the interval has no "
            "width. Check that the scores are what you meant."
        )
    if any(
        row.test == "corrected-t"
        and row.verdict in (BETTER, WORSE)
        and row.p_adjusted > dossier.plan.analysis.alpha / 5
        for row in tested
    ):
        yield (
            "The evidence is modest, and the test on one table is approximate: in simulation it gave up to "
            f"{percent(reliability.ON_ONE_TABLE)} false positives, against a stated 5%."
        )
    if tested and not dossier.alone:
        fewest, test = min(row.datasets for row in tested), tested[0].test
        if any(row.verdict == EQUIVALENT for row in tested) and (
            rate := reliability.false_equivalence_rate(test, fewest)
        ):
            yield (
                f"With {fewest} datasets and skewed differences, this test called two learners equivalent "
                f"that were not in up to {percent(rate)} of simulated studies."
            )
        elif several := reliability.family_error_rate(
            test, fewest, 1 if dossier.plan.analysis.claim else len(tested)
        ):
            rate, datasets, comparisons = several
            yield (
                f"{fewest} datasets are too few for the stated error rate to hold over {len(tested)} comparisons: "
                f"with {datasets} datasets, {comparisons} comparisons and skewed differences, {percent(rate)} of "
                "simulated studies had a false positive, against a stated 5%."
            )
        elif rate := reliability.false_positive_rate(test, fewest):
            yield (
                f"{fewest} datasets are too few for the stated error rate to hold: with skewed "
                f"differences, this test gave up to {percent(rate)} false positives in simulation, against "
                "a stated 5%."
            )
    if changed := [
        f"{row.learner} against {row.baseline}" for row in tested if row.verdict != row.unadjusted_verdict
    ]:
        yield f"Holm's adjustment for several learners changed the verdict for {name_some(changed, 3)}."
    for row in dossier.headline if tested else []:
        if row.verdict == NOT_ASSESSABLE:
            yield f"{row.learner} against {row.baseline} is not assessable: {row.note}."


def _of_robustness(dossier: Dossier) -> Iterator[str]:
    firm = {
        (row.learner, row.baseline): row
        for row in dossier.headline
        if row.verdict in (BETTER, WORSE, EQUIVALENT) and not dossier.alone
    }
    changed = [
        row
        for row in rows_of(dossier.tables["robustness"])
        if (own := firm.get((row.learner, row.baseline))) and row.verdict != own.verdict
    ]

    def whose(rows: list) -> str:
        other = "baseline" if dossier.plan.analysis.claim else "learner"
        return (
            f" on {name_some(dict.fromkeys(getattr(row, other) for row in rows), 3)}"
            if len(dossier.headline) > 1
            else ""
        )

    if rows := [row for row in changed if row.kind == "families"]:
        yield f"The verdict{whose(rows)} does not hold when related datasets are counted as one."
    if rows := [
        row
        for row in changed
        if row.kind == "favourable" and row.removed <= max(1, _FRAGILE * (row.datasets + row.removed))
    ]:
        yield (
            f"The verdict{whose(rows)} is fragile: it changes without the "
            f"{count_of(int(max(row.removed for row in rows)), 'most favourable dataset')}."
        )
    if rows := [
        row
        for row in changed
        if row.kind == "test" and {row.verdict, firm[row.learner, row.baseline].verdict} == {BETTER, WORSE}
    ]:
        yield f"The mean and the median point opposite ways{whose(rows)}: a few datasets decide the verdict."
    if twins := [
        f"{first} = {second}" for first, second, relation in dossier.plan.related if relation == "identical"
    ]:
        yield f"Some datasets are identical, and each is counted: {name_some(twins)}."


def _of_lesser_things(dossier: Dossier) -> Iterator[str]:
    if len(undefined := where(dossier.tables["undefined_folds"], measure=dossier.primary.name)):
        yield (
            f"{count_of(undefined['undefined'].sum(), 'fold')} had no {dossier.primary.label}, since the "
            "target did not vary in them. The other folds give the score."
        )
    others = [row for row in rows_of(dossier.verdicts) if row.measure != "seconds" and pd.notna(row.test)]
    for own in dossier.headline:
        opposed = [
            row.measure
            for row in others
            if (row.learner, row.baseline) == (own.learner, own.baseline)
            and {row.verdict, own.verdict} == {BETTER, WORSE}
        ]
        if opposed:
            yield (
                f"For {own.learner} against {own.baseline}, "
                f"{name_some(dossier.measures[name].label for name in opposed)} points the other way."
            )
