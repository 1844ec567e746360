"""Small cohorts with every kind of feature and of target."""

import numpy as np
import pandas as pd

TARGETS = {
    "binary": {"target": "ill"},
    "multiclass": {"target": "grade"},
    "regression": {"target": "level"},
    "survival": {"target": "event", "follow_up": "days", "horizon": 300},
    "competing": {
        "target": "fate",
        "follow_up": "days",
        "horizon": 300,
        "positive": "relapse",
        "censored": "alive",
    },
}


def cohort(kind="binary", rows=160, seed=0, blanks=0.1):
    random = np.random.default_rng(seed)
    age = random.normal(60, 10, rows).round(1)
    frame = pd.DataFrame(
        {
            "age": age,
            "marker": (age / 10 + random.normal(size=rows)).round(2),
            "year": random.integers(2001, 2007, rows),
            "sex": random.choice(["female", "male"], rows),
            "stage": random.choice(["I", "II", "III", "IV"], rows),
        }
    )
    score = (
        (age - 60) / 12
        + 0.2 * (frame.year - 2004)
        + 0.8 * (frame.stage == "III")
        - 0.5 * (frame.sex == "male")
    )
    noisy, time = score + random.logistic(size=rows), random.exponential(500 * np.exp(-score))
    end = random.uniform(100, 1200, rows)
    outcomes = {
        "ill": np.where(noisy > 0.3, "yes", "no"),
        "grade": pd.cut(noisy, [-np.inf, -1, 0.3, np.inf], labels=["a", "b", "c"]).astype(str),
        "level": (100 + 20 * noisy).round(2),
        "event": (time < end).astype(int),
        "fate": np.where(time < end, random.choice(["relapse", "death"], rows, p=[0.6, 0.4]), "alive"),
        "days": np.ceil(np.minimum(time, end)),
    }
    for name in ("marker", "sex", "stage"):
        frame[name] = frame[name].mask(random.random(rows) < blanks)
    used = [name for key, name in TARGETS[kind].items() if key in ("target", "follow_up")]
    return frame.assign(**{name: outcomes[name] for name in used})


def later_cohort(kind="binary", rows=120):
    """It has a level that the first lacks, in each category, and a blank where the first has none."""
    frame = cohort(kind, rows, seed=1)
    frame.loc[0, "stage"], frame.loc[1, "sex"], frame.loc[2, "age"] = "V", "other", np.nan
    return frame


def learner_keys(method):
    params = {"forest": {"n_estimators": 15}, "ridge": {"penalty": 0.05}, "lasso": {"penalty": 0.03}}
    return {"method": method, "params": params.get(method, {})}


def predicted(model, rows):
    return model.predict_proba(rows) if hasattr(model, "predict_proba") else model.predict(rows)
