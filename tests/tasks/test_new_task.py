"""A new task is its own file and its entries. Nothing else in the source changes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT

from benchtrial.store.packing import pack, unpack
from benchtrial.tasks import Prediction, classes_task

HERE = Path(__file__).parent
OPENING = "class ColumnOptions:\n"
OPTION = '    upper: Annotated[str | None, Option("The column of upper ends.", "COLUMN")] = None\n'


def test_a_task_whose_target_is_two_columns(tmp_path):
    (package := tmp_path / "benchtrial").mkdir()
    for part in (ROOT / "src" / "benchtrial").iterdir():
        if part.name == "options":
            shutil.copytree(part, package / part.name)
        else:
            (package / part.name).symlink_to(part)
    (declarations,) = (file for file in package.glob("options/*.py") if OPENING in file.read_text("utf-8"))
    declarations.write_text(declarations.read_text("utf-8").replace(OPENING, OPENING + OPTION), "utf-8")
    for name in ("toy_ranges.py", "with_toy_ranges.py"):
        shutil.copy(HERE / name, tmp_path)
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--tb=short", "with_toy_ranges.py"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("shares", [[[1e-20, 1.0], [0.75, 0.25]], [[0.1, 0.2, 0.7], [0.5, 0.25, 0.25]]])
def test_probabilities_come_back_from_the_store_as_they_were(shares):
    task, shares = classes_task("abc"[: len(shares[0])]), np.array(shares)
    arrays = unpack(*pack(task.pack([Prediction("probability", shares.argmax(axis=1), shares)])))
    (back,) = task.unpack("probability", arrays)
    assert (back.point.tolist(), back.by_class.tolist()) == (shares.argmax(axis=1).tolist(), shares.tolist())


def test_what_is_not_a_class_is_not_stored_as_one():
    with pytest.raises(ValueError, match="not the numbers of classes"):
        classes_task("ab").pack([Prediction("label", np.array([0.2, 0.9]))])


def test_joined_predictions_learnt_from_each_training_row_once():
    target, said = np.arange(10, 15), Prediction("value", np.zeros(2))
    parts = [said.learnt_from(target, lambda: [0, 1]), said.learnt_from(target, lambda: [1, 3])]
    assert Prediction.joined(parts).take(np.array([0])).training.truth.tolist() == [10, 11, 13]
