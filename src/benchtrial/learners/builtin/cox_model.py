"""Cox's proportional hazards, unpenalised, with treatment coding. Each cause of an event has a model of its own."""

from collections.abc import Iterator

import numpy as np

from ...stats.cox import CoxFit, EfronSets, fit_cox, risks_of_first_cause, risks_without_competition
from ...stats.newton import independent_columns
from ...tasks import Prediction, Survival
from ...tasks.sample import Features, Sample
from ..encoding import Encoding, check_design_size
from ..model import Model

NO_EVENT = "no event in the training rows"


class CoxModel(Model):
    """A column that is constant, or a combination of earlier ones, is set aside and has coefficient 0.

    Attributes:
        slopes, kept, endless: Columns by causes; the last marks those that have no finite estimate.
        centre: The row whose hazards are the baseline.
        times, log_baselines: The event times up to the task's last, and causes by those.
        log_likelihood: The log partial likelihood, summed over the causes.
    """

    def __init__(self, sample: Sample, max_iter: int) -> None:
        super().__init__(sample)
        assert isinstance(sample.task, Survival)
        self.task, self.encoding = sample.task, Encoding(sample.features)
        columns, (times, status) = self.columns(sample.features), sample.target.T
        check_design_size(*columns.shape)
        causes = len(self.task.causes)
        self.centre = np.median(columns, axis=0)  # the mean would follow one huge value
        self.times = np.unique(times[(status > 0) & (times <= self.task.times[-1])])
        self.log_baselines = np.full((causes, len(self.times)), -np.inf)
        self.log_likelihood = 0.0
        self.slopes = np.zeros((len(self.centre), causes))
        self.kept, self.endless = np.zeros((2, *self.slopes.shape), bool)
        endings = set() if (status == 1).any() else {NO_EVENT}
        for cause, sets, kept, design, scale in self.designs(sample):
            fit = fit_cox(sets, design, max_iter)
            self.kept[:, cause], self.slopes[kept, cause] = kept, fit.coefficients / scale
            self._keep(cause, kept, sets, fit)
            endings.add(fit.ending)
        self.remarks = sorted(endings - {"converged"})

    def _keep(self, cause: int, kept: np.ndarray, sets: EfronSets, fit: CoxFit) -> None:
        self.endless[kept, cause] = fit.endless
        self.log_likelihood += fit.likelihood.value
        times = sets.times[::-1]
        early = times <= self.task.times[-1]
        self.log_baselines[cause, self.times.searchsorted(times[early])] = fit.likelihood.log_baseline()[
            early
        ]

    @property
    def free_coefficients(self) -> int:
        return int(self.kept.sum())

    def columns(self, features: Features) -> np.ndarray:
        return self.encoding.indicators(features.values, drop_first=True)

    def designs(self, sample: Sample) -> Iterator[tuple[int, EfronSets, np.ndarray, np.ndarray, np.ndarray]]:
        """For each cause that occurs, it gives the risk sets, the columns that count, their design and their scale."""
        columns, (times, status) = self.columns(sample.features) - self.centre, sample.target.T
        for cause in np.unique(status[status > 0]).astype(int):
            sets = EfronSets(times, status == cause)
            design = columns[sets.order]
            scale = np.ptp(design, axis=0)
            design /= np.where(scale > 0, scale, np.inf)
            kept = independent_columns(design - design.mean(axis=0)) & (scale > 0)
            yield cause - 1, sets, kept, np.asfortranarray(design[:, kept]), scale[kept]

    def predict(self, features: Features) -> Prediction:
        # A matrix product may round two equal rows differently, which would break their tie.
        scores = np.zeros((len(features), self.slopes.shape[1]))
        for column, centre, slopes in zip(self.columns(features).T, self.centre, self.slopes, strict=True):
            scores += (column - centre)[:, None] * slopes
        return predicted_by_hazards(self.task, self.times, self.log_baselines, scores.T)


def predicted_by_hazards(
    task: Survival, times: np.ndarray, log_baselines: np.ndarray, scores: np.ndarray
) -> Prediction:
    """For each cause, `log_baselines` has its log hazards at `times`, and `scores` the rows' linear predictors."""
    steps = times.searchsorted(task.times, "right")
    if not task.competing:
        return task.predicted(scores[0], risks_without_competition(log_baselines[0], scores[0], steps))
    distinct, row_of = np.unique(scores, axis=1, return_inverse=True)  # so that rows alike tie exactly
    return task.predicted(None, risks_of_first_cause(log_baselines, distinct, steps)[row_of.ravel()])
