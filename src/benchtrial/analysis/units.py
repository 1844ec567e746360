"""In a study over datasets, related datasets are one independent unit, and any other is its own."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ..stats.paired import TIE, median

Link = tuple[str, str]


def declared_links(families: Mapping[str, str]) -> list[Link]:
    first_of = dict[str, str]()
    return [(name, first_of.setdefault(family.casefold(), name)) for name, family in families.items()]


def units_of(datasets: Sequence[str], links: Sequence[Link]) -> np.ndarray:
    """Units are numbered by name, so that the order of a file or a run changes nothing."""
    first = {name: name for name in datasets}
    if links:
        from scipy.cluster.hierarchy import DisjointSet

        sets = DisjointSet([*datasets, *(name for link in links for name in link)])
        for link in links:
            sets.merge(*link)
        of_root = {sets[name]: name for name in sorted(datasets, reverse=True)}
        first = {name: of_root[sets[name]] for name in datasets}
    return np.unique([first[name] for name in datasets], return_inverse=True)[1]


def members(units: np.ndarray) -> Iterable[np.ndarray]:
    """List the positions in each unit."""
    order = np.argsort(units, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(units[order])) + 1)


def by_unit(values: np.ndarray, units: np.ndarray, averages: bool = True) -> np.ndarray:
    """A unit gets its mean, or its median where values cannot be averaged. It is NaN if all of its values are."""
    if len(np.unique(units)) == len(units):
        return values[np.argsort(units)]
    return np.array([_typical(values[own], averages) for own in members(units)])


def rows_by_unit(rows: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Each unit gets its mean row. No value may be missing."""
    if len(np.unique(units)) == len(units):
        return rows[np.argsort(units)]
    return np.array([rows[own].mean(axis=0) for own in members(units)])


def _typical(values: np.ndarray, averages: bool) -> float:
    if len(values := values[~np.isnan(values)]) < 2:
        return values[0] if len(values) else np.nan
    if not averages:
        return median(values)
    mean = values.mean()
    return 0.0 if abs(mean) < TIE * np.abs(values).max() else mean  # a gain and an equal loss are a tie
