"""The cost of a change: a way of splitting is one class and one entry."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from helpers import compare, protocol, row, run, stored_jobs, table
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import benchtrial
from benchtrial.learners.methods import LinearMethod
from benchtrial.notices import Notice
from benchtrial.resampling import registry as ways
from benchtrial.resampling.base import Resampling


@dataclass(frozen=True)
class Strides(Resampling):
    """Its training and test rows neither cover the table nor complement each other."""

    stride: int

    name, version = "strides", 1

    @classmethod
    def asked_for(cls, keys, dataset):
        return cls(4)

    def ids(self):
        return [(0, 0), (0, 1)]

    def split(self, sample, name, seed):
        place = np.arange(len(sample.target)) % self.stride
        return [(split, place == split[1], place == split[1] + 1) for split in self.ids()]

    def methods(self, datasets):
        return Notice("strides", "method", "Every fourth row trained, and the next one was tested.")

    def test(self, learner, baseline, analysis):
        return f"strides of {len(learner.tested()[0].rows)} rows have no test"


def test_a_toy_way_of_splitting_runs_through_to_the_report(monkeypatch, tmp_path):
    monkeypatch.setattr(ways, "RESAMPLINGS", [Strides, *ways.RESAMPLINGS])
    frame, out = table(200, signal=1), tmp_path / "out"
    result = compare(frame, out=out)

    train, test = frame[1::4], frame[2::4]
    model = LogisticRegression(C=1e12, tol=1e-10).fit(train.drop(columns="y"), train["y"])
    expected = roc_auc_score(test["y"], model.predict_proba(test.drop(columns="y"))[:, 1])
    assert row(result, "scores", learner="logistic", fold=2).auc == pytest.approx(expected)
    assert set(pd.read_csv(out / "predictions.csv")["row"] % 4) == {2, 3}
    assert "strides of 50 rows have no test" in result.answer
    assert benchtrial.load(out).answer == result.answer
    assert "Every fourth row trained" in (out / "report.html").read_text()


def test_a_raised_version_refits_one_learner_as_our_correction(data, monkeypatch, tmp_path):
    from benchtrial.api import register

    register(benchtrial.Protocol(**protocol(data)), out := tmp_path / "out")
    run(protocol(data), out=out)
    before = stored_jobs(out)
    monkeypatch.setattr(LinearMethod, "behaviour", lambda self, *_: {"logistic": 99})
    result = run(protocol(data), out=out)
    assert stored_jobs(out) - before == 3 * 6
    assert result.tables["deviations"].empty
    assert row(result, "notices", code="corrected").learner == "lr"
    assert not any("versions" in caution for caution in result.cautions)
    assert "our correction" in (out / "report.html").read_text()
