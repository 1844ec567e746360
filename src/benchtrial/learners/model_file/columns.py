"""A table's features become the columns that a model file names, with their blanks filled."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from ...errors import BenchtrialError, count_of, name_some
from ...tasks.sample import Features
from ..selection import positions_of
from .parts import Imputation, Levels, ModelFile, SavedEquation

Columns = dict[str, np.ndarray]
"""By feature. A category holds its level's position in the model file, and one more for any other level."""


def as_known(label: str, levels: tuple[str, ...], keep_case: bool) -> str:
    """pandas reads TRUE as True and 01 as 1, so the only level that differs just in that way is the same."""
    if label in levels:
        return label
    alike = [level for level in levels if _plain(level, keep_case) == _plain(label, keep_case)]
    return alike[0] if len(alike) == 1 else label


def _plain(label: str, keep_case: bool) -> str | float:
    try:
        return float(label)
    except ValueError:
        return label if keep_case else label.casefold()


def columns_for(file: ModelFile, features: Features) -> Columns:
    """Another table may hold a category's codes as numbers, or have other levels. A blank is NaN."""
    columns = {}
    for name, known in file.features.items():
        (j,) = positions_of([name], features.names)
        column, labels = features.values[:, j], features.levels[j]
        if labels is None and known is None:
            codes = [code for code in (_plain(own, True) for own in file.missing) if isinstance(code, float)]
            columns[name] = np.where(np.isin(column, codes), np.nan, column)
            continue
        present = ~np.isnan(column)
        distinct, which = np.unique(column[present], return_inverse=True)
        written = [labels[int(value)] if labels else f"{value:.15g}" for value in distinct]
        columns[name] = np.full(len(column), np.nan)
        columns[name][present] = np.array(_values(file, name, written), float)[which]
    return columns


def _values(file: ModelFile, name: str, labels: list[str]) -> list[float]:
    if (known := file.features[name]) is None:
        return [np.nan if label in file.missing else _number(name, label) for label in labels]
    position = {level: k for k, level in enumerate(known)} | dict.fromkeys(file.missing, np.nan)
    spelled = (
        label if label in position else as_known(label, known, name in file.keep_case) for label in labels
    )
    return [position.get(label, len(known)) for label in spelled]


def _number(name: str, label: str) -> float:
    with suppress(ValueError):
        if np.isfinite(number := float(label)):
            return number
    raise BenchtrialError(f"the column {name!r} holds {label!r}, but the model takes numbers there.")


def filled(file: ModelFile, columns: Columns) -> Columns:
    for name, column in columns.items():
        if name not in file.fill and (blanks := int(np.isnan(column).sum())):
            raise BenchtrialError(
                f"{name!r} is blank in {count_of(blanks, 'row')}, and the model file has no value for those. "
                'Give one under "fill" there, or remove those rows.'
            )
    return imputed(columns, file.features, file.fill, file.imputation)


def imputed(
    columns: Columns, features: Levels, fill: Mapping[str, float | str], imputation: Imputation | None
) -> Columns:
    """Each row is completed from its own values alone."""
    columns, blanks = dict(columns), {name: np.flatnonzero(np.isnan(own)) for name, own in columns.items()}
    for name, rows in blanks.items():
        if len(rows):
            columns[name], levels = columns[name].copy(), features[name]
            columns[name][rows] = levels.index(str(fill[name])) if levels else fill[name]
    for guess in imputation.guesses * imputation.rounds if imputation else ():
        if len(rows := blanks[guess.feature]):
            others = {name: columns[name][rows] for one in guess.equations for name in one.terms}
            scores = np.array([score(one, others, len(rows)) for one in guess.equations])
            found = scores.argmax(axis=0) if guess.levels else scores[0]
            columns[guess.feature][rows] = (
                np.clip(found, guess.within[0], guess.within[1]) if guess.within else found
            )
    return columns


def score(equation: SavedEquation, columns: Columns, rows: int) -> np.ndarray:
    """A level that the equation does not list adds nothing."""
    total = np.full(rows, equation.intercept)
    for name, term in equation.terms.items():
        if isinstance(term, dict):
            total += np.array([*term.values(), 0])[columns[name].astype(int)]
        else:
            total += term * columns[name]
    for name, spline in equation.splines.items():
        for knot, coefficient in zip(spline.knots, spline.coefficients, strict=True):
            total += coefficient * np.maximum(columns[name] - knot, 0) ** 3
    return total


def rows_with_new_levels(file: ModelFile, features: Features) -> dict[str, int]:
    """A column with several levels, and none of the model's, is coded in another way and is refused."""
    counts, columns = {}, columns_for(file, features)
    for name, levels in file.features.items():
        if levels and (count := int((columns[name] == len(levels)).sum())):
            known = features.values[~np.isnan(columns[name]), positions_of([name], features.names)[0]]
            if count == len(known) and np.ptp(known):
                raise BenchtrialError(
                    f"the column {name!r} holds none of the model's levels, {name_some(map(repr, levels))}. "
                    "Write them alike in both."
                )
            counts[name] = count
    return counts
