"""A study of release 2 takes the corrected rules as our corrections, and a change of the user's stays theirs.

Run as a script under release 2, this file wrote the stores that it reads.
"""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import benchtrial
from benchtrial.api import register


def frames():
    random, made = np.random.RandomState(0), {}
    for name in ("plain", "numbered", "streets", "twice", "visits", "status"):
        frame = pd.DataFrame(random.randint(0, 10**6, (60, 2)) / 1000, columns=["a", "b"])
        made[name] = frame.assign(y=(frame["a"] + random.randint(0, 900, 60) > 900).astype(int))
    made["numbered"].insert(0, "line", range(60))
    made["streets"].insert(0, "street", [f"st{k * k % 59}x" for k in range(60)])
    made["twice"] = pd.concat([made["twice"]] * 2, ignore_index=True)
    made["visits"].insert(0, "patient_id", np.arange(60) // 3)
    made["status"]["y"] += 1
    return made


def protocol(made, datasets=None, **analysis):
    return benchtrial.Protocol(
        datasets={
            "files": [{"file": frame, "name": name} for name, frame in made.items()],
            **(datasets or {}),
        },
        learners={"lr": "logistic", "few": {"method": "logistic", "features": ["b"]}},
        resampling={"folds": 2, "repeats": 1},
        analysis={"on_failure": "worst-learner", **analysis},
    )


def stored(name):
    return Path(__file__).with_name(f"format-2-rules-{name}.sqlite.gz")


def unpack(name, folder):
    (folder / "study.sqlite").write_bytes(gzip.decompress(stored(name).read_bytes()))
    return folder


def told(result, code):
    return list(result.tables["notices"].query("code == @code")["text"])


def test_the_new_rules_are_no_deviation_and_no_change_of_data(tmp_path, capsys):
    out = unpack("registered", tmp_path)
    for _ in range(2):
        result = benchtrial.run(protocol(frames()), out=out, jobs=1)
        assert result.tables["deviations"].empty
        text = " ".join(told(result, "corrected_data"))
        for rule, datasets in {
            "leaves out as ids": "numbered and streets",
            "copies and repeated subjects": "twice",
            "repeated ids": "visits",
            "positive class": "status",
        }.items():
            assert f"{rule} since this study began, which changes {datasets}." in text
    assert "the data changed" not in capsys.readouterr().err
    assert told(benchtrial.load(out), "corrected_data") == told(result, "corrected_data")
    assert "which changes twice" in (out / "report.html").read_text()


def test_a_changed_cell_is_still_the_users_deviation(tmp_path):
    made = frames()
    for name in ("numbered", "twice", "visits", "status"):
        made[name].loc[3, "a"] += 1
    result = benchtrial.run(protocol(made), out=unpack("registered", tmp_path), jobs=1)
    assert set(result.tables["deviations"]["key"]) == {
        f"datasets.{name}" for name in ("numbered", "twice", "visits", "status")
    }


def test_the_keys_keep_the_former_rules(tmp_path):
    keys = protocol(frames(), {"leave_out_ids": False, "split_copies": True}, independent_datasets=True)
    result = benchtrial.run(keys, out=unpack("registered", tmp_path), jobs=1)
    assert result.tables["deviations"].empty
    assert [text.count("positive class") for text in told(result, "corrected_data")] == [1]


def test_under_the_present_rules_a_key_is_the_users_change(tmp_path):
    register(protocol(frames(), {"split_copies": True}), tmp_path)
    result = benchtrial.run(protocol(frames()), out=tmp_path, jobs=1)
    assert list(result.tables["deviations"]["key"]) == ["datasets.twice"]
    assert told(result, "corrected_data") == told(result, "corrected_default") == []


@pytest.mark.parametrize(
    ("name", "named", "test"),
    [("registered", {}, "guarded-t"), ("free", {"test": "guarded-t"}, "guarded-t"), ("free", {}, "sign")],
)
def test_a_default_test_gives_way_unless_it_was_named_or_registered(name, named, test, tmp_path):
    result = benchtrial.run(protocol(frames(), **named), out=unpack(name, tmp_path), jobs=1)
    assert benchtrial.Protocol.read(tmp_path / "protocol.toml").analysis.test_under() == test
    assert any("failures are given a score" in text for text in told(result, "corrected_default")) == (
        test == "sign"
    )


def test_a_study_that_is_only_opened_says_what_needs_new_fits(tmp_path):
    (text,) = told(benchtrial.load(unpack("free", tmp_path)), "corrected_since")
    assert "numbered and visits" in text


if __name__ == "__main__":
    for name in ("registered", "free"):
        if name == "registered":
            register(protocol(frames()), Path(name))
        benchtrial.run(protocol(frames()), out=name, jobs=1)
        stored(name).write_bytes(gzip.compress(Path(name, "study.sqlite").read_bytes()))
