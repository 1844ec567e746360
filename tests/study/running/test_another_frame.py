"""A DataFrame has no path, so its columns tell its study from another."""

from functools import partial

import pytest
from helpers import table

import benchtrial

COMMANDS = {
    "compare": partial(benchtrial.compare, repeats=1),
    "subsample": partial(benchtrial.subsample, rows=[60], features=[], draws=1),
}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_frame_with_no_feature_in_common_is_another_study(tmp_path, command):
    run = partial(COMMANDS[command], target="y", learners=["logistic"], out=tmp_path, jobs=1)
    run(frame := table(100))
    report = (tmp_path / "report.html").read_bytes()
    with pytest.raises(benchtrial.BenchtrialError, match="another source"):
        run(frame.rename(columns=lambda name: name if name == "y" else f"other {name}"))
    assert (tmp_path / "report.html").read_bytes() == report
    run(frame.head(90).assign(added=frame.iloc[:, 0] ** 2))
    assert (tmp_path / "report.html").read_bytes() != report
