"""`Faulty` as a built-in method, for the tests that kill many workers: each new one then needs no scikit-learn.

Run as a script, it is the command with that method.
"""

from faulty import Faulty

from benchtrial.cli import main
from benchtrial.learners.methods import BUILT_IN, Method
from benchtrial.learners.model import Model
from benchtrial.tasks import Prediction


class BareModel(Model):
    def __init__(self, sample, parameters):
        super().__init__(sample)
        self.fitted = Faulty(**parameters).fit(sample.features.values, sample.target)

    def predict(self, features):
        values = features.values
        return Prediction("probability", self.fitted.predict(values), self.fitted.predict_proba(values))


class Bare(Method):
    def behaviour(self):
        return {"bare": 1}

    def fit(self, sample, parameters, seed):
        return BareModel(sample, parameters)

    def warm_up(self, sample, inspection):
        """There is nothing to load."""

    def check(self, parameters):
        Faulty(**parameters)

    def describe(self, parameters, fingerprint):
        return parameters


def bare(fault="none", **parameters):
    """A learner's keys, given the fixture `bare_method`."""
    return {"method": "bare", "params": {"fault": fault, **parameters}}


if __name__ == "__main__":
    from helpers import undrawn  # which a worker need not load

    BUILT_IN["bare"] = Bare()
    with undrawn():
        main()
