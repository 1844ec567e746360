import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from helpers import compare, row, table
from scipy.stats import norm
from sklearn.neighbors import KNeighborsClassifier

import benchtrial
from benchtrial import BenchtrialError
from benchtrial.study.instability import instability_of


def test_a_lines_predictions_move_by_their_standard_errors():
    train, test = (table(200, seed).drop(columns="y") for seed in (0, 1))
    result = benchtrial.compare(train, "x0", test_data=test, learners="linear", instability=200, jobs=1)
    errors = smf.ols("x0 ~ x1 + x2", train).fit(cov_type="HC0").get_prediction(test).se_mean
    assert row(result, "instability").mean_change == pytest.approx(
        errors.mean() * np.sqrt(2 / np.pi), rel=0.1
    )


def test_the_share_that_crosses_and_the_bands():
    random = np.random.default_rng(0)
    usual = random.uniform(0.2, 0.8, 400)
    found = instability_of("", usual, usual + random.normal(0, 0.05, (200, 400)), None, [0.3], 5)
    assert found.crossing[0][1] == pytest.approx(norm.cdf(-abs(usual - 0.3) / 0.05).mean(), abs=0.003)
    bands = np.array(found.bands)
    assert np.mean(bands[:, 1:] - bands[:, :1], axis=0) == pytest.approx(
        0.05 * norm.ppf([0.025, 0.25, 0.75, 0.975]), abs=0.003
    )
    assert not set(bands[:, 0]) & set(usual)
    assert len(instability_of("", usual, usual[None], np.arange(400) % 4, [], 5).bands) == 0


def test_a_refit_predicts_no_row_that_it_remembers():
    """On noise, the nearest neighbour of a drawn row is itself, and so would seem to know its class."""
    frame = table(120, signal=0)
    learners = {"nearest": KNeighborsClassifier(1)}
    found = row(compare(frame, learners=learners, instability=20, threshold=0.5, repeats=1), "instability")
    assert found.refits == 20
    assert 0.05 < found.crossing < 0.2


def test_the_refits_are_stored_and_not_made_again(tmp_path, monkeypatch):
    options = {
        "learners": "logistic",
        "instability": 20,
        "threshold": [0.2, 0.4],
        "out": tmp_path,
        "repeats": 1,
    }
    first = compare(table(), **options)
    monkeypatch.delattr("benchtrial.study.running.refits.refitted")
    compare(table(), **options)
    for name in ("instability", "instability_bands"):
        assert len(first.tables[name]) > 1
        pd.testing.assert_frame_equal(benchtrial.load(tmp_path).tables[name], first.tables[name])
    assert "Crossing" in (tmp_path / "report.html").read_text()


def test_several_classes_are_refused():
    with pytest.raises(BenchtrialError, match="has 3 classes"):
        compare(table().assign(y=list("abc") * 30), instability=20)
