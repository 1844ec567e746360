"""The defaults of an analysis that we have corrected, which reach the studies that began before."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..notices import Notice, notice
from ..protocol.protocol import Defaults, present_defaults
from .study import Study

KNOWN = "corrections"
"""The table of a study's defaults that says of each correction whether its directory began with it."""


@dataclass(frozen=True)
class Correction:
    what: str  # it follows "benchtrial has corrected"
    applies: Callable[[Study], bool]  # whether it can change this study's results
    key: str | None = None  # of [analysis], if one decides it
    former: object = None  # that key's value for what was done before


CORRECTIONS = {
    "guarded-t": Correction(
        "its default test over datasets", lambda study: len(study.flow) > 1, "test", "t-and-bootstrap"
    ),
    "folds-and-rows": Correction(
        "its default test within a dataset", lambda study: bool(study.series), "dataset_test", "corrected-t"
    ),
}
"""By a name that is stored, and so never changes."""


def for_new_directory(defaults: Defaults) -> Defaults:
    return defaults | {KNOWN: dict.fromkeys(CORRECTIONS, True)}


def for_directory_of(earlier: Study, fixed: bool) -> Defaults:
    """Its own, but for those that were corrected since. A registration or a look has `fixed` the keys that it knew."""
    analysis, present = dict(earlier.defaults["analysis"]), present_defaults()["analysis"]
    known = dict.fromkeys(CORRECTIONS.keys() - _since(earlier).keys(), True)
    for name, one in _since(earlier).items():
        known[name] = False
        if one.key and not (fixed and one.key in analysis):
            analysis[one.key] = present[one.key]
    return earlier.defaults | {"analysis": analysis, KNOWN: dict(sorted(known.items()))}


def _since(study: Study) -> dict[str, Correction]:
    """A directory without a record of one began before it, unless it has the key with a later default."""
    known, began = study.defaults.get(KNOWN, {}), study.defaults["analysis"]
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
        and one.key not in earlier.defaults["analysis"]
        and getattr(study.analysis, one.key) in (present[one.key], one.former)
    }
