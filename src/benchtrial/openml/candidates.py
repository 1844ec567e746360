"""This module offers OpenML as a source of a study's candidates."""

from collections.abc import Sequence
from functools import partial

from ..datasets.candidate import Candidate
from ..datasets.dataset import Dataset
from ..datasets.loading import Needs, load_dataset
from ..notices import notice
from ..protocol.sections import DatasetFile
from ..tasks import Family
from .dataset import Unusable, fetch
from .listing import FAMILIES, Listing, list_datasets


def openml_candidates(selection: Sequence[int] | str, task: Family | None) -> list[Candidate]:
    return [
        Candidate(one.name, partial(_load, one, task), str(one.id), remote=True, figures=_figures(one))
        for one in list_datasets(selection)
    ]


def _load(listing: Listing, wanted: Family | None, name: str, needs: Needs) -> Dataset:
    own = FAMILIES.get(listing.task_type or 0)
    if own and wanted and own != wanted:
        raise Unusable(f"its OpenML task is {own}, not {wanted}")
    file = fetch(listing)
    entry = DatasetFile(file=file.path, target=file.target, ignore=list(file.ignore), openml_id=listing.id)
    entry = entry.model_copy(update={"task": own or wanted})
    dataset = load_dataset(name, file.path, entry, needs, downloaded=True)
    dataset.notices += [notice("openml_remark", remark=remark) for remark in file.notes]
    dataset.openml_task = listing.task_id
    return dataset


def _figures(listing: Listing) -> dict[str, float]:
    figures: dict[str, float | None] = {
        "n": listing.rows,
        "classes": listing.classes,
        "missing_values": listing.missing_values,
    }
    if listing.rows and listing.features:
        p = listing.features - 1
        figures |= {"p": p, "p_over_n": p / listing.rows, "cells": p * listing.rows}
    return {key: value for key, value in figures.items() if value is not None}
