"""Train two small networks, and write the three tables beside this file: python examples/networks/make.py

The digits (Alpaydin and Kaynak), the wines (Aeberhard and Forina) and the breast tumours (Wolberg, Street and
Mangasarian) are datasets of the UCI Machine Learning Repository, as scikit-learn ships them.
"""

from pathlib import Path

import pandas as pd
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

HERE = Path(__file__).parent
BENCHMARKS = {"digits": load_digits, "tumours": load_breast_cancer, "wines": load_wine}
HIDDEN_UNITS = {"narrow": 8, "wide": 32}

parts = []
for benchmark, load in BENCHMARKS.items():
    X, y = load(return_X_y=True)
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.25, stratify=y, random_state=0)
    for model, units in HIDDEN_UNITS.items():
        for seed in range(1, 6):
            network = MLPClassifier([units], solver="lbfgs", random_state=seed)
            predicted = make_pipeline(StandardScaler(), network).fit(X_train, y_train).predict(X_test)
            part = {"benchmark": benchmark, "model": model, "seed": seed, "label": y_test}
            parts.append(pd.DataFrame(part | {"predicted": predicted, "correct": 1 * (predicted == y_test)}))
answers = pd.concat(parts).rename_axis("image").reset_index()

runs = answers.groupby(["benchmark", "model", "seed"])["correct"].mean().round(4)
runs.rename("accuracy").to_csv(HERE / "runs.csv")

digits = answers[answers["benchmark"] == "digits"]
digits[["model", "seed", "image", "correct"]].to_csv(HERE / "items.csv", index=False)

labels = digits[digits["seed"] == 1].pivot(index=["image", "label"], columns="model", values="predicted")
labels.reset_index("label").to_csv(HERE / "labels.csv", index=False)
