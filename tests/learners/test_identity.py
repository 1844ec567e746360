"""Stored scores are reused while the learner is the same, and only then."""

import numpy as np
import pytest
from helpers import row, table
from scipy.stats import loguniform, randint
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RandomizedSearchCV
from sklearn.tree import DecisionTreeClassifier

import benchtrial

CUT = """
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
{top}

class Cut(ClassifierMixin, BaseEstimator):
    at = 0

    def fit(self, X, y):
        {inside}
        self.classes_, self.at_ = np.unique(y), {value}
        return self

    def predict(self, X):
        return self.classes_[(X[:, 0] > self.at_).astype(int)]
"""
SCORED = """
from sklearn.dummy import DummyClassifier
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV
from scoring import score

def make():
    return GridSearchCV(DummyClassifier(strategy="constant"), {"constant": [0, 1]}, scoring=make_scorer(score), cv=2)
"""
FILES = {
    "imported.py": CUT.format(top="from settings import AT", inside="", value="AT"),
    "lazy.py": CUT.format(top="", inside="from later import AT", value="AT"),
    "read.py": CUT.format(
        top="from pathlib import Path\nAT = float(Path(__file__).with_name('at.txt').read_text())",
        inside="",
        value="AT",
    ),
    "plain.py": CUT.format(top="AT = 0", inside="", value="AT + self.at"),
    "scored.py": SCORED,
}
CHANGED = ["imported", "lazy", "read", "scorer", "attribute", "frozen"]
UNCHANGED = ["plain", "search", "same frozen"]


def study(folder, at):
    for name, text in FILES.items():
        (folder / name).write_text(text)
    for name in ("settings.py", "later.py"):
        (folder / name).write_text(f"AT = {at}")
    (folder / "at.txt").write_text(str(at))
    (folder / "scoring.py").write_text(
        f"def score(truth, predicted):\n    return predicted.mean() * ({at} - 1)"
    )
    notebook = {"__name__": "__main__"}
    exec(CUT.format(top="", inside="", value="self.at"), notebook)
    moved = notebook["Cut"]()
    moved.at = at

    def trained(flip):
        other = table(40, seed=1)
        return FrozenEstimator(
            DecisionTreeClassifier(random_state=0).fit(other.iloc[:, :3].values, (other["y"] == "yes") ^ flip)
        )

    space = {"C": loguniform(0.1, 10), "max_iter": randint(100, 200)}
    learners = {name: f"{name}.Cut" for name in ("imported", "lazy", "read", "plain")}
    learners |= {
        "scorer": "scored.make",
        "attribute": moved,
        "frozen": trained(bool(at)),
        "same frozen": trained(False),
    }
    return benchtrial.Protocol(
        datasets=[{"file": table().assign(y=lambda own: (own["y"] == "yes").astype(int)), "name": "d"}],
        learners=learners | {"search": RandomizedSearchCV(LogisticRegression(), space, n_iter=2, cv=2)},
        resampling={"folds": 2, "repeats": 1},
        analysis={"measures": ["accuracy"], "baseline": "plain"},
    )


@pytest.fixture(scope="module")
def twice(tmp_path_factory):
    """The fits that a second run kept, by learner, and its result."""
    folder, results = tmp_path_factory.mktemp("identity"), []
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr("benchtrial.report.files.render", lambda figure, formats: dict.fromkeys(formats, b""))
        for at in (0, 2.5):
            np.random.seed(int(at))  # as in another process
            results.append(benchtrial.run(study(folder, at), out=folder / "out", jobs=1))
            assert results[-1].tables["failures"].empty
    first, second = (result.tables["scores"] for result in results)
    # A second fit would not have taken exactly as long.
    return set(first.merge(second, on=["learner", "fold", "seconds"])["learner"]), results


@pytest.mark.parametrize("name", CHANGED)
def test_a_changed_learner_is_fitted_again(twice, name):
    kept, _ = twice
    assert name not in kept


@pytest.mark.parametrize("name", UNCHANGED)
def test_an_unchanged_learner_keeps_its_scores(twice, name):
    kept, _ = twice
    assert name in kept


def test_an_attribute_set_after_construction_reaches_the_fit(twice):
    _, results = twice
    usual, moved = (
        row(result, "performance", learner="attribute", measure="accuracy").mean for result in results
    )
    assert usual > 0.7 > moved
