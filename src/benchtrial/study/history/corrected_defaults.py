"""The defaults of an analysis that we have corrected, which reach the studies that began before."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ...notices import Notice, notice
from ...protocol.protocol import Defaults, present_defaults
from ..stored_protocol import StudyDefaults
from ..study import Study


@dataclass(frozen=True)
class Correction:
    what: str  # it follows "benchtrial has corrected"
    applies: Callable[[Study], bool]  # whether it can change this study's results
    key: str | None = None  # of [analysis], if one decides it
    former: object = None  # that key's value for what was done before


def _spans_datasets(study: Study) -> bool:
    return len(study.flow) > 2 and study.question in ("study", "scores")


def _tests_within(study: Study) -> bool:
    return bool(study.resamplings) and study.question in ("study", "scores")


def _may_be_related(study: Study) -> bool:
    """The families of scores from elsewhere are stored with those scores, and not in the study."""
    declared = study.question == "scores" or any(dataset.family for dataset in study.datasets.values())
    return _spans_datasets(study) and bool(declared or study.related)


CORRECTIONS = {
    "guarded-t": Correction("its default test over datasets", _spans_datasets, "test", "t-and-bootstrap"),
    "folds-and-rows": Correction(
        "its default test within a dataset",
        _tests_within,
        "dataset_test",
        "corrected-t",
    ),
    "families": Correction(
        "how it counts any related datasets", _may_be_related, "independent_datasets", True
    ),
    "stand-ins": Correction(
        "its default test where failures are given a score",
        lambda study: _spans_datasets(study) and study.analysis.test_under() != study.analysis.test,
        "stand_in_test",
        "guarded-t",
    ),
    "guarded-intervals": Correction(
        "the intervals of each learner's mean score and Elo rating", _spans_datasets
    ),
    "many-comparisons": Correction(
        "its adjustment for more than 20 comparisons",
        lambda study: (
            _spans_datasets(study) and len(study.learners) > 21 and study.analysis.test == "guarded-t"
        ),
    ),
    "within-a-dataset": Correction(
        "its tests and intervals within a dataset",
        lambda study: _tests_within(study) and study.analysis.dataset_test != "corrected-t",
    ),
}
"""By a name that is stored, and so never changes."""


def for_new_directory(defaults: Defaults) -> StudyDefaults:
    return StudyDefaults(**defaults, corrections=dict.fromkeys(CORRECTIONS, True))


def for_directory_of(earlier: Study, fixed: bool) -> StudyDefaults:
    """Its own, but for those that were corrected since. A registration or a look has `fixed` the keys that it knew."""
    analysis, present = dict(earlier.defaults.analysis), present_defaults()["analysis"]
    known = dict.fromkeys(CORRECTIONS.keys() - _since(earlier).keys(), True)
    for name, one in _since(earlier).items():
        known[name] = False
        if one.key and not fixed:
            analysis[one.key] = present[one.key]
        elif one.key:
            analysis.setdefault(one.key, getattr(earlier.analysis, one.key))
    return StudyDefaults(resampling=earlier.defaults.resampling, analysis=analysis, corrections=known)


def _since(study: Study) -> dict[str, Correction]:
    """A directory without a record of one began before it, unless it has the key with a later default."""
    known, began = study.defaults.corrections, study.defaults.analysis
    return {
        name: one
        for name, one in CORRECTIONS.items()
        if not known.get(name, began.get(one.key or "", one.former) != one.former)
    }


def corrected_defaults(study: Study) -> Iterator[Notice]:
    """Those that came after its directory began, and bear on it."""
    present = present_defaults()["analysis"]
    for one in _since(study).values():
        if one.applies(study) and (not one.key or getattr(study.analysis, one.key) == present[one.key]):
            yield notice("corrected_default", what=one.what)


def left_open(earlier: Study, study: Study) -> set[str]:
    """The keys of [analysis] that came with a later correction, and now take it or keep to the old way."""
    present = present_defaults()["analysis"]
    return {
        one.key
        for one in _since(earlier).values()
        if one.key
        and one.key not in earlier.defaults.analysis
        and getattr(study.analysis, one.key)
        in (present[one.key], one.former, getattr(earlier.analysis, one.key))
    }
