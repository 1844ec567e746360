"""The client against replies recorded from the real service, where they lie beside the checkout."""

import csv
import gzip
import re
from pathlib import Path

import pytest
from openml_server import Reply

from benchtrial.datasets.loading import Needs, load_dataset
from benchtrial.openml.dataset import Unusable, fetch
from benchtrial.openml.listing import Listing, list_datasets
from benchtrial.openml.splits import task_masks
from benchtrial.protocol.sections import DatasetFile
from benchtrial.resampling.splits import Splits

RECORDINGS = Path(__file__).resolve().parents[3] / "shared/data/openml-replies"
pytestmark = pytest.mark.skipif(not RECORDINGS.is_dir(), reason="the recorded replies are absent")


@pytest.fixture(autouse=True)
def _replay(server):
    for row in csv.DictReader((RECORDINGS / "INDEX.csv").read_text().splitlines()):
        body = (RECORDINGS / row["file"]).read_bytes()
        if row["file"].endswith(".gz"):
            reply = Reply(body, headers={"Content-Encoding": "gzip"})
        else:
            local = re.sub(rb"https?:\\?/\\?/[\w.:-]+", server.url.encode(), body)
            reply = Reply(local, int(row["http_status"]))
        server.serve_file(row["route"], reply)


@pytest.mark.parametrize(
    ("id", "target", "ignore", "notes"),
    [
        (3, "class", (), ["OpenML warning"]),
        (62, "type", ("animal",), []),
        (292, "Y", (), ["deactivated on OpenML"]),
        (1119, "class", ("ID",), []),
        (1590, "class", (), []),
        (40675, "class", (), ["deactivated on OpenML"]),
        (40945, "survived", (), []),
        (40966, "class", ("MouseID", "Genotype", "Treatment", "Behavior"), []),
    ],
)
def test_recorded_datasets(id, target, ignore, notes):
    file = fetch(Listing(id, str(id)))
    assert (file.target, file.ignore) == (target, ignore)
    assert [note.split(":")[0] for note in file.notes] == notes
    assert file.path.read_bytes() == gzip.decompress((RECORDINGS / f"{id}/data.arff.gz").read_bytes())


def test_the_recording_without_a_target():
    with pytest.raises(Unusable, match="no target"):
        fetch(Listing(42074, "wine_reviews"))


def test_recorded_splits(server):
    server.add_splits(3, {}, folds=10)
    recorded = gzip.decompress((RECORDINGS / "3/task-splits.arff.gz").read_bytes())
    server.serve_file("/api_splits/get/3/Task_3_splits.arff", recorded)
    file = fetch(Listing(3, "kr-vs-kp"))
    splits = Splits.of(
        task_masks(3, load_dataset("3", file.path, DatasetFile(file="", target=file.target), Needs()))
    )
    assert splits.ids.tolist() == [[0, fold] for fold in range(10)]
    assert sorted(row for fold in range(10) for row in splits.test_rows((0, fold))) == list(range(3196))
    assert {1300, 2449, 1116} <= set(splits.training_rows((0, 0)))


def test_recorded_lists(server):
    server.fail("data_id/969,61", Reply((RECORDINGS / "lists/iris-active.json").read_bytes()))
    server.fail("data_id/5", Reply((RECORDINGS / "errors/372-no-results.json").read_bytes(), 412))
    assert list_datasets([969, 61]) == [
        Listing(969, "iris", None, 150, 5, 2, 0),
        Listing(61, "iris", None, 150, 5, 3, 0),
    ]
    assert list_datasets([5]) == [Listing(5, "5")]
