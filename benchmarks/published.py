"""Set a rerun beside its paper's own results.

python benchmarks/published.py logistic RESULTS PUBLISHED_SCORES.csv PUBLISHED_META.csv
python benchmarks/published.py bagging PUBLISHED_SCORES.csv RESULTS [RESULTS ...]
python benchmarks/published.py survival RESULTS PUBLISHED_SCORES.csv.gz
"""

import sys

import pandas as pd
from common import markdown

import benchtrial

MEASURES = ["accuracy", "auc", "brier"]


def show(title, table, digits=4):
    shown = table.map(lambda cell: f"{cell:.{digits}f}" if isinstance(cell, float) else cell)
    print(f"\n{title}\n\n{markdown(shown.reset_index())}")


def means(scores, measures):
    return scores.groupby(["dataset", "learner"])[measures].mean().unstack()


def main_result(tables):
    rows = tables["comparisons"].set_index("measure").loc[MEASURES]
    scores = tables["performance"].pivot(index="measure", columns="learner", values="mean").loc[MEASURES]
    return scores.join(
        rows[["datasets", "difference", "sd", "bca_low", "bca_high", "wins", "ties", "losses"]]
    )


def logistic(results, scores, meta):
    rerun, published = benchtrial.load(results).tables, pd.read_csv(scores)
    theirs, ours = means(published, MEASURES).dropna(), means(rerun["scores"], MEASURES)
    both = theirs.index.intersection(ours.index)
    own_meta, cuts = rerun["meta_features"], {"n": [100, 500, 2000], "p": [5, 10, 20]}
    cuts |= {"p_over_n": [0.01, 0.03, 0.1], "c_max": [0.55, 0.65, 0.8]}
    analyses = {
        "paper": benchtrial.analyze(
            published, meta=meta, baseline="lr", test="t", independent_datasets=True, cuts=cuts
        ).tables,
        "paper, shared datasets": benchtrial.analyze(
            published[published["dataset"].isin(both)], test="t"
        ).tables,
        "rerun, shared datasets": benchtrial.analyze(
            rerun["scores"].query("dataset in @both"), test="t"
        ).tables,
        "rerun": rerun,
    }
    show("Table 3", pd.concat({name: main_result(tables) for name, tables in analyses.items()}))
    for name, keys, value in (
        ("correlations", ["meta_feature"], ["rho"]),
        ("subgroups", ["meta_feature", "cut", "side"], ["datasets", "difference"]),
        ("meta_learning", ["measure"], ["mse", "mse_of_mean"]),
    ):
        sides = {
            key: analyses[key][name].query("measure == 'accuracy'").set_index(keys)[value]
            for key in ("paper", "rerun")
        }
        show(name, pd.concat(sides, axis=1), 5)
    errors = (ours.loc[both] - theirs.loc[both]).abs()
    small = both.intersection(own_meta.query("n * p <= 3000")["dataset"])
    show(
        "Mean absolute error", pd.DataFrame({len(both): errors.mean(), len(small): errors.loc[small].mean()})
    )
    largest = errors["accuracy"].max(axis=1).nlargest(16).index
    show(
        "Largest disagreements in accuracy",
        pd.concat({"paper": theirs["accuracy"].loc[largest], "rerun": ours["accuracy"].loc[largest]}, axis=1),
        3,
    )
    show("Distance between the curves", rerun["dependence_correlation"])


def bagging(scores, *results):
    published = pd.read_csv(scores)
    theirs = published.set_index(["dataset", published["learner"] + "@" + published["trees"].astype(str)])[
        "accuracy"
    ]
    columns = {"note": theirs}
    for folder in results:
        tables = benchtrial.load(folder).tables
        columns[folder] = ours = tables["scores"].groupby(["dataset", "learner"])["accuracy"].mean()
        tests = tables["per_dataset"].query("measure == 'accuracy'")
        print(
            f"\n{folder}: mean absolute error {(ours - theirs.rename_axis(ours.index.names)).abs().mean():.4f}; "
            f"{(tests['p_value'] > 0.05).sum()} of {len(tests)} have p above 0.05; the intervals reach "
            f"{(tests['high'] - tests['difference']).min():.3f} to {(tests['high'] - tests['difference']).max():.3f}."
        )
        show(
            "Significant",
            tests.query("p_value <= 0.05").set_index("dataset")[["learner", "difference", "p_value"]],
        )
    table = pd.DataFrame({name: own.rename_axis(["dataset", "learner"]) for name, own in columns.items()})
    for trees in (2, 20, 4000):
        cells = table.unstack().apply(
            lambda row, trees=trees: {
                name: f"{row[name, f'rf@{trees}']:.3f} / {row[name, f'bagging@{trees}']:.3f}"
                for name in columns
            },
            axis=1,
            result_type="expand",
        )
        show(f"Forest / bagging, {trees} trees", cells)


# The authors merge rare levels where a category has over five, and so fit another model to these.
MERGED = ["aids2", "bladder0", "cat_adoption", "flchain", "hdfail", "lung", "tumor", "whas"]


def survival(results, scores):
    tables, published = benchtrial.load(results).tables, pd.read_csv(scores)
    published = published[published["tune_measure"].str.contains("harrell_c")]
    published = published.rename(
        columns={"task_id": "dataset", "learner_id": "learner", "harrell_c": "c_index"}
    )
    ours = tables["scores"].assign(iteration=lambda own: 3 * own["repeat"] + own["fold"] - 3)
    folds = ours.query("learner == 'cox'").merge(
        published.query("learner == 'CPH'"), on=["dataset", "iteration"]
    )
    gaps = folds.assign(
        gap=(folds["c_index_x"] - folds["c_index_y"]).abs(), merged=folds["dataset"].isin(MERGED)
    )
    for title, own in (("first repeat", gaps.query("repeat == 1")), ("all repeats", gaps)):
        largest = own.groupby(["merged", "dataset"])["gap"].max()
        show(f"Cox's largest gap on a fold, {title}", largest[largest > 5e-4].to_frame())
        print(f"{len(own.query('not merged'))} folds of {len(largest[False])} datasets are not merged.")
    brier = gaps.query("not merged").groupby("dataset")[["integrated_brier", "isbs"]].mean().T.diff().iloc[1]
    print(f"On those, Cox's mean integrated Brier score differs by at most {brier.abs().max():.5f}.")
    theirs = published.query("learner in ['CPH', 'RAN']")
    failed = theirs.query("learner == 'RAN'").groupby("dataset")["errors_cnt"].sum() > 0
    table = pd.concat([means(own, "c_index") for own in (theirs, ours)], axis=1)
    show("Harrell's C", table.assign(failed=failed, seconds=means(ours, "seconds")["rf"]), 3)
    compared = {}
    for side, own, baseline in (("paper", theirs, "CPH"), ("rerun", ours, "cox")):
        for which, names in (("all", failed.index), ("never failed", failed.index[~failed])):
            each = (
                own[own["dataset"].isin(names)]
                .groupby(["dataset", "learner"], as_index=False)["c_index"]
                .mean()
            )
            found = benchtrial.analyze(each, baseline=baseline, independent_datasets=True, keep="std").tables[
                "comparisons"
            ]
            compared[side, which] = found.iloc[0].copy()
            compared[side, which]["cox"], compared[side, which]["forest"] = means(each, "c_index").mean()
    columns = [
        "datasets",
        "cox",
        "forest",
        "difference",
        "low",
        "high",
        "p_value",
        "wins",
        "losses",
        "verdict",
    ]
    show("Forest minus Cox", pd.DataFrame(compared).T[columns])
    show(
        "The rerun's own comparisons", tables["comparisons"].set_index("measure")[[columns[0], *columns[3:]]]
    )
    show("Seconds of fitting", ours.groupby("learner")["seconds"].agg(["size", "sum"]), 1)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    {"logistic": logistic, "bagging": bagging, "survival": survival}[sys.argv[1]](*sys.argv[2:])
