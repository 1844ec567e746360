"""Release 2 took absent rows as failures and imputed scores as they were. Its studies open as we read them now.

Run as a script under release 2, this file wrote the stores that it reads.
"""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd

import benchtrial

NAMES = ["ash", "oak", "elm", "fir", "yew", "box", "bay", "fig"]
POLICIES = ("drop", "worst-learner")


def scores():
    """The learner p has no rows for three datasets, and two scores of c are imputed."""
    wide = pd.DataFrame(np.random.RandomState(5).uniform(0.6, 0.9, (8, 4)), NAMES, list("pabc"))
    long = (
        wide.rename_axis("dataset").reset_index().melt("dataset", var_name="learner", value_name="accuracy")
    )
    long["imputed"] = (long["learner"] == "c") & long["dataset"].isin(NAMES[-2:])
    return long[(long["learner"] != "p") | ~long["dataset"].isin(NAMES[:3])]


def stored(policy):
    return Path(__file__).with_name(f"format-2-blanks-{policy}.sqlite.gz")


def opened(policy, folder):
    (folder / "study.sqlite").write_bytes(gzip.decompress(stored(policy).read_bytes()))
    return benchtrial.load(folder).tables


def failures(tables):
    return sorted(zip(tables["failures"]["learner"], tables["failures"]["dataset"], strict=True))


def corrections(tables):
    return " ".join(tables["notices"].query("code == 'corrected_default'")["text"])


def test_absent_rows_are_unreported_and_imputed_scores_are_failures(tmp_path):
    tables, today = opened("drop", tmp_path), benchtrial.analyze(scores(), baseline="a").tables
    assert failures(tables) == [("c", "bay"), ("c", "fig")]
    pd.testing.assert_frame_equal(tables["comparisons"], today["comparisons"])
    assert "absent rows" in corrections(tables)
    assert "imputed scores" in corrections(tables)


def test_a_named_score_for_failures_still_goes_to_absent_rows(tmp_path):
    tables = opened("worst-learner", tmp_path)
    assert failures(tables) == [("c", "bay"), ("c", "fig"), ("p", "ash"), ("p", "elm"), ("p", "oak")]
    assert "absent rows" not in corrections(tables)


if __name__ == "__main__":
    for policy in POLICIES:
        benchtrial.analyze(scores(), baseline="a", on_failure=policy, out=policy)
        stored(policy).write_bytes(gzip.compress(Path(policy, "study.sqlite").read_bytes()))
