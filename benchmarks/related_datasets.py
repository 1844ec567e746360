"""The pairs that count as near-duplicates among a manifest's datasets, to be checked by their names.

python benchmarks/related_datasets.py ../shared/data/forest-vs-logistic
"""

import sys
from pathlib import Path

from benchtrial.checks.related_datasets import related_pairs, signature_of
from benchtrial.datasets.loading import Needs, load_dataset
from benchtrial.readers import read_manifest

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    found = {
        entry.file: signature_of(load_dataset(entry.name, folder / entry.file, entry, Needs()).rows())
        for entry in read_manifest(folder / "datasets.csv")
    }
    for first, second, relation in (pairs := related_pairs(found)):
        print(
            f"{first}, {second}: {relation}; {len(found[first].rows & found[second].rows)} sampled rows in common"
        )
    print(f"{len(pairs)} pairs among {len(found)} datasets")
