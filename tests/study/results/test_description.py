"""The facts that reach the report."""

from helpers import compare, score_table, table

import benchtrial


def test_shared_facts_name_no_rare_class_and_no_path():
    frame = table().assign(y=["often"] * 44 + ["usual"] * 42 + ["seldom"] * 4)
    frame = frame.rename(columns={"x0": "/home/ann/dose"}).assign(**{"/home/ann/same": 1})
    result = compare(frame, learners="logistic")
    own, shared = result._report.facts, result._shared.facts
    assert "seldom" in own.datasets[0].words.summary
    assert "/home/ann" in repr(own.datasets)
    assert "seldom" not in repr(shared)
    assert "/home/ann" not in repr(shared)
    assert shared.datasets[0].words.listed_classes == ("often", "unnamed class 2", "usual")


def test_a_path_that_names_a_learner_is_hidden_alike_in_facts_and_tables():
    scores = {"/home/ann/a/fit": [0.7, 0.8, 0.6, 0.9], "/home/ann/b/fit": [0.6, 0.6, 0.5, 0.7]}
    shared = benchtrial.analyze(score_table(**scores))._shared
    names = {"…/fit", "…2/fit"}
    assert {one.name for one in shared.facts.learners} == names
    assert set(shared.first_pair) == set(shared.headline[0].pair) == names
    assert set(shared.tables["performance"]["learner"]) == names
