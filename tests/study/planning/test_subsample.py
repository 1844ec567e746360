import pytest
from helpers import cli_json, table

import benchtrial


def test_subsamples_vary_rows_and_features(tmp_path):
    table(300, signal=4, features=5).to_csv(tmp_path / "t.csv", index=False)
    arguments = ["--rows", "40,200", "--features", "1,5", "--feature-rows", 100, "--draws", 4]
    printed = cli_json("subsample", "t.csv", "--target", "y", *arguments, cwd=tmp_path)
    assert list(printed["subsamples"][0]) == ["vary", "size", "draw", "learner", "measure", "score"]
    result = benchtrial.load(tmp_path / "t-subsample-results")
    scores = (
        result.tables["subsamples"]
        .query("measure == 'auc' and learner == 'logistic'")
        .groupby(["vary", "size"])["score"]
    )
    assert scores.size().to_dict() == {
        ("features", 1): 4,
        ("features", 5): 4,
        ("rows", 40): 4,
        ("rows", 200): 4,
    }
    assert scores.min()["features", 1] < 0.7 < scores.min()["features", 5]
    assert "comparisons" not in result.tables


def test_the_defaults_are_the_papers_sizes():
    result = benchtrial.subsample(table(7400, features=20), "y", learners="logistic", draws=1, jobs=1)
    assert list(result.tables["subsamples"]["size"].unique()) == [
        1480,
        2515,
        3552,
        4587,
        5624,
        6660,
        4,
        6,
        8,
        11,
        13,
        16,
    ]


@pytest.mark.parametrize("asked", [{"rows": [91]}, {"features": [4]}, {"feature_rows": 1000}])
def test_a_subsample_larger_than_the_data_is_refused(asked):
    with pytest.raises(benchtrial.BenchtrialError, match="has 90 rows and 3 features"):
        benchtrial.subsample(table(), "y", **asked)
