from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchtrial.errors import BenchtrialError
from benchtrial.protocol.sections import DatasetFile
from benchtrial.readers import read_manifest, spreadsheet_text
from benchtrial.scores import read_meta, read_scores

PUBLISHED = Path(__file__).parents[3] / "shared" / "data" / "published"
WIDE = [["wine", "lr", 85.3], ["wine", "rf", 90], ["mean-shift", "lr", None], ["mean-shift", "rf", 71.5]]
PASTED = {
    "plain": "dataset,lr,rf\nwine,85.3,90\nmean-shift,,71.5\n",
    "infinite": ",lr,rf\nwine,85.3,90\nmean-shift,-inf,71.5\n",
    "spread": "Data set;lr;rf\nwine;85,3 ± 1,2;90 (0,5)*\nmean-shift;–;71,5+/-2 v\n"
    "Avg. rank;2;1\nW/T/L;0/0/1\n",
    "markdown": "| | lr | **rf** |\n|---|---|---|\n| wine | 85.3% | **90%** |\n"
    "| mean-shift | OOM | 71.5%† |\n| **Average** | 85.3 | 80.75 |\n\n† Significant at the 5% level\n",
    "latex": "\\begin{tabular}{lrr}\n\\toprule\nName & lr & rf \\\\ \\midrule\n"
    "wine & $85.3 \\pm 1.2$ & \\textbf{90}$^{*}$ \\\\\n"
    "mean-shift & -- & $71.5_{\\pm 2}$ \\\\\n\\end{tabular}\n",
    "pdf": "Dataset lr rf\nwine 85.3 ± 1.2 90 (1)\nmean-shift - 71.5\nWins 0 2\n",
    "other columns": "No.,dataset,n,#features,type,lr,lr sd,rf,Best,p-value\n"
    "1,wine,178,13,real,85.3,1,90,rf,<0.01\n2,mean-shift,50,2,toy,NA,NA,71.5,rf,-\n",
}


def rows(table):
    return table.scores.astype(object).where(table.scores.notna(), None).to_numpy().tolist()


@pytest.mark.parametrize("kind", PASTED)
def test_wide_tables(write, kind):
    table = read_scores(write(PASTED[kind]))
    assert rows(table) == WIDE
    assert list(table.scores) == ["dataset", "learner", "score"]
    assert (table.wide, table.percent) == (True, kind == "markdown")


def test_what_is_left_out_is_said(write):
    def left_out(kind):
        return [choice.value for choice in read_scores(write(PASTED[kind])).changes]

    assert left_out("spread") == [
        "'Avg. rank' (a summary of the others)",
        "'W/T/L' (a summary of the others)",
        "not used, as the number of runs is unknown",
    ]
    assert left_out("markdown")[0] == "row 7 (a footnote)"
    assert {value.split("'")[1] for value in left_out("other columns")} == {
        *("No.", "n", "#features", "type", "lr sd", "Best", "p-value")
    }


def test_frames():
    frame = pd.DataFrame({"lr": [85.3, np.nan], "rf": [90, 71.5]}, ["wine", "mean-shift"])
    assert rows(read_scores(frame)) == WIDE
    long = read_scores(frame).scores
    assert rows(read_scores(long)) == rows(read_scores(long.set_index(["dataset", "learner"]))) == WIDE
    unnamed = pd.DataFrame({"baseline": [0.5], "model": [0.75]})
    assert rows(read_scores(unnamed)) == [["0", "baseline", 0.5], ["0", "model", 0.75]]


def test_a_learner_named_like_a_count():
    assert list(read_scores(pd.DataFrame({"c": [80, 90], "d": [85, 70]})).scores["learner"]) == list("cdcd")


def test_long_table(write):
    table = read_scores(
        write("Task,Method,Run,Fold,Log loss,note\n007,RF,0,Fold1,0.5,ok\n007,rf,0,Fold2,1,\n")
    )
    assert list(table.scores) == ["dataset", "learner", "repeat", "fold", "log_loss"]
    assert rows(table) == [["007", "RF", 0, 1, 0.5], ["007", "RF", 0, 2, 1]]
    assert not table.wide


def test_trees(write):
    table = read_scores(write("dataset,learner,trees,auc\nNA,rf,2,0.5\nNA,rf,10,0.6\nNA,lr,,0.7\n"))
    assert rows(table) == [["NA", "rf@2", 0.5], ["NA", "rf@10", 0.6], ["NA", "lr", 0.7]]


def test_wide_per_fold(write):
    table = read_scores(write("dataset,fold,a\n1e5,1,0.5\n1e5,2,0.7\n1e5,mean,0.6\n"))
    assert rows(table) == [["1e5", "a", 1, 1, 0.5], ["1e5", "a", 1, 2, 0.7]]


@pytest.mark.parametrize(
    "content",
    [
        "dataset,model,metric,value\nx,b,AUC,0.5\nx,b,Brier,0.25\nx,a,auc,0.75\n",
        "dataset,measure,b,a\nx,auc,0.5,0.75\nx,brier,0.25,\n",
    ],
)
def test_a_column_of_measures(write, content):
    table = read_scores(write(content))
    assert list(table.scores)[2:] == ["auc", "brier"]
    assert rows(table) == [["x", "b", 0.5, 0.25], ["x", "a", 0.75, None]]


def test_names_survive_a_round_trip(write):
    names = ["=1+1", "'=1", "'tis", "-x", "@a", "\tb", "$a_b$", "<script>", "../x", "NA", "a", "A", "ALL"]
    assert [spreadsheet_text(name) for name in names[:3]] == ["'=1+1", "''=1", "'tis"]
    written = [spreadsheet_text(name) for name in names]
    frame = pd.DataFrame({"dataset": written, "learner": "'+m", "auc": 0.5})
    path = write(frame.to_csv(index=False))
    assert rows(read_scores(path)) == [[name, "+m", 0.5] for name in names]
    assert list(read_meta(path).index) == names


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "dataset,learner,auc\nx,a,0.5\nx,b,0.6\nx,a,0.7\n",
            "rows 2 and 4: each is for dataset 'x', learner 'a'",
        ),
        ("dataset,a,b\nx,0.5,good\ny,0.5,0.6\n", "row 2, column 'b': 'good' is not a score"),
        ("dataset,a,b\nx,0.5,0.6 0.7\n", "is not a score"),
        ("dataset,a,b\nx,0.5\ny,0.5,0.6\n", "row 2: there are fewer cells"),
        ("dataset,a,b\nx,85%,0.9\ny,80%,0.8\n", "one scale"),
        ("dataset,a\nx,85%\ny,0.8\n", "one scale"),
        ("dataset,learner,auc\nx,a,0.5\n,b,0.6\n", "row 3, column 'dataset': the cell is empty"),
        ("method,iris,wine\na,0.5,0.6\n", "transpose the table or give --columns-are datasets"),
        ("a,b\n0.5,0.6\n", "no column of dataset names"),
        ("dataset,learner\nx,a\n", "no column of scores"),
    ],
)
def test_refusals(write, content, message):
    with pytest.raises(BenchtrialError, match=message):
        read_scores(write(content))


def test_meta(write):
    meta = read_meta(write("Data set,N,P over n,source,Family\n007,10,0.5,uci,1\nNA,20,,uci,\n"))
    expected = {"n": [10.0, 20], "p_over_n": [0.5, np.nan], "family": ["1", None]}
    pd.testing.assert_frame_equal(meta, pd.DataFrame(expected, pd.Index(["007", "NA"], name="dataset")))
    with pytest.raises(BenchtrialError, match="rows 2 and 3"):
        read_meta(write("dataset,n\na,1\na,2\n"))


def test_manifest(write):
    path = write("File,name,ignore,OpenML ID,licence,note\na b.csv,007,id; day,31,CC0,\nc.arff\n")
    assert read_manifest(path) == [
        DatasetFile(file="a b.csv", name="007", ignore=["id", "day"], openml_id=31),
        DatasetFile(file="c.arff"),
    ]
    assert read_manifest(write("file\na b.csv\nc d.csv\n"))[1].file == "c d.csv"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("file,taget\na.csv,y\n", "Did you mean 'target'"),
        ("file,group_column\na.csv,y\n", "Did you mean 'group'"),
        ("name,target\na,y\n", "no column 'file'"),
        ("file,name\n,a\n", "row 2, column 'file'"),
        ("file,openml_id\na.csv,x\n", "whole number"),
    ],
)
def test_manifest_refusals(write, content, message):
    with pytest.raises(BenchtrialError, match=message):
        read_manifest(write(content))


@pytest.mark.skipif(not PUBLISHED.exists(), reason="needs ../shared")
def test_published_tables():
    path = PUBLISHED / "forest-vs-logistic-scores.csv"
    pd.testing.assert_frame_equal(read_scores(path).scores, pd.read_csv(path))
    path = PUBLISHED / "forest-vs-logistic-meta.csv"
    pd.testing.assert_frame_equal(read_meta(path), pd.read_csv(path, index_col=0), check_dtype=False)
    assert read_scores(PUBLISHED / "forest-vs-bagging.csv").scores["learner"].nunique() == 18
