import numpy as np
import pandas as pd
import pytest
from helpers import row, table
from sklearn.metrics import r2_score

import benchtrial
from benchtrial.datasets.loading import Needs, load_dataset
from benchtrial.protocol.sections import DatasetFile


def codes(frame, target="y", **keys):
    entry = DatasetFile(file=frame, target=target, **keys)
    return {one.code for one in load_dataset("table", frame, entry, Needs(examine=True)).notices}


def test_a_follow_up_time_is_not_taken_for_the_calendar_in_silence():
    frame = table(200).rename(columns={"y": "status"})
    days = np.random.default_rng(0).exponential(300, 200).round()
    assert "time_is_follow_up" in codes(frame.assign(futime=days), "status", time="futime")
    assert "time_is_follow_up" not in codes(frame.assign(admitted=days), "status", time="admitted")


def test_a_second_table_in_other_units_gets_a_caution():
    frame = table(200).assign(glucose=lambda own: 120 + 20 * own["x0"], part=["train", "test"] * 100)
    assert "beyond_training" not in codes(frame, split_column="part")
    frame.loc[frame["part"] == "test", "glucose"] /= 18
    assert "beyond_training" in codes(frame, split_column="part")


def test_counts_as_weights_get_a_caution():
    counts = np.resize([1, 5, 12], 90)
    assert "weights_are_counts" in codes(table(90).assign(Freq=counts), weights="Freq")
    assert "weights_are_counts" not in codes(table(90).assign(w=counts), weights="w")


def test_knowing_no_feature_is_scored_in_each_centre_as_the_learners_are():
    random, site = np.random.default_rng(0), np.repeat(range(4), 30)
    frame = pd.DataFrame({"x": random.normal(size=120), "site": site, "y": random.normal(site)})
    result = benchtrial.compare(frame, "y", centre="site", learners=["linear", "ridge"], jobs=1)
    each = [r2_score(own, np.full(30, frame["y"].mean())) for _, own in frame.groupby("site")["y"]]
    assert row(result, "yardstick", measure="r2").score == pytest.approx(np.mean(each))
    assert list(result.tables["centres"]["weight"]) == pytest.approx([0.25] * 4)
