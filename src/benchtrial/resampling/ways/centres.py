"""Each centre is left out once."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...datasets.dataset import Dataset
from ...errors import count_of
from ...measures import Measure
from ...notices import Notice, notice
from ...protocol.analysis import Analysis
from ...protocol.sections import ResamplingKeys
from ...stats import paired
from ...stats.on_rows.random_effects import RandomEffects, random_effects
from ...stats.paired import Estimate
from ...stats.wald import kish_count
from ...tasks.sample import Sample
from ...verdict import Validation
from ..base import Resampling, Scored, Tested
from ..one_test_set import OneTestSet
from ..splits import SplitId

FEWEST_CENTRES = 5


@dataclass(frozen=True)
class ByCentre:
    """It holds the differences at the centres where both learners have a score."""

    centres: np.ndarray  # their positions
    differences: np.ndarray
    errors: np.ndarray  # each from the centre's own rows; NaN where they are too few
    units: np.ndarray  # how many independent things each error rests on
    pooled: RandomEffects | str  # or why they are not pooled


@dataclass(frozen=True)
class EachCentre(Resampling):
    centres: int
    fitted: bool = True  # whether any learner has training rows to share

    name, version = "centres", 1
    sampled = "centres"

    @classmethod
    def asked_for(cls, keys: ResamplingKeys, dataset: Dataset) -> Self | None:
        return cls(len(dataset.centres.parts), dataset.fitted) if dataset.centres else None

    def identity(self) -> dict[str, object]:
        return {"name": self.name}

    def ids(self) -> list[SplitId]:
        return [(0, centre) for centre in range(self.centres)]

    def split(self, sample: Sample, name: str, seed: int) -> Iterator[tuple[SplitId, np.ndarray, np.ndarray]]:
        for centre in range(self.centres):
            tested = np.asarray(sample.parts) == centre
            yield (0, centre), sample.outside_groups_of(tested), tested

    def methods(self, datasets: list[Dataset]) -> Notice:
        return notice("each_centre" if self.fitted else "each_centre_unfitted", centres=self.centres)

    def validation(self, dataset: Dataset) -> Validation:
        assert dataset.centres
        caption = "Plain means over the centres. The verdict gives larger centres more weight."
        return Validation(
            f"over {count_of(self.centres, 'centre')}",
            f"This is validation across the centres in {dataset.centres.column!r}: it shows how the learners "
            "do at a centre that they have not seen. It ignores time.",
            caption,
            caption_without_intervals=caption,
            averaging="with each centre counted equally",
        )

    def test(self, learner: Scored, baseline: Scored, analysis: Analysis) -> Estimate | str:
        pooled = self.by_centre(learner, baseline).pooled
        return pooled if isinstance(pooled, str) else pooled.test(analysis.alpha)

    def interval(self, learner: Scored, analysis: Analysis) -> tuple[float, float] | None:
        """It is that of the plain mean over the centres, which is the score that the tables give."""
        scores = learner.scores[~np.isnan(learner.scores)]
        if len(scores) < FEWEST_CENTRES:
            return None
        estimate = paired.corrected_t_test(scores, self._test_to_train, analysis.alpha)
        return estimate.low, estimate.high

    def by_centre(self, learner: Scored, baseline: Scored) -> ByCentre:
        measure, gaps = learner.measure, paired.differences(learner.scores, baseline.scores)
        centres = np.flatnonzero(~np.isnan(gaps))
        gaps = gaps[centres]
        own, other = ({fit.split[1]: fit for fit in scored.tested()} for scored in (learner, baseline))
        each = [OneTestSet(measure, [own[at], other[at]]) for at in centres.tolist()]
        errors, units = np.array([one.error() for one in each]), np.array([one.units()[0] for one in each])
        sizes = np.array([_information(one.fits[0], measure) for one in each])
        return ByCentre(centres, gaps, errors, units, self._pool(gaps, errors, sizes, measure))

    @property
    def _test_to_train(self) -> float:
        return 1 / (self.centres - 1) if self.fitted else 0.0

    def _pool(
        self, gaps: np.ndarray, errors: np.ndarray, sizes: np.ndarray, measure: Measure
    ) -> RandomEffects | str:
        if len(gaps) < FEWEST_CENTRES:
            return (
                f"a verdict needs {FEWEST_CENTRES} centres, since fewer say too little of how centres differ, "
                f"and {measure.label} has a value at {count_of(len(gaps), 'centre')}"
            )
        if not paired.has_variance(gaps):
            return "a difference that is the same at every centre says nothing of its uncertainty"
        # A centre's own variance is noisy and moves with its score, and one where the learners happen to tie
        # would take all the weight. So the centres share one variance per row.
        known = ~np.isnan(errors)
        per_row = np.average((errors**2 * sizes)[known], weights=sizes[known]) if known.any() else 0.0
        return random_effects(gaps, max(per_row, 1e-9 * gaps.var()) / sizes, self._test_to_train)


def _information(fit: Tested, measure: Measure) -> float:
    """A score's precision grows with the independent rows, and for a ranking, with the mix of classes."""
    weights = np.ones(len(fit.truth)) if fit.weights is None else fit.weights
    by_unit = weights if fit.groups is None else np.bincount(fit.groups, weights)
    units = kish_count(by_unit)
    if measure.needs != "score":
        return units
    shares = np.bincount(fit.truth) / len(fit.truth)
    return units * max(float(1 - shares @ shares), 1 / len(fit.truth))
