"""Each row's value, against the change in the score when the row is counted once more."""

from dataclasses import replace

import numpy as np
import pytest

from benchtrial.measures import MEASURES
from benchtrial.measures.influence import has_row_values, row_values
from benchtrial.tasks import Prediction

CASES = [
    (name, classes)
    for name, measure in MEASURES.items()
    if measure.formula and measure.family != "survival"  # tests/survival has those
    for classes in ((0,) if measure.needs == "value" else (2, 3))
]


def tied_predictions(classes, rows=30):
    random = np.random.default_rng(classes)
    if not classes:
        truth = random.normal(size=rows)
        return truth, Prediction("value", truth + random.normal(size=rows))
    truth = random.choice(classes, rows, p=np.arange(classes, 0, -1) / (classes * (classes + 1) / 2))
    votes = random.integers(1, 5, (rows, classes)) + np.eye(classes)[truth]
    return truth, Prediction("probability", votes.argmax(axis=1), votes / votes.sum(axis=1, keepdims=True))


@pytest.mark.parametrize(("name", "classes"), CASES)
def test_a_rows_value_is_the_score_plus_its_derivative(name, classes):
    measure, (truth, prediction) = MEASURES[name], tied_predictions(classes)
    score, copies = measure.score(truth, prediction), np.tile(np.arange(len(truth)), 200)

    def with_one_more(row):
        rows = np.append(copies, row)
        by_class = prediction.by_class[rows] if classes else None
        return measure.score(truth[rows], Prediction(prediction.output, prediction.point[rows], by_class))

    expected = [score + (with_one_more(row) - score) * (len(copies) + 1) for row in range(len(truth))]
    values = row_values(measure, truth, prediction)
    assert values.mean() == pytest.approx(score)
    assert values == pytest.approx(expected, rel=0.01, abs=0.005)


def test_a_users_formula_has_no_row_values_under_a_built_in_name():
    assert has_row_values(MEASURES["auc"])
    assert not has_row_values(replace(MEASURES["auc"], formula=lambda truth, scores: 0.5))
    assert not has_row_values(MEASURES["seconds"])


@pytest.mark.parametrize(("name", "classes"), CASES)
def test_a_weight_counts_as_copies_of_the_row(name, classes):
    measure, (truth, prediction) = MEASURES[name], tied_predictions(classes)
    weights = np.arange(len(truth)) % 4
    rows = np.arange(len(truth)).repeat(weights)
    by_class = prediction.by_class[rows] if classes else None
    copies = row_values(measure, truth[rows], Prediction(prediction.output, prediction.point[rows], by_class))
    values = row_values(measure, truth, prediction, weights.astype(float))
    assert values.mean() == pytest.approx(copies.mean())
    influence = np.bincount(rows, copies - copies.mean(), len(truth)) / len(rows)
    assert (values - values.mean()) / len(truth) == pytest.approx(influence)
