"""A file that is read otherwise than by release 2 is our correction, not the user's deviation."""

import pytest
from helpers import protocol, run, table

import benchtrial
from benchtrial.api import register
from benchtrial.datasets import loading, target
from benchtrial.readers.formats import frames


def coded_1_and_2():
    return table().replace({"y": {"no": "1", "yes": "2"}})


def short_floats():
    return table().round(2).astype({"x1": "float32"})


def registered_by_release_2(tmp_path, monkeypatch, frame):
    (folder := tmp_path / "data").mkdir()
    frame.to_parquet(folder / "a.parquet")
    keys = protocol(folder, learners={"lr": "logistic"})
    with monkeypatch.context() as then:
        then.setattr(loading, "RULES", 1)
        then.setattr(target, "usual_positive", lambda labels, *_: 0 if "1" in labels else 1)
        then.setattr(frames, "_as_typed", lambda numbers, size: numbers)
        register(benchtrial.Protocol(**keys), tmp_path / "out")
    return keys


@pytest.mark.parametrize(
    ("make", "what"), [(coded_1_and_2, "positive class"), (short_floats, "4-byte floats")]
)
def test_the_correction_is_ours(tmp_path, monkeypatch, make, what):
    result = run(registered_by_release_2(tmp_path, monkeypatch, make()), out=tmp_path / "out")
    (text,) = result.tables["notices"].query("code == 'corrected_data'")["text"]
    assert what in text
    assert result.tables["deviations"].empty


def test_rows_that_the_user_dropped_are_still_a_deviation(tmp_path, monkeypatch):
    keys = registered_by_release_2(tmp_path, monkeypatch, short_floats())
    short_floats()[3:].to_parquet(tmp_path / "data" / "a.parquet")
    assert list(run(keys, out=tmp_path / "out").tables["deviations"]["key"]) == ["datasets.a"]
