"""Which of two classes is the positive one."""

import numpy as np
import pandas as pd
import pytest
from helpers import compare, shared, table
from saved_tables import load

from benchtrial.datasets.target import read_classes


def positive(labels, counts, codes=None):
    cells = np.repeat(labels, counts)
    column = pd.Categorical(cells) if isinstance(labels[0], str) else cells.astype(float)
    numbers, classes = read_classes("y", column, None, codes or {})
    assert numbers.tolist() == [int(str(cell) == classes[1]) for cell in cells.tolist()]
    return classes[1]


@pytest.mark.parametrize(
    "labels",
    [
        *[
            (1, 2),
            (0, 1),
            (-1, 1),
            (-1, 0),
            (2, 4),
            (9, 10),
            (0.5, 1.5),
            ("9", "10"),
            ("1", "2"),
            ("0", "1+"),
        ],
        *[("negative", "positive"), ("Neg", "Pos"), ("no", "maybe"), ("N", "Y"), ("N", "P"), ("F", "T")],
        *[("tested_negative", "tested_positive"), ("no-recurrence", "recurrence"), ("nonspam", "spam")],
        *[("Not readmitted", "Readmitted"), ("absent", "present"), ("ER-", "ER+"), ("none", "mild")],
        *[("alive", "dead"), ("control", "case"), ("benign", "malignant"), ("other", "yes"), ("nein", "ja")],
    ],
)
@pytest.mark.parametrize("counts", [(3, 7), (7, 3), (5, 5)])
def test_the_meaning_decides_however_common_the_class(labels, counts):
    assert positive(labels, counts) == positive(labels[::-1], counts) == str(labels[1])


@pytest.mark.parametrize(
    "labels", [("cat", "dog"), ("F", "M"), ("N", "S"), ("north", "south"), ("No. 1", "No. 2")]
)
def test_of_neutral_words_it_is_the_rarer(labels):
    assert (positive(labels, (3, 7)), positive(labels, (7, 3))) == labels


def test_a_label_that_denies_outranks_its_code():
    assert positive(("yes", "no"), (7, 3), {"yes": "1", "no": "2"}) == "yes"
    assert positive(("positive", "negative"), (7, 3), {"positive": "0", "negative": "1"}) == "positive"
    assert positive(("dead", "alive"), (3, 7), {"dead": "0", "alive": "1"}) == "alive"


def test_the_choice_changes_no_score_of_the_published_studies():
    learners = {"lr": "logistic", "rf": {"method": "forest", "params": {"n_estimators": 2}}}
    one, other = (
        compare(table(), positive=label, learners=learners).tables["scores"][["accuracy", "auc", "brier"]]
        for label in ("yes", "no")
    )
    pd.testing.assert_frame_equal(one, other)


def test_the_status_of_the_lung_cancer_data():
    assert load(shared("../cases/clinical/status_1_2.csv"), target="status").task.classes == ("1", "2")
