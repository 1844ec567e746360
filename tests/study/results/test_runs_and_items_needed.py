"""`power` takes a pilot's runs and items, and says how many more a difference needs."""

import numpy as np
import pandas as pd
import pytest
from helpers import row
from scipy import stats

import benchtrial
from benchtrial import BenchtrialError
from benchtrial.stats.runs_and_items import Difference
from benchtrial.stats.runs_and_items_power import Components, Pilot, power_at


def analyzed(scores, **options):
    """The scores are by dataset, learner, seed and item."""
    names = ["dataset", "learner", "seed", "item"]
    levels = [[f"{name}{k}" for k in range(size)] for name, size in zip(names, scores.shape, strict=True)]
    frame = pd.DataFrame({"accuracy": scores.ravel()}, pd.MultiIndex.from_product(levels, names=names))
    frame = frame.reset_index()
    if scores.shape[3] == 1:
        return benchtrial.analyze(frame.drop(columns="item"), baseline="learner0", **options)
    if "group_column" in options:
        frame["passage"] = "p" + (frame["item"].str[4:].astype(int) // 5).astype(str)
    return benchtrial.analyze(frame, baseline="learner0", item_column="item", **options)


def crossed(rng, runs, items, run_sd, item_sd=0.05, datasets=1):
    scores = 0.5 + rng.normal(0, 0.05, (datasets, 2, runs, items))
    return (
        scores
        + rng.normal(0, run_sd, (datasets, 2, runs, 1))
        + rng.normal(0, item_sd, (datasets, 2, 1, items))
    )


def t_power(difference, error, freedom):
    critical = stats.t.isf(0.025, freedom)
    return stats.nct.sf(critical, freedom, difference / error) + stats.nct.sf(
        critical, freedom, -difference / error
    )


def plan(result, name):
    return row(result, "runs_and_items", plan=name)


def test_runs_alone_need_what_the_two_sample_t_test_does():
    runs = 0.8 + 0.01 * np.array([-1, 0, 1])
    result = benchtrial.power(0.01, pilot=analyzed(np.array([runs, runs + 0.004])[None, :, :, None]))
    found = plan(result, "more runs")
    # In R, power.t.test(n = 17, delta = 1, strict = TRUE) gives 0.8070, and 16 give 0.7814.
    assert (found.runs, found.baseline_runs, round(found.power, 4)) == (17, 17, 0.807)
    assert "17 runs of each learner (28 more in all)" in result.answer
    assert "nothing of more items" in result.answer
    assert "6 runs" in result.cautions[0]


def test_items_alone_need_what_the_paired_t_test_does():
    scores = crossed(np.random.default_rng(0), 1, 40, 0)
    sd, result = np.diff(scores[0, :, 0], axis=0).std(ddof=1), benchtrial.power(0.02, pilot=analyzed(scores))
    items = plan(result, "more items").items
    assert (
        t_power(0.02, sd / items**0.5, items - 1) >= 0.8 > t_power(0.02, sd / (items - 1) ** 0.5, items - 2)
    )
    assert "about the fitted models" in result.answer


def test_items_that_are_right_or_wrong_reach_their_power_in_simulation():
    scores = np.ones((1, 2, 1, 200))
    scores[0, 0, 0, :20] = scores[0, 1, 0, 20:40] = 0
    items = int(plan(benchtrial.power(0.04, pilot=analyzed(scores)), "more items").items)
    won, lost, _ = np.random.default_rng(0).multinomial(items, [0.12, 0.08, 0.8], 20_000).T
    assert np.mean((won - lost) ** 2 / (won + lost) > 3.8415) == pytest.approx(0.8, abs=0.015)


def test_clusters_come_whole_and_have_their_own_freedom():
    scores = crossed(np.random.default_rng(1), 1, 40, 0)
    sd = np.diff(scores[0, :, 0], axis=0).reshape(8, 5).mean(axis=1).std(ddof=1)
    found = plan(benchtrial.power(0.02, pilot=analyzed(scores, group_column="passage")), "more items")
    assert found.items == 5 * found.groups
    assert found.power == pytest.approx(t_power(0.02, sd / found.groups**0.5, found.groups - 1))


def test_the_power_of_crossed_runs_and_items_is_that_of_their_test():
    rng, pilot = np.random.default_rng(2), Components((3, 3), (0.02**2,) * 2, (0.05**2,) * 2, 20, 0.005, 12)
    rejected = []
    for _ in range(600):
        own, other = crossed(rng, 8, 60, 0.02)[0]
        found = Difference.on_items([own + 0.04, other], None).test(0.05)
        rejected.append(found.low > 0)
    expected = power_at(Pilot([pilot], np.zeros(1, int)).noise(8, 3), 0.04, 0.05)
    assert 0.7 < expected < 0.9
    assert np.mean(rejected) == pytest.approx(expected, abs=0.04)


@pytest.mark.parametrize(
    ("run_sd", "item_sd", "helps", "futile"), [(0.05, 0.01, "runs", "items"), (0.002, 0.1, "items", "runs")]
)
def test_it_says_which_helps_more(run_sd, item_sd, helps, futile):
    result = benchtrial.power(0.03, pilot=analyzed(crossed(np.random.default_rng(3), 5, 80, run_sd, item_sd)))
    assert f"More {helps} help more" in result.answer
    assert f"More {futile} alone cannot" in result.answer
    assert plan(result, f"more {helps}").power >= 0.8


def test_where_neither_suffices_it_gives_both():
    result = benchtrial.power(0.005, pilot=analyzed(crossed(np.random.default_rng(4), 5, 40, 0.03)))
    assert list(result.tables["runs_and_items"]["plan"]) == ["pilot", "both"]
    assert plan(result, "both").power == pytest.approx(0.8, abs=0.005)


@pytest.mark.parametrize("items", [1, 30])
def test_several_datasets_start_from_the_verdicts_own_error(items):
    pilot = analyzed(crossed(np.random.default_rng(5), 4, items, 0.03, 0.05 * (items > 1), datasets=3))
    result, verdict = benchtrial.power(0.5, pilot=pilot), row(pilot, "comparisons")
    reach = (verdict.high - verdict.low) / 2
    assert 1.96 < reach / plan(result, "pilot").standard_error < 2.4
    assert "That is enough" in result.answer
    assert len(result.tables["power"]) == 1


def test_a_verdict_about_new_datasets_needs_datasets():
    pilot = analyzed(crossed(np.random.default_rng(6), 3, 1, 0.03, datasets=3), scope="population")
    assert "datasets by the exact t" in benchtrial.power(0.02, pilot=pilot).answer


def test_a_pilot_without_noise_is_refused():
    same = np.tile(np.arange(40) % 2, (1, 2, 1, 1))
    with pytest.raises(BenchtrialError, match="does not show the noise"):
        benchtrial.power(0.02, pilot=analyzed(same))
