"""This module turns a table's runs, items and spreads into the form that a study stores, and back."""

import numpy as np
import pandas as pd

from benchtrial.errors import BenchtrialError

from ...readers import limits
from ..replicates import Replicates
from ..table import SEED, Found, ScoreTable, detail
from .items import ItemScores
from .spreads import StatedSpread

_CELL = ["dataset", "learner"]


def replicates_of(table: ScoreTable, measures: list[str]) -> Replicates:
    if table.runs.empty:
        return Replicates(stated=_stated(table.scores, measures))
    if "seed" in measures:
        raise BenchtrialError(
            f"Beside runs or items, no measure can be called 'seed'. Rename it in {table.origin}."
        )
    runs = table.runs[[*_CELL, SEED, *measures]].rename(columns={SEED: "seed"})
    return Replicates(runs, *_items(table.runs, measures)) if "item" in table.found else Replicates(runs)


def _stated(scores: pd.DataFrame, measures: list[str]) -> pd.DataFrame:
    rows = [
        (dataset, learner, name, spread.runs, mean, spread.sd)
        for name in measures
        if detail(name) in scores
        for dataset, learner, mean, spread in scores[[*_CELL, name, detail(name)]].itertuples(index=False)
        if isinstance(spread, StatedSpread) and np.isfinite(mean)
    ]
    return pd.DataFrame(rows, columns=[*_CELL, "measure", "runs", "mean", "sd"])


def _items(runs: pd.DataFrame, measures: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A dataset's items are those on which any learner has a score."""
    cells = [
        (row, column, own)
        for column, name in enumerate(measures)
        for row, own in enumerate(runs.get(detail(name), ()))
        if isinstance(own, ItemScores)
    ]
    labels, numbers = _numbered([own.labels for *_, own in cells])
    dataset, datasets = pd.factorize(runs["dataset"])
    limits.check_shape("The table of datasets by items", len(labels), len(datasets))
    scored = np.zeros((len(datasets), len(labels)), bool)
    for row, _, own in cells:
        scored[dataset[row], numbers[id(own.labels)][own.positions[~np.isnan(own.values)]]] = True
    place, sizes = scored.cumsum(axis=1, dtype=np.int32) - 1, scored.sum(axis=1)[dataset]
    limits.check_shape(
        "The table of items by runs", int(sizes.max()), len(runs) // len(datasets) * len(measures)
    )
    starts, values = np.cumsum(sizes) - sizes, np.full((len(measures), sizes.sum()), np.nan)
    for row, column, own in cells:
        has = ~np.isnan(own.values)
        items = place[dataset[row], numbers[id(own.labels)][own.positions[has]]]
        values[column, starts[row] + items] = own.values[has]
    of, item = np.nonzero(scored)
    names = labels.iloc[item].reset_index(drop=True).assign(dataset=datasets[of])
    return names[["dataset", *labels]], pd.DataFrame(values.T, columns=measures, copy=False)


def _numbered(every: list[pd.DataFrame]) -> tuple[pd.DataFrame, dict[int, np.ndarray]]:
    """It gives the items of all sources, and by each source's identity where its own stand among them."""
    sources = list({id(labels): labels for labels in every}.values())
    joined = pd.concat(sources, ignore_index=True)
    numbers = joined.groupby(list(joined), sort=False).ngroup().to_numpy()
    parts = np.split(numbers, np.cumsum([len(labels) for labels in sources])[:-1])
    return joined[~pd.Series(numbers).duplicated()], dict(zip(map(id, sources), parts, strict=True))


def restore(table: ScoreTable, replicates: Replicates) -> None:
    """A stored study's means give way to what they were made of."""
    own, runs = Found("the study's own", "layout"), replicates.run_scores
    for name, stated in replicates.stated.groupby("measure") if len(replicates.stated) else ():
        spreads = {(one.dataset, one.learner): StatedSpread(one.runs, one.sd) for one in stated.itertuples()}
        table.scores[detail(name)] = list(map(spreads.get, table.scores[_CELL].itertuples(index=False)))
    if len(runs):
        table.scores, table.found["seed"] = runs.rename(columns={"seed": SEED}), own
    if replicates.has_items:
        labels = replicates.item_names.drop(columns="dataset")
        table.found |= dict.fromkeys(labels, own)
        items = replicates.item_names.groupby("dataset").indices
        positions = [items.get(name, np.empty(0, int)) for name in runs["dataset"]]
        for name, values in replicates.item_scores.items():
            parts = np.split(values.to_numpy(), np.cumsum(list(map(len, positions)))[:-1])
            table.scores[detail(name)] = [
                ItemScores(labels, *one) for one in zip(positions, parts, strict=True)
            ]
