"""Resuming a study of release 1 fits again what a correction may have changed, and nothing else."""

from importlib.metadata import version

import pandas as pd
import pytest
from helpers import scores_of
from store.release_1.studies import count_jobs, unpack

import benchtrial

EVERY = {"usual", "reversed", "words", "huge"}
REFITTED = {
    "lr": {"huge"},
    "rf": set(),
    "theirs": EVERY,  # nothing stored shows whether it was given the right labels and input
    # The user's own code, of which release 1 recorded too little.
    **dict.fromkeys(["own", "weighted", "wrapped", "drawn", "importer"], EVERY),
}
STORED_WITH = {"scikit-learn": "1.9.1", "scipy": "1.17.1", "lightgbm": "4.7.0"}


@pytest.mark.skipif(
    any(version(name) != number for name, number in STORED_WITH.items()),
    reason="another version of a library is a change of the user's",
)
def test_only_corrected_jobs_are_fitted_again_and_that_is_no_deviation(tmp_path):
    record, out = unpack("corrected", tmp_path), tmp_path / "results"
    jobs = count_jobs(out)
    result = benchtrial.run(tmp_path / "study.toml", out=out, jobs=1)

    earlier = pd.DataFrame(record["tables"]["scores"])
    # A second fit would not have taken exactly as long.
    kept = earlier.merge(result.tables["scores"], on=["dataset", "learner", "fold", "seconds"])
    assert {name: EVERY - set(kept.loc[kept["learner"] == name, "dataset"]) for name in REFITTED} == REFITTED
    assert count_jobs(out) - jobs == 2 * sum(map(len, REFITTED.values()))
    assert result.tables["deviations"].empty
    notices = result.tables["notices"]
    assert "versions_tried" not in set(notices["code"])
    assert set(notices.query("code == 'corrected'")["learner"]) == set(filter(REFITTED.get, REFITTED))
    afresh = benchtrial.run(tmp_path / "study.toml", jobs=1)
    pd.testing.assert_frame_equal(scores_of(result), scores_of(afresh), rtol=1e-9)
