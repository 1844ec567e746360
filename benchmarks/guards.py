"""How often each guard speaks on the first study's datasets, and how often the guard for subjects is right.

    python benchmarks/guards.py ../shared/data

A near-perfect model is judged from the study's published AUCs, so nothing is fitted.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from benchtrial.analysis.near_perfect import near_perfect
from benchtrial.datasets.loading import Needs, load_dataset
from benchtrial.errors import BenchtrialError
from benchtrial.measures import MEASURES
from benchtrial.protocol.sections import DatasetFile
from benchtrial.readers import read_manifest

ONE_TABLE = Needs(leave_out_ids=True, examine=True)
CODES = (
    *(
        "subject",
        "clusters",
        "row number",
        "near id",
        "follow_up_feature",
        "leak",
        "near_perfect",
        "copies",
        "duplicated_rows",
    ),
    *("punctuated_classes", "na_code", "target_elsewhere", "missing_code", "stray_class", "few_events"),
    *("day_count", "summary_label"),
)


def alarms(data):
    folder, found = data / "forest-vs-logistic", defaultdict(list)
    published = pd.read_csv(data / "published" / "forest-vs-logistic-scores.csv")
    aucs = published.groupby(["dataset", "learner"])["auc"].mean()
    entries, scored = read_manifest(folder / "datasets.csv"), 0
    for entry in entries:
        name, path = entry.name, folder / entry.file
        dataset = load_dataset(name, path, entry, ONE_TABLE)
        signs = {one.code.replace("leaks", "leak"): one.column for one in dataset.notices}
        if dataset.subject_ids:
            signs["subject"] = dataset.subject_ids[-1]
        for column, why in dataset.left_out.items():
            if why in ("a row number", "a unique id"):
                signs["row number"] = column
            elif why.startswith("nearly an id"):
                signs["near id"] = f"{column}: {why}"
        if dataset.copies:
            signs["copies"] = f"{dataset.copies} of {dataset.n_rows} rows"
        if name in aucs:
            scored += 1
            if "leak" not in signs and near_perfect(MEASURES["auc"], aucs[name].to_dict(), None):
                signs["near_perfect"] = None
        try:
            unnamed = load_dataset(name, path, entry.model_copy(update={"target": None}), Needs())
            signs |= {one.code: one.column for one in unnamed.notices if one.code == "target_elsewhere"}
        except BenchtrialError:
            pass  # its last column is no target
        for code, column in signs.items():
            found[code].append(name if column is None else f"{name} ({column})")
    print(f"{len(entries)} datasets, {scored} with published scores")
    for code in CODES:
        print(f"{code}: {len(found[code])}", *(found[code] if len(found[code]) < 60 else []), sep="\n    ")


def simulated_subjects(draws=200):
    """Six visits each, under a name that tells nothing. The share is that of the variance between subjects."""
    random = np.random.default_rng(0)
    for subjects in (12, 30, 100):
        for share in (0, 0.3, 0.6):
            subject, visit = np.repeat(np.arange(subjects), 6), np.tile(np.arange(6), subjects)
            hits = 0
            for _ in range(draws):
                levels = random.normal(0, share**0.5, subjects)[subject]
                target = visit + levels + random.normal(0, (1 - share) ** 0.5, len(visit))
                frame = pd.DataFrame({"q": subject, "w": visit, "y": target})
                dataset = load_dataset("", frame, DatasetFile(file=frame), ONE_TABLE)
                hits += bool(dataset.subject_ids) or any(one.code == "clusters" for one in dataset.notices)
            print(f"{subjects} subjects, share {share}: found in {hits / draws:.1%} of {draws}")


if __name__ == "__main__":
    simulated_subjects()
    if sys.argv[1:]:
        alarms(Path(sys.argv[1]))
