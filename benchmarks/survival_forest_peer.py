"""Time one Python survival forest on the jobs that survival_forest.py wrote.

All grow full trees on bootstrap samples, with the same candidates. A leaf has three distinct rows, or five draws where
a library counts those. Each predicts a score; `curves` is ours with every row's whole curve, which ranger must give.
"""

import sys
import warnings
from functools import partial
from math import isqrt
from time import perf_counter

import numpy as np
import pandas as pd


def benchtrial(train, fates, test, categories, settings, curves=False):
    from benchtrial import ForestSurvival

    model = ForestSurvival(categorical_features=categories, **settings).fit(train, fates)
    risks = (
        model.predict_cumulative_hazard_function(test, True).sum(axis=1) if curves else model.predict(test)
    )
    return risks, lambda: sum(len(trees.feature) for trees in model.trees_.forest.batches)


def scikit_survival(train, fates, test, categories, settings):
    from sksurv.ensemble import RandomSurvivalForest

    model = RandomSurvivalForest(**settings).fit(train, fates)
    return model.predict(test), lambda: sum(tree.tree_.node_count for tree in model.estimators_)


def comprisk(train, fates, test, categories, settings):
    """It keeps its own shortcuts: 256 bins, ten random cuts of a feature, and ten times in the statistic."""
    from comprisk import CompetingRiskForest

    own = {"max_depth": None, "min_samples_split": 10, "min_samples_leaf": 5, "samptype": "swr"}
    model = CompetingRiskForest(**settings, **own).fit(train, fates["time"], fates["event"].astype(int))
    return model.predict_risk(test), lambda: sum(len(tree.features) for tree in model.trees_)


def main(name, folder, n_jobs, repeat_for):
    warnings.simplefilter("ignore")
    forest = {
        "benchtrial": benchtrial,
        "curves": partial(benchtrial, curves=True),
        "scikit-survival": scikit_survival,
        "comprisk": comprisk,
    }[name]
    for job in range(int(n_jobs)):
        table = pd.read_csv(f"{folder}/{job}.csv")
        features, tested, trees = table.iloc[:, :-4], table["tested"] == 1, int(table["trees"][0])
        matrix = features.to_numpy(float)
        fates = np.rec.fromarrays([table["status"] == 1, table["time"].astype(float)], names="event,time")
        categories = [j for j, title in enumerate(features) if title.startswith("c")]
        data = matrix[~tested], fates[~tested], matrix[tested], categories
        settings = {"max_features": isqrt(matrix.shape[1]), "n_jobs": 1, "random_state": 1}
        if job == 0:
            forest(*data, settings | {"n_estimators": 2})  # loads its code
        seconds = []
        while not seconds or (sum(seconds) < float(repeat_for) and len(seconds) < 9):
            started = perf_counter()
            risks, count_nodes = forest(*data, settings | {"n_estimators": trees})
            seconds.append(perf_counter() - started)
        np.savetxt(f"{folder}/{job}.{name}", [np.median(seconds), (count_nodes() / trees + 1) / 2, *risks])


if __name__ == "__main__":
    main(*sys.argv[1:])
