"""The predictions of merged study directories give tests that their scores alone cannot."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import numpy as np

from ...analysis.evidence import Evidence
from ...analysis.verdicts.per_dataset import scored
from ...measures import Measure
from ...resampling.base import Resampling, Scored
from ...resampling.ways.merged import OWN, Merged
from ...resampling.ways.repeated import Repeated
from ...store.directory import open_store
from ..evidence import given_evidence
from ..results.tabulation import evidence_of, last_run
from ..study import Study


def merged_splits(study: Study, directories: Sequence[Path]) -> dict[str, Resampling]:
    """Give one for each dataset that the directories split at random, and alike."""
    if not directories:
        return {}
    merged = given_evidence(study, **study.given)
    with ExitStack() as stores:
        sources = {}
        for directory in directories:
            store = stores.enter_context(open_store(directory))
            run = last_run(store, directory)
            sources[str(directory)] = evidence_of(store, run, Study.of(run))
        ways = {dataset: _merged(merged, dataset, sources) for dataset in merged.datasets}
    return {dataset: way for dataset, way in ways.items() if way}


def _merged(merged: Evidence, dataset: str, sources: dict[str, Evidence]) -> Merged | None:
    sources = {
        origin: own for origin, own in sources.items() if dataset in own.datasets and dataset in own.described
    }
    if not sources or (ratio := merged.test_to_train[dataset]) is None:
        return None
    way, found = next(iter(sources.values())).resamplings[dataset], Merged(ratio, {}, {}, {})
    if not isinstance(way, Repeated):
        return None
    readers = {origin: cache(own.tested) for origin, own in sources.items()}

    def with_predictions(learner: str, measure: Measure) -> Scored | None:
        """Another source may have a learner of the same name, so the scores must be the same too."""
        wanted = merged.board.splits(measure, merged.datasets.index(dataset))[:, merged.board.column[learner]]
        for origin, source in sources.items():
            name = learner.removesuffix(f" ({origin})")
            for own in (
                own for own in source.measures if own.name == measure.name and name in source.learners
            ):
                splits = source.board.splits(own, source.datasets.index(dataset))
                one = scored(source, dataset, name, own, splits, readers[origin])
                if np.array_equal(np.sort(one.scores), np.sort(wanted), equal_nan=True):
                    return one
        return None

    for measure in merged.measures:
        known = {name: one for name in merged.learners if (one := with_predictions(name, measure))}
        if known and (why := way.why_no_test(next(iter(known.values())))):
            found.untested[measure.name] = why
        pairs = [pair for pair in merged.pairs if set(pair) <= set(known)]
        for learner, baseline in [*pairs, *((name, OWN) for name in known if len(merged.datasets) == 1)]:
            if spread := way.spread(known[learner], known.get(baseline)):
                found.spreads.setdefault(measure.name, {}).setdefault(learner, {})[baseline] = spread
                found.counts[measure.name] = known[learner].units
    return found if found.spreads else None
