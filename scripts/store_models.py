"""Pickle small models with the benchtrial that is on the path, beside what they predict.

    python scripts/store_models.py tests/learners/pickles/release-2.tar.xz

An archive is never written again: a release that changes the form of a pickle adds its own.
"""

import io
import json
import pickle
import sys
import tarfile

import joblib
import numpy as np
import pandas as pd
import sklearn
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

import benchtrial


def main(path: str) -> None:
    random = np.random.RandomState(0)
    rows = pd.DataFrame({"size": random.normal(size=60).round(2), "colour": random.choice([*"rgb"], 60)})
    amount = (rows["size"] + (rows["colour"] == "g") + random.normal(size=60)).round(2)
    label = np.where(amount > 0.4, "yes", "no")
    rows.loc[3, "size"] = np.nan
    forest = {"method": "forest", "params": {"n_estimators": 3}}
    boosting = {"method": "boosting", "params": {"max_iter": 3}}
    learners = {"logistic": "logistic", "forest": forest, "ridge": "ridge", "lasso": "lasso"}
    models = {
        name: benchtrial.fit(rows.assign(y=label), "y", learner, missing=["gone"], quiet=True)
        for name, learner in (learners | {"boosting": boosting, "other library": GaussianNB()}).items()
    }
    for name, learner in {"linear": "linear", "regression forest": forest}.items():
        models[name] = benchtrial.fit(rows.assign(y=amount), "y", learner, missing=["gone"], quiet=True)
    models |= {
        "ForestClassifier": benchtrial.ForestClassifier(3, random_state=0).fit(rows, label),
        "ForestRegressor": benchtrial.ForestRegressor(3, random_state=0).fit(rows, amount),
        "LogisticClassifier": benchtrial.LogisticClassifier().fit(rows, label),
        "pipeline": make_pipeline(benchtrial.LogisticClassifier()).fit(rows, label),
    }
    predicted = {
        name: getattr(model, "predict_proba", model.predict)(rows[:8]).tolist()
        for name, model in models.items()
    }
    record = {"rows": rows[:8].to_dict("list"), "predicted": predicted, "scikit-learn": sklearn.__version__}
    files = {f"{name}.pickle": pickle.dumps(model) for name, model in models.items()}
    joblib.dump(models["forest"], dumped := io.BytesIO())
    files |= {"forest.joblib": dumped.getvalue(), "record.json": json.dumps(record).encode()}
    with tarfile.open(path, "x:xz") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))


if __name__ == "__main__":
    main(sys.argv[1])
