import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from helpers import compare, shared, table


def coefficients(frame, **options):
    found = compare(frame, **{"learners": "logistic", "repeats": 1} | options).tables["coefficients"]
    return found.assign(term=found["level"].fillna(found["feature"]))


@pytest.mark.parametrize("usual", [0, 1, 2000])
def test_the_other_terms_are_those_of_the_rows_that_are_not_separated(tmp_path, usual):
    frame = table(200).assign(shock=usual)
    frame.loc[frame.index[frame["y"] == "yes"][:9], "shock"] = usual + 1
    found = coefficients(frame, out=tmp_path).set_index("term")
    rest = frame[frame["shock"] == usual]
    expected = sm.Logit(rest["y"] == "yes", sm.add_constant(rest[["x0", "x1", "x2"]])).fit(disp=0)
    assert list(found.index[found["separated"]]) == ["(intercept)"] * (usual > 0) + ["shock"]
    assert found.loc["shock", ["estimate", "odds_ratio", "se"]].isna().all()
    assert list(found.loc["x0":"x2", "estimate"]) == pytest.approx(list(expected.params[1:]), rel=1e-4)
    assert list(found.loc["x0":"x2", "se"]) == pytest.approx(list(expected.bse[1:]), rel=1e-4)
    assert "no finite odds ratio for shock" in (tmp_path / "report.html").read_text()


def test_with_complete_separation_no_term_has_a_ratio():
    frame = table(100).assign(y=lambda own: np.where(own["x0"] + own["x1"] > 0, "yes", "no"))
    found = coefficients(frame)
    assert found["separated"].all()
    assert found["odds_ratio"].isna().all()


def test_a_level_that_lacks_one_of_three_classes_is_separated_for_that_class_alone():
    random = np.random.default_rng(0)
    frame = table(300).assign(y=random.choice(list("abc"), 300), ward=random.choice(["east", "west"], 300))
    frame.loc[(frame["ward"] == "west") & (frame["y"] == "c"), "y"] = "b"
    found = coefficients(frame)
    assert found.loc[found["separated"], ["outcome", "term"]].to_numpy().tolist() == [["c", "west"]]
    assert found.loc[~found["separated"], "se"].between(0.05, 0.5).all()


def test_the_case_of_one_separated_term():
    found = coefficients(pd.read_csv(shared("../cases/clinical/one_separated_term.csv"))).set_index("term")
    assert list(found.loc[["x", "z"], "se"]) == pytest.approx([0.246, 0.193], abs=5e-4)
    assert list(found.index[found["separated"]]) == ["shock"]
