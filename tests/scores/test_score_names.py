"""No row or column of a score table is left out, or given a role, for its name alone."""

import numpy as np
import pandas as pd
import pytest

from benchtrial.errors import BenchtrialError
from benchtrial.scores import Declared, read_scores

AWKWARD = [
    *(
        "SE-a",
        "a_sd",
        "Mean Teacher",
        "Mean",
        "Mean rank",
        "n",
        "std",
        "SE",
        "Average",
        "fold",
        "seed",
        "Best",
    ),
    *("Total", "All", "Median", "Rank", "Wins", "Delta", "model", "metric", "task", "id", "trees", "score"),
    *("NA", "0", "auc", "imputed", "Fold 1", "dataset", "learner"),
]


def scores_of(random, datasets=8, learners=3):
    """Accuracies, percentages, errors or negated errors on several scales, as finely as they are printed."""
    level, digits = [
        (random.uniform(0.55, 0.9, datasets), 3),
        (random.uniform(55, 90, datasets), 1),
        (random.uniform(0.02, 0.4, datasets), 4),
        (-(10 ** random.uniform(0, 4, datasets)), 2),
    ][random.integers(4)]
    skill = random.uniform(0.93, 1.07, learners) + random.normal(0, 0.01, (datasets, learners))
    return (level[:, None] * skill).round(digits)


def renamed(random, names):
    chosen = random.choice(len(names) - 1, 2, replace=False) + 1
    awkward = dict(zip(chosen, random.choice(AWKWARD, 2, replace=False).tolist(), strict=True))
    return [awkward.get(position, name) for position, name in enumerate(names)]


def outcome(seed):
    random = np.random.default_rng(seed)
    datasets, learners = renamed(random, list("stuvwxyz")), renamed(random, list("abc"))
    frame = pd.DataFrame(scores_of(random), pd.Index(datasets, name="Data set"), learners)
    expected = [[dataset, learner, value] for (dataset, learner), value in frame.stack().items()]
    if seed % 2:
        frame = pd.DataFrame(expected, columns=["dataset", "learner", "gain"])
    try:
        return "same" if read_scores(frame).scores.to_numpy().tolist() == expected else "misread"
    except BenchtrialError as question:
        if "--keep" not in str(question) and "--columns-are learners" not in str(question):
            raise
    answers = Declared(keep=datasets + learners, columns_are=None if seed % 2 else "learners")
    answered = read_scores(frame, declared=answers)
    return "asked" if answered.scores.to_numpy().tolist() == expected else "misread"


def test_awkward_names_give_the_same_scores_or_a_question():
    outcomes = {seed: outcome(seed) for seed in range(60)}
    assert set(outcomes.values()) == {"same", "asked"}, outcomes


@pytest.mark.parametrize("seed", range(8))
def test_true_summaries_are_left_out_without_a_question(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(scores_of(random), list("stuvwxyz"), list("abc"))
    digits = next(digits for digits in range(5) if frame.round(digits).equals(frame))
    summaries = {
        "Average": frame.mean().round(digits),
        "Median": frame.median(),
        "Std": frame.std().round(digits),
        "Avg. rank": frame.rank(axis=1, ascending=False).mean().round(2),
        "Wins": frame.eq(frame.max(axis=1), axis=0).sum(),
    }
    printed = frame.assign(
        n=random.integers(50, 5000, 8),
        Mean=frame.mean(axis=1).round(digits),
        Best=frame.max(axis=1),
        b_sd=(frame["b"].abs() / 20).round(digits),
    )
    printed = pd.concat([printed, pd.DataFrame(summaries).T])
    pd.testing.assert_frame_equal(read_scores(printed).scores, read_scores(frame).scores)


def test_summaries_of_a_long_table_and_of_its_parts():
    wide = pd.DataFrame({"a": [0.5, 0.7, 0.6, 0.8, 0.9, 0.85], "b": [0.3, 0.4, 0.35, 0.1, 0.3, 0.2]})
    wide.index = pd.Index(["w", "x", "Mean (small)", "y", "z", "Mean (large)"], name="dataset")
    for frame in (wide, wide.melt(var_name="learner", value_name="auc", ignore_index=False)):
        assert list(read_scores(frame).scores["dataset"].unique()) == list("wxyz")


def test_a_learner_that_predicts_the_mean_is_asked_about():
    frame = pd.DataFrame(
        {"Mean": [0.0, -0.01, -0.02], "a": [0.5, 0.6, 0.7], "b": [0.6, 0.7, 0.9]}, list("xyz")
    )
    with pytest.raises(BenchtrialError, match="--ignore Mean, or give --keep Mean if it is a learner"):
        read_scores(frame)
    for declared, count in ((Declared(compared_with="Mean"), 3), (Declared(ignore="Mean"), 2)):
        assert read_scores(frame, declared=declared).scores["learner"].nunique() == count
