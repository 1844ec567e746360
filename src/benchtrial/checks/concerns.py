"""Checks of one table for the ways in which people fool themselves."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..notices import Notice, notice
from ..stats.on_rows.concordance import concordance_values
from ..stats.over_datasets.ranks import spearman
from ..tasks import Survival
from ..tasks.sample import Sample
from .few_rows import few_rows
from .follow_up import follow_up_concerns
from .leaks import find_leaks

_NINES = (9, 99, 999, 9999, 99999, 999999)
_STRAY_SHARE = 0.05


def find_concerns(
    whole: Sample,
    target: str,
    seen: Sequence[list[int]],
    kept: Collection[str] = (),
    ignored: Collection[str] = (),
) -> Iterator[Notice]:
    """`seen` has the positions of each learner's features. A column that none sees can mislead none."""
    widths = whole.features.widths
    design_columns, used = max(sum(widths[j] for j in own) for own in seen), sorted(set().union(*seen))
    sample = whole if len(used) == len(widths) else replace(whole, features=whole.features.select(used))
    guards = sample.task.guards
    if "stray_classes" in guards:
        yield from _stray_classes(*sample.target_columns[0])
    yield from _missing_codes(sample)
    yield from follow_up_concerns(sample, target, kept, ignored)
    if "leaks" in guards and (leaks := find_leaks(sample)):
        yield notice("leaks" if leaks[1:] else "leak", column=leaks[0], others=leaks[1:])
    if "few_events" in guards:
        yield from few_rows(sample, design_columns)


def _missing_codes(sample: Sample) -> Iterator[Notice]:
    """Finds a value of nines that lies far beyond all the others."""
    found = dict[float, list[str]]()
    for name, levels, column in sample.features.columns():
        if levels:
            continue
        for end in (np.fmin.reduce(column), np.fmax.reduce(column)):
            if abs(end) in _NINES and end != 9 and len(rest := column[(column != end) & ~np.isnan(column)]):
                apart = np.abs(rest).max() < abs(end) / 3 or end < 0 <= rest.min()
                if apart and np.ptp(rest) > 0:
                    found.setdefault(end, []).append(name)
    for code, names in found.items():
        yield notice("missing_code", code=int(code), columns=names)


def _stray_classes(codes: np.ndarray, classes: tuple[str, ...] | None) -> Iterator[Notice]:
    if classes and len(classes) > 2:
        counts = np.bincount(codes)
        order = np.argsort(-counts, kind="stable")
        first, second, *rest = (classes[k] for k in order)
        if (rows := int(counts[order[2:]].sum())) <= _STRAY_SHARE * counts.sum():
            yield notice(
                "stray_class", classes=len(classes), rows=rows, first=first, second=second, rest=rest
            )


def reversed_baselines(sample: Sample) -> Iterator[Notice]:
    """Given risks that fall with the positive class, beyond chance, are the other class's."""
    target, classes = sample.target_columns[0]
    if "reversed_baselines" not in sample.task.guards or not classes:
        return
    for name, risks in sample.given.items():
        if name in sample.labels:
            continue
        if isinstance(sample.task, Survival):
            values = concordance_values(sample.target, risks, np.full(len(risks), 1 / len(risks)))
            if values.mean() + 1.96 * values.std() / np.sqrt(len(values)) < 0.5:
                yield notice("reversed_risks", column=name, event=sample.task.event)
            continue
        rho, p_value = spearman(risks, target)
        if rho < 0 and p_value < 0.05:
            code = "reversed_points" if name in sample.points else "reversed_baseline"
            yield notice(code, column=name, positive=classes[1], other=classes[0])
