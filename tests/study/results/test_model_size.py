import numpy as np
import pytest
from helpers import cli
from scipy import stats
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import benchtrial
from benchtrial.checks.few_rows import few_rows
from benchtrial.errors import BenchtrialError
from benchtrial.stats import model_size as riley
from benchtrial.tasks import Quantity, Survival, classes_task
from benchtrial.tasks.sample import Features, Sample

CENSORED = {"rate": 0.065, "mean_follow_up": 2.07, "horizon": 2}


@pytest.mark.parametrize(
    ("options", "rows", "by_criterion"),
    [
        ({"parameters": 24, "prevalence": 0.174, "r2": 0.288}, 662, {"shrinkage": 623, "overall_risk": 221}),
        ({"parameters": 24, "prevalence": 0.25, "r2": 0.288}, 623, {"overall_risk": 289}),
        ({"parameters": 25, "r2": 0.2, "mean": 1.9, "sd": 0.6}, 918, {"optimism": 401, "residual_sd": 259}),
        ({"parameters": 25, "r2": 0.051, **CENSORED}, 4286, {}),
        (
            {"prevalence": 0.018, "auc": 0.8, "ratio_width": 1, "slope_width": 1},
            4252,
            {"observed_expected": 905},
        ),
    ],
)
def test_the_rows_are_those_of_pmsampsize_and_pmvalsampsize(options, rows, by_criterion):
    result = benchtrial.power(**options)
    assert result.tables["power"]["rows"].item() == rows
    assert f"takes {rows:,} rows" in result.answer
    assert by_criterion.items() <= result.tables["criteria"].set_index("criterion")["rows"].to_dict().items()


def test_the_command_takes_an_auc_for_the_r2(tmp_path):
    printed = cli("power", "--parameters", 24, "--prevalence", 0.174, "--auc", 0.89, cwd=tmp_path).stdout
    assert "The AUC of 0.89 stands for a Cox-Snell R² of 0.29" in printed


def binormal(rows, auc, prevalence):
    random, apart = np.random.default_rng(0), 2**0.5 * stats.norm.ppf(auc)
    events = np.arange(rows) < prevalence * rows
    return random.normal(size=rows) + apart * events, events


def test_the_r2_of_an_auc_and_the_rows_for_a_slope_match_a_large_sample():
    marker, events = binormal(200_000, 0.8, 0.2)
    odds = LogisticRegression(C=1e9).fit(marker[:, None], events).decision_function(marker[:, None])
    gain = log_loss(events, np.full(len(events), 0.2)) - log_loss(events, expit(odds))
    assert riley.r2_of_auc(0.8, 0.2) == pytest.approx(1 - np.exp(-2 * gain), abs=0.004)
    design = np.column_stack([np.ones(len(odds)), odds])
    variance = np.linalg.inv(design.T * expit(odds) * expit(-odds) @ design / len(odds))[1, 1]
    needed = riley.to_validate_risks(0.8, 0.2, riley.Widths())["slope"]
    assert needed == pytest.approx(variance * (2 * 1.96 / 0.2) ** 2, rel=0.03)


def test_the_rows_to_validate_a_number_give_the_widths_that_were_asked():
    needed, random = riley.to_validate_numbers(0.5, riley.Widths()), np.random.default_rng(0)

    def drawn(rows):
        predicted = random.normal(size=(1000, rows))
        return predicted, predicted + random.normal(size=predicted.shape)

    predicted, actual = drawn(needed["r2"])
    r2 = 1 - ((actual - predicted) ** 2).mean(axis=1) / actual.var(axis=1)
    predicted, actual = drawn(needed["slope"])
    slopes = (predicted * actual).sum(axis=1) / (predicted**2).sum(axis=1)
    assert [2 * 1.96 * r2.std(), 2 * 1.96 * slopes.std()] == pytest.approx([0.1, 0.2], rel=0.07)


def test_a_censored_outcome_takes_a_c_index_and_can_be_validated():
    weak, strong = (benchtrial.power(parameters=10, auc=c, **CENSORED).tables["power"] for c in (0.65, 0.8))
    assert weak["rows"].item() > 3 * strong["rows"].item()
    validation = benchtrial.power(auc=0.8, **CENSORED)
    known = benchtrial.power(auc=0.8, prevalence=1 - np.exp(-0.13))
    assert validation.tables["power"]["rows"].item() == known.tables["power"]["rows"].item()
    assert "Recruit more" in validation.answer


@pytest.mark.parametrize("outcome", ["classes", "number", "censored"])
def test_the_guard_asks_for_the_rows_that_a_strong_model_would_need(outcome):
    status, times = np.arange(60) % 4 == 0, np.linspace(1, 9, 60)
    censored = np.column_stack([times, status])
    target, task, asked = {
        "classes": (status * 1, classes_task([0, 1]), {"prevalence": 0.25, "r2": riley.highest_r2(0.25) / 2}),
        "number": (times, Quantity(), {"mean": 5, "sd": 2, "r2": 0.5}),
        "censored": (
            censored,
            Survival.of(censored),
            {"rate": 0.05, "mean_follow_up": 5, "horizon": 5, "r2": riley.highest_censored_r2(0.25) / 2},
        ),
    }[outcome]
    sample = Sample(Features(np.zeros((60, 0)), (), ()), target, task)
    (told,) = few_rows(sample, 10)
    assert (
        told.values["needed"] == benchtrial.power(parameters=10, **asked).tables["criteria"]["rows"][:2].max()
    )
    assert not list(few_rows(sample, 2))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"parameters": 5, "r2": 0.2}, "Describe one outcome"),
        ({"parameters": 5, "r2": 0.2, "rate": 0.1}, "give mean_follow_up= and horizon= too"),
        ({"parameters": 5, "prevalence": 0.2, "r2": 0.2, "auc": 0.8}, "Give either r2= or auc="),
        ({"prevalence": 0.2, "r2": 0.2}, "To develop one, give parameters="),
        ({"parameters": 5, "prevalence": 17, "r2": 0.2}, "prevalence= must be a number above"),
        ({"parameters": 0, "prevalence": 0.2, "r2": 0.2}, "parameters= must be a number above 0"),
        ({"parameters": 5, "prevalence": 0.01, "r2": 0.2}, "If that is Nagelkerke's, give r2=0.0212"),
        ({"parameters": 5, "prevalence": 0.2, "r2": 0.2, "difference": 0.1}, "difference= has no part"),
        ({"parameters": 5, "r2": 0.1, **CENSORED, "rate": 6.5}, "events for each row"),
    ],
)
def test_a_mistaken_request_is_told_its_remedy(options, message):
    with pytest.raises(BenchtrialError, match=message):
        benchtrial.power(**options)
