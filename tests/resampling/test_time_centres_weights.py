import numpy as np
import pandas as pd
import pytest
from helpers import row, table
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.metrics import brier_score_loss, roc_auc_score

import benchtrial
from benchtrial import BenchtrialError
from benchtrial.datasets.loading import Needs, load_dataset
from benchtrial.protocol.sections import DatasetFile

TINY = {"method": "forest", "params": {"n_estimators": 10}}


def compare(frame, first="logistic", **options):
    return benchtrial.compare(frame, "y", **{"learners": {first: first, "forest": TINY}, "jobs": 1} | options)


def load(frame, **keys):
    return load_dataset("table", frame, DatasetFile(file=frame, target="y", **keys), Needs(examine=True))


def drifting(rows=240):
    random = np.random.default_rng(0)
    x = np.linspace(0, 6, rows) + random.normal(0, 0.05, rows)
    y = x + np.sin(5 * x) / 3 + random.normal(0, 0.1, rows)
    return pd.DataFrame({"day": pd.date_range("2020-01-01", periods=rows), "x": x, "y": y})


def test_time_prefers_the_learner_that_extrapolates(tmp_path):
    shuffled = drifting().sample(frac=1, random_state=0)
    at_random = compare(shuffled, "linear", repeats=1, measure="rmse")
    assert at_random.verdict == "better"
    assert 'time="day"' in row(at_random, "notices", code="dated_rows").text

    rolling = compare(shuffled, "linear", time="day", measure="rmse", out=tmp_path)
    assert row(rolling, "per_dataset", measure="rmse").difference > 0
    assert list(rolling.tables["periods"]["training_rows"]) == [120, 144, 168, 192, 216]
    assert compare(drifting(), "linear", time="day", measure="rmse").answer == rolling.answer
    assert "dated_rows" not in set(rolling.tables["notices"]["code"])
    page = (tmp_path / "report.html").read_text()
    assert "temporal validation" in page
    assert "ignore time" not in page


def test_a_steady_trend_gives_the_line_the_verdict():
    frame = drifting().assign(y=lambda own: own["x"] + np.random.default_rng(1).normal(0, 0.1, len(own)))
    assert compare(frame, "linear", time="day").verdict == "worse"


class Witness(RegressorMixin, BaseEstimator):
    """Writes down the last time that it trained on, and the first that it was asked about."""

    def __init__(self, path="", knob=0):
        self.path, self.knob = path, knob

    def fit(self, rows, target):
        self.last_ = np.asarray(rows)[:, -1].max()
        return self

    def predict(self, rows):
        with open(self.path, "a") as file:
            print(self.last_, np.asarray(rows)[:, -1].min(), file=file)
        return np.zeros(len(rows))


def test_no_training_row_is_later_than_a_test_row_in_tuning_too(tmp_path):
    frame = drifting().assign(day=np.arange(240) // 4).sample(frac=1, random_state=0)
    tuned = {"method": Witness, "params": {"path": str(tmp_path / "log")}, "tune": {"knob": [0, 1]}}
    compare(frame, learners={"witness": tuned}, time="day", keep="day", origins=3, gap=2)
    last_trained, first_tested = np.loadtxt(tmp_path / "log").T
    assert len(last_trained) == 3 * (2 * 3 + 1)
    assert (first_tested - last_trained == 3).all()


def test_one_period_gives_no_verdict():
    result = compare(drifting(), "linear", time="day", origins=1)
    assert result.verdict == "not assessable"
    assert "a test needs 3 periods" in result.answer


@pytest.mark.parametrize(
    "written",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%Y",
        "%d/%m/%y",
        "%d-%b-%y",
        "%B %d, %Y",
        "%Y%m%d",
        "%Y/%m/%d",
        "%Y-%m-%dT%H:%M:%SZ",
        "%d%b%Y",
    ],
)
def test_dates_are_read_however_they_are_written(written, tmp_path):
    frame = drifting(60)
    frame.assign(day=frame["day"].dt.strftime(written)).to_csv(tmp_path / "series.csv", index=False)
    read = load(tmp_path / "series.csv", time="day")
    assert read.rows().times.tolist() == list(range(18262, 18322))
    assert read.timing.periods[0].name == "2020-01-31 to 2020-02-05"


@pytest.mark.parametrize(
    ("times", "keys", "message"),
    [
        (["01/02/2020", "03/02/2020", "05/04/2020"], {}, "none shows whether the day or the month"),
        (["13/02/2020", "02/14/2020"], {}, "has the day first in"),
        (["20-01-15", "21-03-15"], {}, "may begin with the year"),
        (["March", "April"], {}, "no date with a year"),
        (["2020-01-01", "2020-02-31"], {}, "'2020-02-31'"),
        ([1, 2, None], {}, "is blank in 20 rows, first in data row 3"),
        ([2020], {}, "has one value"),
        ([1, 2, 3], {"origins": 3}, "at most origins=2"),
        ([1, 2, 3], {"gap": 5}, "Give a smaller gap"),
        ([1, 2, 3], {"group": "x"}, "No row is left to train on"),
    ],
)
def test_times_that_cannot_be_used_are_refused(times, keys, message):
    frame = drifting(60).assign(day=pd.Series(times * 60)[:60], x=np.arange(60) // 3, z=np.sin(np.arange(60)))
    with pytest.raises(BenchtrialError, match=message):
        load(frame, time="day", **keys)


@pytest.mark.parametrize(
    ("call", "keys", "message"),
    [
        (benchtrial.compare, {"time": "x0", "centre": "x1"}, "Give one"),
        (benchtrial.compare, {"gap": 3}, "goes with time="),
        (benchtrial.compare, {"centre": "y"}, "named twice"),
        (benchtrial.compare, {"weights": "x0"}, "below zero"),
        (benchtrial.explain, {"time": "x0"}, "goes with compare alone"),
    ],
)
def test_options_that_make_no_design_are_refused(call, keys, message):
    with pytest.raises(BenchtrialError, match=message):
        call(table(), "y", **keys)


def hospitals(count):
    return table(40 * count).assign(site=[f"site {k % count + 1}" for k in range(40 * count)])


def test_each_centre_is_left_out_once(tmp_path):
    frame = hospitals(11)
    result = compare(frame, centre="site", repeats=3, out=tmp_path)
    centres, verdict = result.tables["centres"], row(result, "per_dataset", measure="auc")
    assert list(centres["centre"]) == [f"site {k}" for k in range(1, 12)]
    own = frame["site"] == "site 10"
    apart = compare(frame[~own].drop(columns="site"), test_data=frame[own], learners="logistic")
    assert row(result, "centres", centre="site 10").baseline_score == pytest.approx(row(apart, "scores").auc)
    assert (verdict.test, verdict.difference) == (
        "hartung-knapp",
        pytest.approx(centres.eval("weight * difference").sum()),
    )
    spread = row(result, "heterogeneity")
    assert spread.new_centre_low < verdict.low < verdict.high < spread.new_centre_high
    assert "repeats=" in row(result, "notices", code="random_keys_unused").text
    assert "At a new centre" in (tmp_path / "report.html").read_text()
    pd.testing.assert_frame_equal(benchtrial.load(tmp_path).tables["centres"], centres)


def test_four_centres_give_scores_and_no_verdict():
    result = compare(hospitals(4), centre="site")
    assert "a verdict needs 5 centres" in result.answer
    assert result.tables["centres"]["low"].notna().sum() == 4
    assert result.tables["heterogeneity"].empty


def test_a_group_at_two_centres_never_trains_the_fit_that_it_tests():
    frame = hospitals(5).assign(patient=[0, 0, *range(1, 199)])
    dataset = load(frame, centre="site", group="patient")
    assert [part.training_rows for part in dataset.centres.parts] == [159, 159, 160, 160, 160]


def test_the_figures_of_centres_and_periods_are_drawn():
    from benchtrial.report.drawing import Figure
    from benchtrial.report.rendering import render
    from benchtrial.report.sections.one_table import designs

    for section, result, shown in (
        (designs.centres, compare(hospitals(5), centre="site"), b"A new centre"),
        (designs.periods, compare(drifting(), "linear", time="day"), b"2020-04-"),
    ):
        (figure,) = (block for block in section(result._report) if isinstance(block, Figure))
        assert shown in render(figure, ["svg"])["svg"]


@pytest.mark.parametrize(
    "design",
    [
        {"folds": 2, "repeats": 2},
        {"holdout": 0.5},
        {"split_column": "test"},
        {"time": "test"},
        {"centre": "test"},
    ],
)
def test_weights_change_the_scores_and_not_the_fits(design, tmp_path):
    frame = table(60).assign(test=np.arange(60) % 2, w=np.random.default_rng(0).integers(5, size=60))
    result = compare(frame, weights="w", out=tmp_path, **design)
    plain = row(compare(frame, ignore="w", **design), "scores", learner="logistic", repeat=1, fold=1)
    own = pd.read_csv(tmp_path / "predictions.csv").query(
        "learner == 'logistic' and repeat == 1 and fold == 1"
    )
    arguments, weights = (own["actual"] == "yes", own["probability"]), frame["w"].to_numpy()[own["row"] - 1]
    assert plain.brier == pytest.approx(brier_score_loss(*arguments))
    score = row(result, "scores", learner="logistic", repeat=1, fold=1)
    assert score.auc == pytest.approx(roc_auc_score(*arguments, sample_weight=weights))
    assert score.brier == pytest.approx(brier_score_loss(*arguments, sample_weight=weights))
    assert not result.tables["per_dataset"]["test"].astype(str).str.contains("delong|mcnemar").any()
    assert "weighted by w" in result.answer or result.verdict == "not assessable"
    assert "not in the fits" in row(result, "notices", code="weighted_scores").text
    assert benchtrial.load(tmp_path).answer == result.answer
