"""A text column that all but names the subject is left out."""

import numpy as np
import pytest
from helpers import compare, shared, table


def left_out(frame, **options):
    reading = compare(frame, learners="logistic", repeats=1, **options).tables["reading"]
    return {value.split("'")[1] for value in reading.query("choice == 'column left out'")["value"]}


def people(rows_each):
    person = np.arange(80).repeat(rows_each)
    return table(len(person)).assign(
        chart=person,
        family=[f"fam{k}x" for k in person % 71],
        street=[f"st{k}x" for k in person % 30],
        ward=[f"w{k}x" for k in person % 8],
    )


@pytest.mark.parametrize(("rows_each", "options"), [(1, {"ignore": "chart"}), (6, {"group": "chart"})])
def test_levels_that_few_subjects_hold_make_an_id(rows_each, options):
    assert left_out(people(rows_each), **options) - {"chart"} == {"family", "street"}


def test_the_subjects_may_be_those_of_an_undeclared_id():
    assert left_out(people(6).rename(columns={"chart": "patient_id"})) == {"patient_id", "family", "street"}


def test_a_column_that_is_declared_a_feature_stays():
    assert left_out(people(2), group="chart", keep="family", categorical="street") == set()


def test_a_small_table_keeps_its_categories():
    assert left_out(table(24).assign(kind=list("abcdefgh") * 3)) == set()


@pytest.mark.parametrize("options", [{"group": "mrn"}, {}])
def test_the_cohort_loses_its_names_and_addresses(options):
    found = left_out(shared("../cases/safety/cohort.csv"), target="died", **options)
    assert found - {"mrn", "note"} == {"surname", "email", "postcode"}
