"""Tables as other tools write them, and tables whose roles the user declares."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import cross_validate
from sklearn.naive_bayes import GaussianNB

from benchtrial.errors import BenchtrialError
from benchtrial.scores import Declared, read_scores

REAL = Path(__file__).with_name("written_by")


def read(source, **declared):
    return read_scores(source, declared=Declared(**declared))


def counts(table):
    return [table.scores[key].nunique() for key in ("dataset", "learner", "repeat", "fold")]


def score(table, measure, **keys):
    found = table.scores[(table.scores[list(keys)] == pd.Series(keys)).all(axis=1)]
    return found[measure].item()


@pytest.mark.parametrize(
    ("file", "shape", "measures", "ratio"),
    [
        ("caret-repeated.csv", [1, 2, 2, 3], "rmse mae r2", 1 / 2),
        ("caret-classes.csv", [1, 2, 1, 4], "auc sens spec", 1 / 3),
        ("caret-bootstrap.csv", [1, 2, 5, 1], "rmse mae r2", None),
        ("tidymodels-repeated.csv", [1, 2, 2, 3], "accuracy auc brier", 1 / 2),
        ("tidymodels-grid.csv", [1, 2, 2, 3], "accuracy", 1 / 2),
        ("tidymodels-bootstrap.csv", [1, 2, 4, 1], "accuracy auc brier", None),
        ("mlr3-cv.csv", [2, 2, 1, 3], "classif.ce seconds", 1 / 2),
    ],
)
def test_real_output_needs_no_flags(file, shape, measures, ratio):
    table = read(REAL / file)
    assert (table.layouts, counts(table)) == ([file.split("-")[0]], shape)
    assert (table.primary, set(table.measures)) == (measures.split()[0], set(measures.split()))
    assert set(table.test_to_train.values()) == ({ratio} if ratio else set())
    assert bool(table.untested) == (ratio is None)


def test_each_score_keeps_its_learner_and_split():
    written = pd.read_csv(REAL / "caret-repeated.csv", index_col="Resample")
    found = score(read(REAL / "caret-repeated.csv"), "r2", learner="knn", fold=3, repeat=2)
    assert found == pytest.approx(written.loc["Fold3.Rep2", "knn~Rsquared"])
    written = pd.read_csv(REAL / "tidymodels-repeated.csv", index_col=["wflow_id", "id", "id2", ".metric"])
    found = score(read(REAL / "tidymodels-repeated.csv"), "auc", learner="plain_tree", fold=3, repeat=2)
    assert found == pytest.approx(written.loc[("plain_tree", "Repeat2", "Fold3", "roc_auc"), ".estimate"])


def test_a_layout_in_capitals():
    frame = pd.read_csv(REAL / "tidymodels-grid.csv")
    pd.testing.assert_frame_equal(read(frame.rename(columns=str.upper)).scores, read(frame).scores)


def test_weka_in_both_formats():
    table = read([REAL / "weka-j48.csv", REAL / "weka-ibk.arff"])
    tree, neighbours = table.scores["learner"].unique()
    assert (tree, neighbours[:30]) == (
        "weka.classifiers.trees.J48 -C 0.25 -M 2",
        "weka.classifiers.lazy.IBk -K 3",
    )
    assert (counts(table), table.primary) == ([1, 2, 2, 3], "accuracy")
    # The AUC of the first class alone is 1.
    assert [
        score(table, name, learner=tree, repeat=1, fold=1) for name in ("accuracy", "auc")
    ] == pytest.approx([96, 0.9705882])


def test_wekas_row_counts_give_the_ratio_of_a_random_split():
    frame = pd.read_csv(REAL / "weka-j48.csv").query("Key_Fold == 1").drop(columns="Key_Fold")
    frame = frame.assign(Number_of_training_instances=120, Number_of_testing_instances=30)
    assert read(frame).test_to_train == {"iris": 0.25}


def test_carets_auc_may_be_that_of_precision_and_recall(write):
    table = read(write("Resample,a~AUC,a~F,b~AUC,b~F\nFold1,0.5,0.4,0.6,0.5\nFold2,0.5,0.4,0.7,0.5\n"))
    assert list(table.measures) == ["pr_auc", "f"]


def test_bootstrap_samples_get_no_test_whatever_is_declared():
    assert not read(REAL / "tidymodels-bootstrap.csv", holdout=0.3).test_to_train
    # caret gives its repeated holdouts the same labels as its bootstrap samples.
    assert list(read(REAL / "caret-bootstrap.csv", holdout=0.2).test_to_train.values()) == [0.25]


def test_repeated_folds_are_asked_about_where_they_decide_the_answer():
    with pytest.raises(BenchtrialError, match="--folds"):
        read(REAL / "mlr3-repeated.csv")
    with pytest.raises(BenchtrialError, match="no whole repeats of 3 folds"):
        read(REAL / "mlr3-repeated.csv", folds=3)
    table, frame = read(REAL / "mlr3-repeated.csv", folds=2), pd.read_csv(REAL / "mlr3-repeated.csv")
    assert (table.scores[["repeat", "fold"]][:4].to_numpy().tolist()) == [[1, 1], [1, 2], [2, 1], [2, 2]]
    assert table.test_to_train == {"iris": 1, "sonar": 1}
    many = read(pd.concat([frame, frame.assign(task_id=frame["task_id"] + "2")]))
    assert (len(many.untested), many.test_to_train) == (4, {})


def test_summarized_metrics_are_refused_with_the_remedy():
    with pytest.raises(BenchtrialError, match="summarize = FALSE"):
        read(REAL / "tidymodels-summarized.csv")


def test_cross_validate_stacked_or_in_a_file_each(tmp_path):
    how = {"cv": 3, "scoring": ["f1_macro", "accuracy"], "return_train_score": True}
    frames = {
        name: pd.DataFrame(cross_validate(model, *load_iris(return_X_y=True), **how))
        for name, model in (("guess", DummyClassifier()), ("bayes", GaussianNB()))
    }
    for name, frame in frames.items():
        frame.to_csv(tmp_path / f"{name}.csv")
    assigned = pd.concat(frame.assign(model=name) for name, frame in frames.items())
    for source in (pd.concat(frames), assigned, [tmp_path / "guess.csv", tmp_path / "bayes.csv"]):
        table = read(source)
        assert (counts(table), table.primary) == ([1, 2, 1, 3], "accuracy")
        assert set(table.measures) == {"accuracy", "test_f1_macro", "seconds", "predict_seconds"}
        assert score(table, "accuracy", learner="bayes", fold=2) == pytest.approx(
            frames["bayes"]["test_accuracy"][1]
        )


AUTOML = """id,task,framework,constraint,fold,result,metric,duration,models,seed,info,acc,auc,logloss
t/1,two,A,1h,0,0.9,auc,5,20,11,,0.8,0.9,0.3
t/1,two,B,1h,0,,,5,,12,Timeout,,,
t/2,many,A,1h,0,{0}0.4,{1}logloss,5,31,13,,0.7,,0.4
t/2,many,B,1h,0,{0}0.6,{1}logloss,5,1,14,,0.6,,0.6
"""


@pytest.mark.parametrize("spelling", [("", ""), ("-", "neg_")], ids=["as it is", "negated"])
def test_the_automl_benchmarks_result_runs_one_way(write, spelling):
    table = read(write(AUTOML.format(*spelling)))
    assert list(table.scores["learner"]) == list("ABAB")
    assert list(table.measures) == ["result", "accuracy", "auc", "log_loss"]
    assert (table.primary, table.measures["result"].higher_is_better) == ("result", True)
    np.testing.assert_equal(table.scores["result"].to_numpy(), [0.9, np.nan, -0.4, -0.6])


def test_tabarena():
    frame = pd.DataFrame(
        [
            (name, fold, method, metric)
            for name, metric in (("x", "roc_auc"), ("y", "rmse"))
            for fold in range(9)
            for method in "ab"
        ],
        columns=["dataset", "fold", "method", "metric"],
    ).assign(
        metric_error=0.25,
        metric_error_val=0.5,
        time_train_s=7.5,
        time_infer_s=0.5,
        imputed=[False, True] * 18,
    )
    assert read(frame).scores["metric_error"].isna().tolist() == frame["imputed"].tolist()
    table = read(frame, keep="imputed")
    assert table.scores.iloc[-1].tolist() == ["y", "b", 3, 3, 0.25, 7.5, 0.5, True]
    assert list(table.scores)[4:] == ["metric_error", "seconds", "predict_seconds", "imputed"]
    error = table.measures["metric_error"]
    assert (error.higher_is_better, error.metrics, table.test_to_train["x"]) == (
        False,
        ("roc_auc", "rmse"),
        0.5,
    )


def test_declared_columns(write):
    path = write(
        "site,net,width,part,again,Hit rate (%)\n"
        + "".join(
            f"s,n,{width},{part},{again},{50 + width + part}.5\n"
            for width in (8, 16)
            for part in (1, 2)
            for again in "xy"
        )
    )
    with pytest.raises(BenchtrialError, match="--dataset-column"):
        read(path, learner_column="net")
    with pytest.raises(
        BenchtrialError, match=r"They differ in 'width', 'part' and 'again'\. .*--fold-column"
    ):
        read(path, dataset_column="site", learner_column="net")
    table = read(
        path,
        dataset_column="Site",
        learner_column=["net", "width"],
        fold_column="part",
        repeat_column="again",
    )
    assert table.scores.iloc[-1].tolist() == ["s", "n 16", 2, 2, 68.5]
    assert {found.source for found in table.found.values()} == {"declared"}
    with pytest.raises(BenchtrialError, match="has no column of folds"):
        read(write("dataset,a,b\nx,0.5,0.6\n", "plain.csv"), folds=5)
    with pytest.raises(BenchtrialError, match="so does another option"):
        read(path, dataset_column="site", fold_column="site")


def test_columns_that_are_datasets(write):
    table = read(write("Net,iris,wine,Avg.\na,0.5,0.7,0.6\nb,0.75,0.95,0.85\n"), columns_are="datasets")
    assert table.scores.to_numpy().tolist() == [
        *(["iris", "a", 0.5], ["wine", "a", 0.7], ["iris", "b", 0.75], ["wine", "b", 0.95])
    ]


def test_a_file_for_each_learner(write):
    files = [
        write(f"name,0,1,2\nx,0.{i}1,0.{i}2,0.{i}3\ny,0.5,0.5,0.5\n", f"m{i}_accuracy.csv") for i in (7, 8)
    ]
    with pytest.raises(BenchtrialError, match="--columns-are repeats"):
        read(files[0])
    table = read(files, columns_are="repeats")
    assert (counts(table), score(table, "accuracy", dataset="x", learner="m8", repeat=2)) == (
        [2, 2, 3, 1],
        0.83,
    )
    assert read(files[0], columns_are="learners").scores["learner"].nunique() == 3
    known = write("Resamples:,0,1\nx,0.5,0.6\n", "m9_accuracy.csv")
    assert read(known).scores.to_numpy().tolist() == [["x", "m9", 0, 1, 0.5], ["x", "m9", 1, 1, 0.6]]


def test_a_score_in_two_files_counts_once_or_is_asked_about(write):
    first = write("dataset,a,b\nx,0.5,0.6\ny,0.7,0.8\n", "first.csv")
    same, other = (write(f"dataset,a,c\ny,0.7,0.9\nx,{a},0.4\n", f"{a}.csv") for a in (0.5, 0.55))
    table = read([first, same])
    assert (len(table.scores), score(table, "score", dataset="x", learner="c")) == (6, 0.4)
    with pytest.raises(BenchtrialError, match="different scores for 'a' on 'x'"):
        read([first, other])
    with pytest.raises(BenchtrialError, match="has folds"):
        read([first, write("dataset,fold,c\nx,1,0.5\nx,2,0.6\n")])


def test_files_are_paired_by_their_folds_labels(write):
    files = [
        write("fold,auc\nnorth,0.5\nsouth,0.6\n", "a.csv"),
        write("fold,auc\nsouth,0.7\nnorth,0.8\n", "b.csv"),
    ]
    assert score(read(files), "auc", learner="b", fold=1) == 0.8


def test_files_that_are_datasets():
    files = [REAL / "caret-repeated.csv", REAL / "tidymodels-repeated.csv"]
    assert list(read(files, files_are="datasets").scores["dataset"].unique()) == [file.stem for file in files]


def test_picking_learners(write):
    path = write("dataset,a,Mean,rf@2,rf@9\nx,0.5,0.1,0.6,0.7\n")
    assert read(path, learners=["RF", "Mean"]).learners == ["rf@2", "rf@9", "Mean"]
    with pytest.raises(BenchtrialError, match="--learners names 'b'"):
        read(path, learners=["a", "b"], ignore="Mean")


def seeded(seed, repeats=1):
    rows = [(d, m, f, r) for d in "xy" for m in "ab" for f in (0, 1) for r in range(repeats)]
    frame = pd.DataFrame(rows, columns=["dataset", "learner", "fold", "seed"])
    return frame.assign(seed=seed(frame), auc=0.5)


@pytest.mark.parametrize(
    ("seed", "repeats"),
    [(lambda f: f.index, 1), (lambda f: f["fold"] + 7, 1), (lambda f: f.index, 3), (lambda f: f["seed"], 3)],
)
def test_a_seed_is_a_repeat_only_where_it_tells_rows_apart(seed, repeats):
    assert counts(read(seeded(seed, repeats))) == [2, 2, repeats, 2]


def test_training_and_test_scores_are_not_folds(write):
    path = write("dataset,model,split,auc\nx,a,train,0.9\nx,a,test,0.7\n")
    with pytest.raises(BenchtrialError, match="--ignore train"):
        read(path)
    assert list(read(path, ignore="train").scores["auc"]) == [0.7]
    with pytest.raises(BenchtrialError, match="no column or row 'tran'"):
        read(path, ignore=["train", "tran"])


@pytest.mark.parametrize("plural", ["datasets", "repeats"])
def test_a_layout_with_one_column_of_scores_refuses_another_meaning_of_its_columns(write, plural):
    rows = [f"{model},Fold{fold},accuracy,binary,0.8{fold}" for model in ("lm", "rf") for fold in (1, 2, 3)]
    path = write("\n".join(["wflow_id,id,.metric,.estimator,.estimate", *rows]))
    with pytest.raises(BenchtrialError, match=f"holds all the scores, so the columns are no {plural}"):
        read_scores(path, declared=Declared(columns_are=plural))
