"""Several tasks, roles, one budget, and learners that are commands."""

import pickle
import re
import shutil
import sys

import numpy as np
import pytest
from helpers import ROOT, SMALL_FOREST, protocol, row, run, scores_of, stored_jobs, table
from pandas.testing import assert_frame_equal
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB

import benchtrial
from benchtrial import BenchtrialError
from benchtrial.learners.command import CommandMethod
from benchtrial.tasks import Quantity
from benchtrial.tasks.sample import Features, Sample

FRAMES = {
    "two": table(),
    "three": table(seed=1).assign(
        y=lambda own: np.digitize(
            own["x0"] + own["x1"].sample(frac=1, random_state=0).to_numpy(), [-0.6, 0.6]
        )
    ),
    "number": table(seed=2).assign(y=lambda own: 1000 * own["x0"] + 300 * own["x1"] ** 2),
}
GLM = {"classification": "logistic", "regression": "linear"}
TUNED = SMALL_FOREST | {"tune": {"max_depth": {"int": [1, 6]}}}


def of(*names, **keys):
    return protocol("", datasets=[{"file": FRAMES[name], "name": name} for name in names], **keys)


def test_a_mixed_study_scores_each_task_as_its_own_study_would(tmp_path):
    keys = of(*FRAMES, task="mixed", learners={"glm": GLM, "rf": TUNED}, tuning={"budget": 2})
    result = run(keys, out=tmp_path / "out", scope="population")
    for name, measure, method in (
        ("two", "auc", "logistic"),
        ("three", "log_loss", "logistic"),
        ("number", "rmse", "linear"),
    ):
        alone = run(
            of(
                name,
                learners={"glm": method, "rf": TUNED},
                tuning={"budget": 2},
                analysis={"measures": [measure]},
            )
        )
        errors = scores_of(result).query("dataset == @name")["task_error"].to_numpy()
        assert errors == pytest.approx(abs((measure == "auc") - scores_of(alone)[measure].to_numpy()))
        own, mixed = (
            row(alone, "per_dataset", measure=measure),
            row(result, "per_dataset", dataset=name, measure="task_error"),
        )
        assert (mixed.p_value, mixed.verdict) == (pytest.approx(own.p_value), own.verdict)
        assert mixed.low == pytest.approx(-own.high if measure == "auc" else own.low)
    assert row(result, "comparisons", measure="task_error").test == "sign"
    assert result.tables["failures"].empty
    assert benchtrial.load(tmp_path / "out").answer == result.answer
    given = benchtrial.analyze(tmp_path / "out" / "scores.csv", scope="population")
    assert row(given, "comparisons", measure="task_error").test == "sign"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"task": "mixed"}, "'lr' has no form for regression"),
        ({"learners": {"glm": GLM}}, 'needs task = "mixed"'),
        ({"task": "mixed", "analysis": {"task_measures": {"regression": "auc"}}}, "'auc' is not a built-in"),
        (
            {"learners": {"rf": TUNED | {"search": {"budget": 9}}}, "tuning": {"budget": 2}},
            "budget is 9, but tuning",
        ),
        ({"learners": {"r": {"command": ["no-such-program"]}}}, "no program 'no-such-program'"),
        ({"learners": {"r": {"command": ["sh"], "method": "forest"}}}, "method or command"),
        ({"resampling": {"splits": "openml"}}, "needs each dataset's task"),
        ({"resampling": {"splits": "s", "folds": 3}}, "takes the place of folds"),
    ],
)
def test_contradictions_are_refused(keys, message):
    with pytest.raises(BenchtrialError, match=message):
        run(of(*FRAMES, **keys))


def test_more_tuning_for_the_proposed_learner_is_said():
    search = GridSearchCV(GaussianNB(), {"var_smoothing": [1e-9, 1e-3]}, cv=2)
    learners = {
        "mine": TUNED | {"role": "proposed"},
        "bayes": search,
        "equal": TUNED,
        "lr": {"method": "logistic", "role": "reference"},
    }
    result = run(
        of("two", learners=learners, tuning={"budget": 3, "folds": 2}, resampling={"folds": 2, "repeats": 1})
    )
    assert "6 inner fits on each split, against bayes (4)." in row(result, "notices", code="more_tuning").text


SCRIPT = """
import csv, os, sys
train, test = (list(csv.reader(open(path))) for path in sys.argv[2:4])
assert train[0] == ["x0", "x1", "x2", "target"] and test[0] == train[0][:-1] and os.path.exists("fit.py")
assert int(os.environ["BENCHTRIAL_SEED"]) >= 0
if sys.argv[1] == "exits":
    sys.exit("x" * 999 + " the last words")
lines = [["yes", "no"] if sys.argv[1] != "mislabels" else ["1", "0"]]
lines += [[0.9, 0.1] if float(row[0]) > 0 else [0.2, 0.8] for row in test[1 + (sys.argv[1] == "stops short"):]]
if sys.argv[1] != "writes nothing":
    csv.writer(open(sys.argv[4], "w")).writerows(lines)
"""


def test_a_command_is_a_learner_and_its_faults_are_failures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (script := tmp_path / "fit.py").write_text(SCRIPT)
    faults = {
        "exits": "status 1: .*the last words$",
        "mislabels": "columns are '1' and '0'",
        "stops short": "44 rows, for 45",
        "writes nothing": "wrote no file",
    }
    learners = {name: {"command": [sys.executable, "-S", "fit.py", name]} for name in ("$(works)", *faults)}
    keys = of("two", learners=learners, resampling={"folds": 2, "repeats": 1})
    result = run(keys, out="out")
    right = (FRAMES["two"]["x0"] > 0) == (FRAMES["two"]["y"] == "yes")
    assert row(result, "performance", measure="accuracy").mean == pytest.approx(right.mean())
    for name, cause in faults.items():
        assert re.search(cause, row(result, "failures", learner=name).cause)
    jobs = stored_jobs(tmp_path / "out")
    script.write_text(SCRIPT + "# edited")
    run(keys | {"learners": {"$(works)": learners["$(works)"]}}, out="out")
    assert stored_jobs(tmp_path / "out") == jobs + 2


def test_a_commands_files_travel_with_it(tmp_path):
    (folder := tmp_path / "here" / "code").mkdir(parents=True)
    (folder / "fit.py").write_text("import sys; open(sys.argv[3], 'w').write('value\\n1.5\\n2.5\\n')")
    sent = pickle.dumps(CommandMethod([sys.executable, "-S", "code/fit.py"], folder.parent))
    shutil.rmtree(folder.parent)
    sample = Sample(Features(np.eye(2), ("a", "b"), (None, None)), np.zeros(2), Quantity())
    assert list(pickle.loads(sent).fit(sample, {}, 0).predict(sample.features).point) == [1.5, 2.5]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_rs_glm_agrees_with_logistic():
    frame = table(200, signal=1).assign(ward=np.tile(list("abcd"), 50))
    learners = {"lr": "logistic", "glm": {"command": ["Rscript", str(ROOT / "examples" / "glm.R")]}}
    keys = protocol(
        "",
        datasets=[{"file": frame, "target": "y"}],
        learners=learners,
        resampling={"folds": 3, "repeats": 1},
    )
    ours, theirs = (
        own.drop(columns="learner").reset_index(drop=True)
        for _, own in scores_of(run(keys)).groupby("learner")
    )
    assert_frame_equal(ours, theirs, atol=1e-6, rtol=0)


def test_an_own_measure_of_a_regression_may_take_values():
    name = "sklearn.metrics.mean_absolute_error"
    analysis = {"measures": [name, "mae"], "lower_is_better": [name], "takes": {name: "values"}}
    keys = protocol(None, learners={"lm": "linear"}, analysis=analysis)
    scores = run(keys | {"datasets": {"files": [{"file": FRAMES["number"]}]}}).tables["scores"]
    assert scores[name].tolist() == pytest.approx(scores["mae"].tolist())


def test_a_mixed_study_refuses_a_built_in_measure_under_takes(data):
    analysis = {"measures": ["auc"], "takes": {"auc": "scores"}}
    with pytest.raises(BenchtrialError, match="auc is built in"):
        run(protocol(data, task="mixed", learners={"glm": GLM}, analysis=analysis))
