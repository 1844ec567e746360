"""Which values of a status mean the event, which mean censored, and which compete."""

from collections.abc import Mapping, Sequence

from ..checks.identifiers import words_of
from ..errors import BenchtrialError, name_some, suggest
from ..notices import option
from .roles.positive_class import signalled_positive

_MOST_VALUES = 20
_NO_EVENT = {"alive", "living", "censor", "censored", "cens", "survived", "survivor"}
# Under these names 1 often means no event. `cens` is not one of them: in R's datasets its 1 is the event.
_EITHER_WAY = _NO_EVENT - {"cens"} | {"cnsr", "censoring", "censure", "survive", "survival"}
_OF_THE_EVENT = {"status", "event", "dead", "death"}


def status_coding(
    name: str,
    labels: Sequence[str],
    value_codes: Mapping[str, str],
    positive: str | None,
    censored: Sequence[str],
) -> tuple[list[str], list[str]]:
    """Gives the causes, the event first, and the labels that mean censored. Labels may stand for a package's codes."""
    if len(labels) > _MOST_VALUES:
        raise BenchtrialError(
            f"The target {name!r} has {len(labels):,} values, which is too many for a status. With "
            f"{option('follow_up')} naming the time, {option('target')} names the column that says how it ended."
        )
    coded = [value_codes.get(label, label) for label in labels]
    lost = list(dict.fromkeys(_find(name, labels, coded, one, "censored") for one in censored))
    event = None if positive is None else _find(name, labels, coded, positive, "positive")
    if event in lost:
        raise BenchtrialError(f"{event!r} is given to both {option('positive')} and {option('censored')}.")
    rest, listed = [label for label in labels if label not in lost], name_some(map(repr, labels), 10)
    if len(labels) > 2 and (not lost or (event is None and len(rest) > 1)):
        raise BenchtrialError(
            f"The status {name!r} has {len(labels)} values: {listed}. Name the event with {option('positive')}, and "
            f"what means censored with {option('censored')}. Any other value is then a competing event."
        )
    if not rest or (
        event is None and len(labels) == 1 and signalled_positive(["0", *labels], ["0", "0"]) != 1
    ):
        raise BenchtrialError(
            f"The status {name!r} shows no event: it holds only {listed}. If that is the event, say so with "
            f"{option('positive')}."
        )
    event = event or (rest[0] if len(rest) == 1 else _usual_event(name, labels, coded))
    others = [label for label in rest if label != event]
    return ([event, *others], lost) if lost else ([event], others)


def _usual_event(name: str, labels: Sequence[str], coded: Sequence[str]) -> str:
    """Rarity is no sign here, since an event may be as common as censoring."""
    spared = [not _NO_EVENT.isdisjoint(words_of(label)) and "not" not in words_of(label) for label in labels]
    if spared[0] != spared[1]:
        return labels[spared[0]]
    words = set(words_of(name))
    event = signalled_positive(labels, coded)
    if event is None or (words & _EITHER_WAY and not words & _OF_THE_EVENT):
        raise BenchtrialError(
            f"In the status {name!r}, either of {labels[0]!r} and {labels[1]!r} may mean the event. Name the event "
            f"with {option('positive')}, or the other with {option('censored')}."
        )
    return labels[event]


def _find(name: str, labels: Sequence[str], coded: Sequence[str], wanted: str, key: str) -> str:
    for simplify in (str, lambda label: label.strip().casefold().removesuffix(".0")):
        for spelled in (labels, coded):
            if simplify(wanted) in (simplified := list(map(simplify, spelled))):
                return labels[simplified.index(simplify(wanted))]
    raise BenchtrialError(
        f"The status {name!r} has no value {wanted!r}, which {option(key)} names. {suggest(wanted, labels)}"
    )
