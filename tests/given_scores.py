"""`analyze` up to its study, which is all that the reading decides."""

import pytest

from benchtrial.errors import BenchtrialError
from benchtrial.protocol.analysis import Analysis
from benchtrial.protocol.sections import Reading
from benchtrial.scores import Declared
from benchtrial.study.evidence import given_evidence
from benchtrial.study.given.scores import given_study

ONE = "one dataset"


class Read:
    def __init__(self, scores, missing=(), **declared):
        study = given_study(scores, None, Reading(missing=missing), Declared(**declared), Analysis(), 1, None)
        self.evidence = given_evidence(study, **study.given)
        self.replicates, self.measure = self.evidence.replicates, study.measures[0].name
        self.measures, self.learners = [one.name for one in study.measures], study.variants
        self.reading = {one.choice: (one.value, one.source) for one in study.reading}
        self.notices = {one.code: one.text for one in study.notices}
        self.means = self.evidence.scores.set_index(["dataset", "learner"])[self.measure]

    def runs(self, learner, dataset=ONE, measure=None):
        return self.replicates.runs(dataset, learner, measure or self.measure)

    def items(self, dataset=ONE, measure=None):
        return self.replicates.items(dataset, measure or self.measure)

    def gap(self, learner, baseline):
        means = self.means.unstack()
        return (means[learner] - means[baseline]).mean()


def refusal(scores, **declared):
    with pytest.raises(BenchtrialError) as error:
        Read(scores, **declared)
    return str(error.value)
