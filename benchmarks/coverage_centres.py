"""How often the 95% intervals of one given model over centres hold the truth, by simulation.

    python benchmarks/coverage_centres.py [--studies N]

The model's log odds are normal. Each centre has its own true intercept and slope, and so its own AUC.
"""

import argparse
from collections import defaultdict

import numpy as np
import pandas as pd
from common import markdown
from scipy.special import expit

from benchtrial.measures import MEASURES
from benchtrial.resampling.base import Scored, Tested
from benchtrial.resampling.ways.centres import EachCentre
from benchtrial.stats.on_rows.calibration import line_of
from benchtrial.stats.on_rows.observed import Events
from benchtrial.stats.on_rows.pooled import over_repeats
from benchtrial.stats.on_rows.random_effects import FEWEST_FOR_A_SPREAD, range_by_sizes
from benchtrial.tasks import classes_task

TASK, AUC, ALPHA = classes_task(["no", "yes"]), MEASURES["auc"], 0.05
POINTS = np.linspace(-4, 4, 161)
SHARES = np.exp(-(POINTS**2) / 2) / np.exp(-(POINTS**2) / 2).sum()
SETTINGS = {
    "27% events, centres differ": (8, -1.2, 0.3),
    "27% events, centres differ a little": (8, -1.2, 0.12),
    "8% events, centres differ": (20, -3.0, 0.3),
}


def truth_of(random, level, spread):
    """Give a centre's shift and slope, with its AUC and calibration intercept."""
    shift, slope = random.normal(0, 2 * spread), random.normal(1, spread)
    risks = expit(level + shift + slope * POINTS)
    events, others = SHARES * risks, SHARES * (1 - risks)
    shifts = np.linspace(-4, 4, 81)
    intercept = np.interp(events.sum(), expit(level + shifts[:, None] + POINTS) @ SHARES, shifts)
    auc = events @ (others.cumsum() - others / 2) / events.sum() / others.sum()
    return {
        "shift": shift,
        "slope": slope,
        "intercept": intercept,
        "AUC": auc,
        "mix": events.sum() * others.sum(),
    }


def study(random, centres, level, spread, average):
    """Yield each interval's name, and whether it holds the truth."""
    another, fits, lines = truth_of(random, level, spread), [], defaultdict(list)
    for centre, rows in enumerate(40 + random.lognormal(4.2, 0.8, centres).astype(int)):
        own, marker = truth_of(random, level, spread), random.normal(size=rows)
        events = (random.random(rows) < expit(level + own["shift"] + own["slope"] * marker)).astype(int)
        risks = expit(level + marker)
        fits.append(Tested((0, centre), np.arange(rows), events, TASK.given(risks, False, events)))
        for term, found in zip(("slope", "intercept"), line_of(Events(events), risks), strict=True):
            if 0 < found.variance < np.inf:
                lines[term].append((*found[:2], rows))
                _, low, high = over_repeats([found], ALPHA)
                yield f"Own {term}", low <= own[term] <= high
    for term, known in lines.items():
        if len(known) >= FEWEST_FOR_A_SPREAD:
            low, high = range_by_sizes(*np.array(known).T, ALPHA)
            yield f"New {term}", low <= another[term] <= high
    scores = np.array([AUC.score(fit.truth, fit.prediction) for fit in fits])
    found = EachCentre(centres, fitted=False).by_centre([Scored(AUC, scores, None, lambda: fits)], ALPHA)
    if found.spread:
        yield "Mean AUC", found.average.low <= average <= found.average.high
        low, high = found.spread.range_for_another(ALPHA, found.average)
        yield "New AUC", low <= another["AUC"] <= high


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=1000)
    studies, rows = parser.parse_args().studies, []
    for label, (centres, level, spread) in SETTINGS.items():
        random, held = np.random.default_rng(0), defaultdict(list)
        many = pd.DataFrame([truth_of(random, level, spread) for _ in range(5000)])
        average = np.average(many["AUC"], weights=many["mix"])
        for _ in range(studies):
            for name, holds in study(random, centres, level, spread, average):
                held[name].append(holds)
        rates = {name: f"{100 * np.mean(held[name]):.1f}" for name in sorted(held)}
        rows.append({"Setting": label, "Centres": centres} | rates)
    print(markdown(pd.DataFrame(rows)))


if __name__ == "__main__":
    main()
