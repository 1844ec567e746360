"""What every learner predicts when its training rows hold one class: that class."""

import numpy as np

from ..tasks import Output, Prediction
from ..tasks.sample import Features, Sample
from .model import Model

ONE_CLASS = "one class in the training rows"


def has_one_class(sample: Sample) -> bool:
    return bool(sample.n_classes) and sample.target.min() == sample.target.max()


class OneClassModel(Model):
    def __init__(self, sample: Sample, output: Output) -> None:
        """`output` is what the learner gives on other rows, so that it has the same measures on every split."""
        super().__init__(sample)
        self._output, self.remarks = output, [ONE_CLASS]

    def predict(self, features: Features) -> Prediction:
        certain = self._from_shares(np.ones((len(features), 1)))
        return Prediction(self._output, certain.point, None if self._output == "label" else certain.by_class)
