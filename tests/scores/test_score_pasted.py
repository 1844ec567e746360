"""Tables of scores as papers and web pages hold them."""

import csv

import pytest
from helpers import shared

from benchtrial import BenchtrialError, analyze
from benchtrial.readers import ReadOptions
from benchtrial.readers.formats.text.markup import from_latex, from_markdown
from benchtrial.scores import Declared, read_scores

RIGHT = [["wine_red", "lr", 85.3], ["wine_red", "R&D", 90], ["iris", "lr", 70.1], ["iris", "R&D", 71.5]]
WRAPPED = {
    "float.tex": r"""\documentclass{article}
We compare a, b, and c; all, as ever, at length.
\begin{table*}[t]\centering
\caption{Accuracy, in \%, of lr \& ours,
  over two lines.}\label{tab:main}
\resizebox{\textwidth}{!}{%
\begin{tabular}{@{}l*{2}{c}@{}} \toprule
\textbf{Dataset} & \textsc{lr}~\citep[p.~3]{cox} & \cellcolor{gray!20}{\bf R\&D} \\ \cmidrule(lr){2-3}
\multicolumn{3}{l}{\textit{Small ones}} \\
% old & 1 & 2 \\
\rowcolor{blue!5} \texttt{wine\_red} & 85.3{\tiny 1.2} &
    $\mathbf{90}_{2}$ \\[2pt] \hline
iris$^\dagger$ & \underline{70.1}\sig & \textcolor{red}{71.5} % the best & more
\end{tabular}}
\end{table*}
""",
    "groups.tex": r"""\begin{tabularx}{\linewidth}{lXX}
\multirow{2}{*}{Dataset} & \multicolumn{2}{c}{Learners} \\
 & \makecell{lr} & \begin{tabular}[c]{@{}c@{}}R\&D\\ \end{tabular} \\
wine\_red & $8.53 \times 10^{1}$ & 90 \\ iris & 70.1 & 71.5 \\
\end{tabularx}""",
    "body.txt": "Dataset & lr & R\\&D \\\\\n\\midrule\nwine\\_red & 85.3 & 90 \\\\\niris & 70.1 & 71.5 \\\\\n",
    "README.md": """# Results, at last

Run `a | b`, then wait, then look, and see.

```
> | **Dataset** | [lr](https://example.org/a_(b)) | <b>R&amp;D</b><sup>1</sup> |
> |:--|--:|:-:|
> | *Small ones* |
> | wine\\_red | $85.3 \\pm 1.2$ | **90**<sub>2</sub> |
> | `iris`[^1] | _70.1_ | 71.5<br>(0.3) |
```

## Licence
"""
    + "Some words, with commas, follow.\n" * 30,
    "bare.md": "Dataset | lr | R&D\n--- | --- | ---\nwine_red | 85.3 | 90\n\niris | 70.1 | 71.5\n",
}


@pytest.mark.parametrize("name", WRAPPED)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_wrappers_and_markup(write, name, line_end):
    assert read_scores(write(WRAPPED[name].replace("\n", line_end), name)).scores.to_numpy().tolist() == RIGHT


@pytest.mark.parametrize(
    ("plain", "written", "seen"),
    [
        (from_latex, r"\ours{}", "ours"),
        (from_latex, r"$\alpha$-Net", "alpha-Net"),
        (from_latex, r"R$^2$", "R2"),
        (from_latex, r"85$^2$", "85"),
        (from_latex, r"1\,234.5", "1234.5"),
        (from_latex, r"\score{85}{2}", "85 ± 2"),
        (from_latex, r"ResNet-\textbf{50}", "ResNet-50"),
        (from_markdown, "a_b_c * 2 * d", "a_b_c * 2 * d"),
        (from_markdown, "$5 to $10", "$5 to $10"),
        (from_markdown, "<5", "<5"),
    ],
)
def test_a_cell_is_what_its_reader_sees(plain, written, seen):
    assert plain(written) == seen


@pytest.mark.parametrize(
    ("table", "second"),
    [
        ("|dataset|{}|\n|-|-|\n|x|{}|\n\n", 5),
        ("\\begin{{tabular}}{{ll}}\ndataset & {} \\\\\nx & {} \\\\\n\\end{{tabular}}\n", 6),
    ],
)
def test_one_of_two_tables_is_chosen(write, table, second):
    path = write(table.format("a", 0.5) + table.format("b", 0.25))
    with pytest.raises(BenchtrialError, match=f"holds 2 tables, at rows . and {second}.* --header-row"):
        read_scores(path)
    assert read_scores(path, ReadOptions(header_row=second)).scores.to_numpy().tolist() == [["x", "b", 0.25]]


def test_a_table_within_a_quoted_cell_is_text(read):
    table = read('x,reply\n1,"see\n|a|b|\n|-|-|\n\\begin{tabular}{l}"\n2,none\n', keep=["reply"])
    assert table.names == ["x", "reply"]


@pytest.mark.parametrize("quote", ["", '"'])
def test_a_cell_past_the_limit_is_called_that(read, quote):
    with pytest.raises(
        BenchtrialError, match=r"row 3: a cell has more than [\d,]+ characters.* Shorten it\.$"
    ):
        read(f"x,y\n1,a\n2,{quote}{'b' * (csv.field_size_limit() + 1)}{quote}\n")


def test_without_a_header_the_user_says_what_the_columns_are(write):
    path, options = write("a 0.5 0.6 0.7\nb 0.6 0.8 0.7\n"), ReadOptions(no_header=True)
    with pytest.raises(BenchtrialError, match="--columns-are folds"):
        read_scores(path, options)
    for across, datasets in (("folds", 1), ("datasets", 3)):
        scores = read_scores(path, options, Declared(columns_are=across)).scores
        assert scores.groupby("learner")["score"].mean().to_dict() == pytest.approx({"a": 0.6, "b": 0.7})
        assert scores["dataset"].nunique() == datasets
    long = Declared(dataset_column="V1", learner_column="V2", measure="auc")
    scores = read_scores(write("x,a,0.5\nx,b,0.75\n"), options, long).scores
    assert scores.to_dict("list") == {"dataset": ["x", "x"], "learner": ["a", "b"], "auc": [0.5, 0.75]}


def test_the_shared_wrapped_table():
    result = analyze(shared("../cases/results/wrapped_table.tex"), measure="accuracy", columns_are="datasets")
    board = result.tables["leaderboard"]
    assert dict(zip(board["learner"], board["datasets"], strict=True)) == {
        "Plain": 8,
        "Mixed": 8,
        "Aligned": 8,
    }


def test_the_shared_table_without_a_header():
    path = shared("../cases/results/no_header_scores.txt")
    result = analyze(path, measure="accuracy", no_header=True, columns_are="folds")
    assert list(result.tables["performance"]["mean"]) == pytest.approx([0.910, 0.934])
