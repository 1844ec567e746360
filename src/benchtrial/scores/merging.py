"""This module joins several sources' scores as one table. A source is anything that gives a ScoreTable."""

from dataclasses import replace

import numpy as np
import pandas as pd

from benchtrial.errors import BenchtrialError, name_some
from benchtrial.notices import option

from .table import IMPUTED, KEYS, UNREPORTED, Found, ScoreTable


def merge(tables: list[ScoreTable]) -> ScoreTable:
    """A score that two sources have counts once if they agree on it."""
    if len(tables) == 1:
        return tables[0]
    whole = ScoreTable(name_some((table.origin for table in tables), 3))
    for table in tables:
        _refuse_other_shapes(tables[0], table)
        for dataset, scheme in table.schemes.items():
            if whole.schemes.setdefault(dataset, scheme) != scheme:
                raise BenchtrialError(
                    f"{whole.origin} split {dataset!r} in different ways. Analyse them apart."
                )
        for name, measure in table.measures.items():
            known = whole.measures.setdefault(name, measure)
            if measure.metrics and known.higher_is_better != measure.higher_is_better:
                raise BenchtrialError(
                    f"In {whole.origin}, {name!r} runs both ways. Put the scores in one file."
                )
            whole.measures[name] = replace(
                known, metrics=tuple(dict.fromkeys(known.metrics + measure.metrics))
            )
        for role, found in table.found.items():
            first = whole.found.setdefault(role, found)
            if first.where != found.where:
                whole.found[role] = Found("as each file names them", first.source, column=first.column)
        whole.primary, whole.folds = whole.primary or table.primary, whole.folds or table.folds
        whole.percent |= table.percent
        whole.wide |= table.wide
        whole.empty_cells_fail |= table.empty_cells_fail
        whole.aliases |= table.aliases
        whole.test_to_train |= table.test_to_train
        whole.untested |= table.untested
        whole.ignored |= table.ignored
        whole.layouts += [name for name in table.layouts if name not in whole.layouts]
        whole.changes += [choice for choice in table.changes if choice not in whole.changes]
        whole.notes += [note for note in table.notes if note not in whole.notes]
    whole.scores = _joined(tables, list(whole.measures))
    return whole


def _refuse_other_shapes(first: ScoreTable, table: ScoreTable) -> None:
    for role in ("repeat", "fold"):
        if (role in first.scores) != (role in table.scores):
            raise BenchtrialError(
                f"Only one of {first.origin} and {table.origin} has {role}s, so their scores cannot be paired. "
                f"Give both the same splits, or name the column with {option(f'{role}_column')}."
            )


def _joined(tables: list[ScoreTable], measures: list[str]) -> pd.DataFrame:
    scores = pd.concat([table.scores for table in tables], ignore_index=True)
    origins = np.repeat([table.origin for table in tables], [len(table.scores) for table in tables])
    keys = [name for name in KEYS if name in scores]
    if IMPUTED in scores:
        scores[IMPUTED] = scores[IMPUTED].eq(True)
    # One source may report what another does not.
    dashed = np.isinf(scores[measures].astype(float))
    scores[measures] = scores[measures].mask(dashed)
    groups = scores.groupby(keys, sort=False)
    low, high = (groups[measures].transform(end).to_numpy() for end in ("min", "max"))
    if (differ := (~np.isclose(low, high, rtol=1e-9, atol=0, equal_nan=True)).any(axis=1)).any():
        first = scores.iloc[int(differ.argmax())]
        same = (scores[keys] == first[keys]).all(axis=1).to_numpy()
        raise BenchtrialError(
            f"{name_some(origins[same])} have different scores for {first['learner']!r} on {first['dataset']!r}. "
            f"Keep one, or say what each file is with {option('files_are', 'learners')} or "
            f"{option('files_are', 'datasets')}."
        )
    joined = groups.first()
    dashed = dashed.groupby([scores[key] for key in keys], sort=False).any()
    joined[measures] = joined[measures].mask(dashed & joined[measures].isna(), UNREPORTED)
    return joined.reset_index()
