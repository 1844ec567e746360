"""The first paper's own scores give the first paper's tables."""

import pytest
from helpers import row, shared

import benchtrial


def analyzed(**options):
    scores, meta = (shared(f"published/forest-vs-logistic-{name}.csv") for name in ("scores", "meta"))
    as_published = {"test": "t-and-bootstrap", "independent_datasets": True}
    return benchtrial.analyze(scores, meta=meta, baseline="lr", **as_published | options)


@pytest.fixture(scope="module")
def result():
    return analyzed(cuts={"n": [100, 500, 2000]})


def test_flow_and_failures(result):
    assert (len(result.tables["flow"]), result.tables["flow"]["analysed"].sum()) == (278, 260)
    assert result.tables["failures"]["learner"].value_counts().to_dict() == {"lr": 18, "rf": 3}


@pytest.mark.parametrize(
    ("measure", "means", "bca", "counts"),
    [
        ("accuracy", [0.82033, 0.85219], (0.024, 0.042), (173, 7, 80)),
        ("auc", [0.82407, 0.86695], (0.032, 0.055), (184, 8, 68)),
        ("brier", [0.13109, 0.10319], (-0.036, -0.022), (185, 0, 75)),
    ],
)
def test_table_3(result, measure, means, bca, counts):
    found = row(result, "comparisons", measure=measure)
    assert [
        round(row(result, "performance", measure=measure, learner=name).mean, 5) for name in ("lr", "rf")
    ] == means
    assert (found.bca_low, found.bca_high) == pytest.approx(bca, abs=0.002)
    assert (found.wins, found.ties, found.losses) == counts


def test_table_4_and_the_figures(result):
    rho = result.tables["correlations"].query("measure == 'accuracy'")["rho"]
    assert list(rho) == pytest.approx(
        [0.0819, 0.3233, 0.1018, 0.2671, 0.1118, 0.2389, -0.0707, 0.2272, 0.0175], abs=0.0006
    )
    assert list(
        result.tables["subgroups"].query("measure == 'accuracy' and side == 'at least'")["datasets"]
    ) == [212, 122, 67]
    assert row(result, "meta_learning").mse == pytest.approx(0.0043, abs=0.0003)


def test_robustness(result):
    plain, families = (row(result, "robustness", kind=kind) for kind in ("as analysed", "families"))
    assert row(result, "robustness", kind="favourable").removed == pytest.approx(50, abs=2)
    assert families.families == 194
    joined = row(analyzed(independent_datasets=False), "comparisons", measure="accuracy")
    assert (joined.low, joined.high, joined.verdict) == (families.low, families.high, "better")
    assert families.high - families.low > plain.high - plain.low


def test_a_replay_stops_early_and_leaves_the_answer_alone(result):
    replayed = analyzed(looks=5)
    last = row(replayed, "looks", stop=True)
    assert (last.datasets <= 104, last.exploratory, replayed.answer) == (True, True, result.answer)


def test_the_default_test_finds_the_same():
    found = row(analyzed(test=None), "comparisons", measure="accuracy")
    assert (found.test, found.verdict) == ("guarded-t", "better")
    assert (found.low, found.high) == pytest.approx((0.024, 0.042), abs=0.002)
