import numpy as np
import pandas as pd
import pytest
from helpers import compare, row, table
from statsmodels.duration.survfunc import SurvfuncRight

import benchtrial
from benchtrial.report.sections import sections_of, tables_in


def cohort(rows=120, seed=0):
    frame = table(rows, seed, features=1).assign(
        ward=np.resize(["north", "south"], rows), smoker=np.arange(rows) % 3 // 2
    )
    frame.loc[:9, "x0"] = np.nan
    return frame


def shown(result, name):
    return next(one for one in tables_in(sections_of(result._shared)) if one.name == name)


@pytest.fixture(scope="module")
def validated(tmp_path_factory):
    first, second, out = cohort(), cohort(80, 1), tmp_path_factory.mktemp("study")
    first.loc[20:22, "y"], second.loc[30:36, "y"] = None, None
    first.loc[50:51, "ward"] = "Quarantine-7"
    result = compare(first, test_data=second, learners="logistic", out=out, repeats=None)
    return result, first.dropna(subset="y"), second.dropna(subset="y")


def test_each_column_is_described_by_cohort_and_outcome(validated):
    result, *cohorts = validated
    for name, frame in zip(("training", "test"), cohorts, strict=True):
        own, cell = frame[frame["y"] == "yes"], {"cohort": name, "outcome": "yes"}
        number = row(result, "participants", column="x0", **cell)
        quartiles = [number.lower_quartile, number.median, number.upper_quartile]
        assert quartiles == pytest.approx(list(own["x0"].quantile([0.25, 0.5, 0.75])))
        assert (number.rows, number.missing) == (len(own), own["x0"].isna().sum())
        assert row(result, "participants", level="north", **cell).share == (own["ward"] == "north").mean()
        assert row(result, "participants", column="smoker", **cell).count == own["smoker"].sum()
    stored = benchtrial.load(result.directory).tables["participants"]
    pd.testing.assert_frame_equal(stored, result.tables["participants"])


def test_each_file_has_its_flow(validated):
    result, first, second = validated
    flow = result.tables["row_flow"].set_index("cohort")[["rows", "no_target", "analysed", "events"]]
    assert list(flow.loc["training"]) == [120, 3, 117, (first["y"] == "yes").sum()]
    assert list(flow.loc["test"]) == [80, 7, 73, (second["y"] == "yes").sum()]


def test_a_rare_level_is_only_in_the_users_own_table(validated):
    result = validated[0]
    assert "Quarantine-7" in (result.directory / "tables/participants.csv").read_text()
    assert "ward = north" in (result.directory / "export/participants.md").read_text()
    for path in [result.directory / "report.html", *result.directory.glob("export/*")]:
        assert "Quarantine" not in path.read_text()


def test_no_figure_rests_on_a_few_subjects_however_many_rows_they_have():
    frame = cohort().assign(patient=np.arange(120) // 6, dose=np.nan, implant=0)
    frame.loc[:11, "dose"], frame.loc[:5, "implant"] = 777 + np.arange(12) / 100, 1
    frame["y"] = np.where(frame["patient"] >= 18, "odd", frame["y"])
    result = compare(frame, group="patient", learners="logistic", folds=2, repeats=1)
    assert result.tables["participants"].query("column == 'dose'")["median"].max() > 777
    lines = {line[0]: line[1:] for line in shown(result, "participants").rows}
    assert set(lines["dose"]) == {"–"}
    assert lines["implant = 1"][0] == "–"
    assert "odd" not in str(shown(result, "participants"))


def test_censored_rows_are_described_by_status_with_their_follow_up():
    frame = cohort().assign(
        years=np.linspace(0.1, 9, 120), risk=np.linspace(0.9, 0.1, 120), y=np.arange(120) % 2
    )
    result = compare(frame, follow_up="years", learners="column:risk", repeats=None)
    assert row(result, "participants", role="follow_up", outcome="1").median == frame["years"][1::2].median()
    flow, still_followed = row(result, "row_flow"), SurvfuncRight(frame["years"], 1 - frame["y"])
    assert (flow.events, flow.total_follow_up) == (60, pytest.approx(frame["years"].sum()))
    assert flow.median_follow_up == still_followed.quantile(0.5)


def test_the_rows_are_set_against_rileys_criteria_at_the_score_reached(validated):
    result, first, second = validated
    needed, auc = (
        result.tables["rows_needed"].groupby("purpose"),
        row(result, "performance", measure="auc").mean,
    )
    for purpose, frame, more in (("development", first, {"parameters": 4}), ("validation", second, {})):
        planned = benchtrial.power(prevalence=(frame["y"] == "yes").mean(), auc=auc, **more)
        assert list(needed.get_group(purpose)["needed"]) == list(planned.tables["criteria"]["rows"])
        assert set(needed.get_group(purpose)["rows"]) == {len(frame)}


def test_the_checklist_has_every_item_and_names_only_sections_that_are_there(validated):
    given = compare(cohort().assign(risk=np.linspace(0.1, 0.9, 120)), learners="column:risk", repeats=None)
    for result, fitted in ((validated[0], True), (given, False)):
        sections, rows = sections_of(result._shared), shown(result, "checklist").rows
        numbers = {int(part.strip(" abcdefg")) for line in rows for part in line[0].split(",")}
        assert numbers == set(range(1, 28))
        for _, _, where, todo in rows:
            assert where or todo
            for title in sorted(sections, key=len, reverse=True):
                where = where.replace(title, "")
            assert not where.replace("and", "").strip(", ")
        assert ("Coefficients" in next(line for line in rows if line[0] == "22")[2]) == fitted
