"""Each key of a score table gets its column: as declared, by the layout, or by name and content."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from benchtrial.errors import BenchtrialError, name_some
from benchtrial.notices import option

from ...readers.cells import words
from ...readers.cells.missing import is_missing_number
from ...readers.cells.numerals import is_number
from ...readers.grid import Grid, distinct_texts
from ...readers.names import UNNAMED, find_column, loose, shown
from ..cells import FAILURES, UNFINISHED, plain_name
from ..layouts import Layout
from ..table import IMPUTED, Declared, Source, matching
from .parts import built_in

_FRACTION = re.compile(r"\W*\d*[.,]\d*[1-9]\d*(e[-+]?\d+)?(?![\w.])|\W*\d+e-\d")
_FLAGS_FAILURE = re.compile("(is|was|has)?(imputed|failed|failure|crashed|timedout|timeout|fallback)")
_COUNTS_FAILURES = re.compile("(n|num)?(errors?|failures?|fail(ed|s)(fits|folds|runs)?|imputed)(cnt|count)?")
_LABELS = {
    "fold": re.compile(rf"({'|'.join(words.FOLD)}|cv)#?\d+(rep(eat)?\d+|test\w*)?|rep(eat)?\d+fold\d+"),
    "repeat": re.compile(rf"({'|'.join(words.REPEAT)})#?\d+"),
}


class ScoreRoles:
    """Each column gets at most one role. `rest` holds those that no role has taken."""

    def __init__(self, grid: Grid, ignored: Iterable[str]) -> None:
        self._grid = grid
        self.rest = {name: loose(plain_name(name).removeprefix("params.")) for name in grid.names}
        self.columns: dict[str, list[str]] = {}
        self.sources: dict[str, Source] = {}
        self.reserved: set[str] = set()  # The user calls them scores.
        for name in ignored:
            self.rest.pop(name, None)

    def get(self, role: str) -> str | None:
        return self.columns[role][0] if role in self.columns else None

    def give(self, role: str, names: Iterable[str | None], source: Source = "assumed") -> None:
        if role not in self.columns and (free := [name for name in names if name and name in self.rest]):
            self.columns[role], self.sources[role] = free, source
            for name in free:
                del self.rest[name]

    def give_first(self, role: str, names: Iterable[str], source: Source = "assumed") -> None:
        self.give(role, [next((name for name in names if name in self.rest), None)], source)

    def named(self, synonyms: Sequence[str]) -> list[str]:
        """The likeliest comes first."""
        found = [name for name, word in self.rest.items() if word in synonyms and name not in self.reserved]
        return sorted(found, key=lambda name: synonyms.index(self.rest[name]))

    def find_dataset(self, *, or_first_text: bool, or_any_name: bool = True) -> None:
        named = self.named(words.DATASET + words.DATASET_IF_NO_OTHER * or_any_name)
        if item := self.get("item"):  # Beside its id, 'problem' or 'task' may be an item's text.
            items = self.count(item) if named else 0
            named = [name for name in named if not max(0.9 * items, 10) <= self.count(name) <= items]
            return self.give_first("dataset", (name for name in named if not self.holds_scores(name)))
        self.give_first("dataset", (name for name in named if not self.holds_scores(name)))
        leading = self.leading() if or_first_text else [UNNAMED] * (UNNAMED in self.rest and or_any_name)
        self.give_first("dataset", filter(self.holds_words, leading))
        self.give_first("dataset", self.named(words.DATASET[:1]))  # named by numbers such as 0.5

    def take_rows_as_learners(self) -> None:
        """They stay datasets if their column's name, or the user, says so."""
        name = self.get("dataset")
        if name and self.sources["dataset"] == "assumed" and loose(plain_name(name)) not in words.DATASET:
            self.columns["learner"], self.sources["learner"] = self.columns.pop("dataset"), "assumed"

    def no_dataset(self, advice: str = "") -> BenchtrialError:
        listed = name_some(map(shown, self._grid.names))
        return BenchtrialError(f"{self._grid.origin} has no column of dataset names among {listed}. {advice}")

    def leading(self) -> list[str]:
        """It returns the first column, and the one after it if that may hold row numbers."""
        return [name for name in list(self.rest)[: 1 + (UNNAMED in self.rest)] if name not in self.reserved]

    def cells(self, name: str, rows: int | None = 100) -> list[str]:
        texts, _ = distinct_texts(self._grid.column(name)[:rows])
        return [text for text in texts if not is_missing_number(text)]

    def count(self, name: str) -> int:
        return len(self._grid.distinct(name)[0])

    def holds_scores(self, name: str) -> bool:
        cells = self.cells(name)
        return 2 * sum(bool(_FRACTION.match(cell)) for cell in cells) > len(cells)

    def holds_words(self, name: str) -> bool:
        return not self.holds_scores(name) and not all(map(is_number, self.cells(name)))

    def marks_failures(self, name: str) -> bool:
        """'errors' may also count wrong predictions, but then it is seldom 0."""
        word = self.rest[name]
        flags, counts = _FLAGS_FAILURE.fullmatch(word), _COUNTS_FAILURES.fullmatch(word)
        if not (flags or counts or word in ("status", "state")):
            return False
        texts, codes = self._grid.distinct(name)
        cells = {text.lower() for text in texts if not is_missing_number(text)}
        if word in ("status", "state"):
            return bool(cells & (FAILURES | UNFINISHED))
        if cells <= {"true", "false", "yes", "no"} or (flags and cells <= {"0", "1", "0.0", "1.0"}):
            return True
        if not counts or word == "error" or not all(re.fullmatch(r"\d+([.,]0+)?", cell) for cell in cells):
            return False
        zero = np.array([not re.search("[1-9]", text) for text in texts])[codes]
        return "error" not in word or 2 * int(zero.sum()) >= len(zero)

    def holds_labels(self, name: str, role: str) -> bool:
        cells = [cell for cell in self.cells(name) if not words.summary_kind(plain_name(cell))]
        return bool(cells) and all(_LABELS[role].fullmatch(loose(cell)) for cell in cells)


def find_roles(grid: Grid, layout: Layout, declared: Declared, alone: bool) -> tuple[ScoreRoles, list[str]]:
    """It also returns the columns that are only logged. A table that is `alone` has to name all the learners."""
    roles = ScoreRoles(grid, matching(declared.ignore, grid.names).values())
    _as_declared(roles, grid, declared)
    named = matching([*declared.measures, *declared.keep], roles.rest).values()
    roles.reserved = {name for name in named if not roles.holds_words(name)}
    _by_layout(roles, layout)
    _refuse_contradictions(roles, declared)
    measures = matching(declared.measures, roles.rest).values()
    roles.give(IMPUTED, [name for name in roles.rest if name not in measures and roles.marks_failures(name)])
    logged = [name for name in roles.rest if name not in roles.reserved and layout.only_logs(name)]
    roles.rest = {name: word for name, word in roles.rest.items() if name not in logged}
    _by_name(roles, len(grid.rows), layout, declared.columns_are or layout.columns_are)
    _find_seeds(roles, layout, declared)
    unused = _beside_items(roles) if "item" in roles.columns else _settings(roles, layout)
    roles.rest = {name: word for name, word in roles.rest.items() if name not in unused}
    if alone and declared.columns_are in ("folds", "repeats", "seeds") and "learner" not in roles.columns:
        roles.take_rows_as_learners()
    roles.rest.pop(UNNAMED, None)
    return roles, logged + unused


def _find_seeds(roles: ScoreRoles, layout: Layout, declared: Declared) -> None:
    """Seeds that come with folds or holdouts count the repeats. Otherwise each is a training of its own."""
    repeat = roles.get("repeat") if roles.sources.get("repeat") == "assumed" else None
    folds = roles.cells(name, None) if (name := roles.get("fold")) else []
    split = len(folds) - len(matching(declared.ignore, folds)) > 1 or "folds" in (
        declared.columns_are,
        layout.columns_are,
    )
    split = (split or layout.rows_are_folds) and "item" not in roles.columns
    if "seed" in roles.columns and (split or roles.sources.get("repeat") in ("declared", "layout")):
        if "item" not in roles.columns:
            raise BenchtrialError(
                f"{option('seed_column')} is for trainings that were scored on one fixed test set, but these scores "
                f"come from splits. If each seed made its own, give {option('repeat_column', roles.get('seed'))}."
            )
    elif split or declared.holdout or declared.folds:
        return
    word = loose(plain_name(repeat or "").removeprefix("params."))
    named = [name for name in roles.named(words.SEED) if not roles.holds_scores(name)]
    if "item" in roles.columns:
        roles.give_first("seed", named)
    elif word in ("run", "trial"):  # Those are the runs' names.
        roles.give_first("seed", (name for name in named if roles.count(name) > 1))
    elif not repeat and "learner" in roles.columns:
        roles.give_first("seed", named)
    trained = word in words.SEED or (word == "run" and "item" in roles.columns)
    if repeat and "seed" not in roles.columns:
        if trained or all(re.fullmatch(r"seed#?\d+", loose(cell)) for cell in roles.cells(repeat)[:2]):
            roles.columns["seed"], roles.sources["seed"] = roles.columns.pop("repeat"), "assumed"
    elif repeat and "item" not in roles.columns:
        roles.rest[roles.columns.pop("repeat")[0]] = word


def _beside_items(roles: ScoreRoles) -> list[str]:
    """It finds the items' clusters and answers, and returns the columns that only quote an item."""
    items, free = (
        roles.count(str(roles.get("item"))),
        [name for name in roles.rest if name not in roles.reserved],
    )
    clusters = [name for name in free if words.CLUSTER.fullmatch(roles.rest[name])]
    roles.give_first("group", (name for name in clusters if roles.count(name) not in (1, items)))
    counters = roles.named(words.ANSWER)
    roles.give_first("repeat", (name for name in counters if all(map(str.isdigit, roles.cells(name)))))
    return [name for name in free if roles.rest.get(name) in words.ITEM_TEXT]


def _settings(roles: ScoreRoles, layout: Layout) -> list[str]:
    """A tracker's scores are named as measures, or for a part of the data, or else hold fractions."""
    if not layout.with_settings:
        return []
    scores = [
        name
        for name in roles.rest
        if name in roles.reserved
        or (
            (built_in(name) or layout.direction(layout.measure_name(name)) is not None)
            and not roles.holds_words(name)
        )
        or (words.part_of(name) in ("test", "validation") and roles.holds_scores(name))
    ]
    scores = scores or list(filter(roles.holds_scores, roles.rest))
    return [name for name in roles.rest if name not in scores]


def _as_declared(roles: ScoreRoles, grid: Grid, declared: Declared) -> None:
    wanted: dict[str, Sequence[str | None]] = {
        "dataset": [declared.dataset_column],
        "learner": declared.learner_column,
        "fold": [declared.fold_column],
        "repeat": [declared.repeat_column],
        "seed": [declared.seed_column],
        "item": [declared.item_column],
        "group": [declared.group_column],
    }
    for role, given in wanted.items():
        names = [find_column(grid.names, name, grid.origin) for name in given if name]
        if taken := [name for name in names if name not in roles.rest]:
            raise BenchtrialError(
                f"{option(f'{role}_column')} names {shown(taken[0])}, and so does another option. Give it once."
            )
        if names and declared.columns_are == f"{role}s":
            raise BenchtrialError(
                f"Give {option(f'{role}_column')} or {option('columns_are', declared.columns_are)}, not both."
            )
        roles.give(role, list(dict.fromkeys(names)), "declared")


def _refuse_contradictions(roles: ScoreRoles, declared: Declared) -> None:
    if "group" in roles.columns and "item" not in roles.columns:
        raise BenchtrialError(
            f"{option('group_column')} names clusters of test items, so give {option('item_column')} too. For "
            f"related datasets, give {option('meta')} with a column 'family'."
        )
    if declared.spread_is and not declared.runs:
        raise BenchtrialError(f"{option('spread_is')} needs the number of runs. Give {option('runs')} too.")
    fixed = [name for name in ("seed_column", "item_column", "runs") if getattr(declared, name)]
    if (fixed or "item" in roles.columns) and (declared.holdout or declared.folds):
        raise BenchtrialError(
            f"{option(fixed[0]) if fixed else 'A log'} is about one fixed test set, and "
            f"{option('holdout' if declared.holdout else 'folds')} about splits. Give only one."
        )


def _by_layout(roles: ScoreRoles, layout: Layout) -> None:
    def present(names: Iterable[str | None]) -> list[str]:
        spelled = {name.casefold(): name for name in roles.rest}
        return [spelled[name.casefold()] for name in names if name and name.casefold() in spelled]

    if "learner" not in roles.columns:
        roles.give("variant", present([layout.variant]), "layout")
        roles.give("learner", present(layout.learner), "layout")
    for role, names in (("dataset", layout.dataset), ("fold", layout.fold), ("repeat", layout.repeat)):
        roles.give_first(role, present(names), "layout")
    roles.give_first("item", present(layout.item), "layout")
    roles.give("measure", present([layout.measure]), "layout")
    if "measure" in roles.columns:
        roles.give_first("value", present(layout.value), "layout")
    roles.give("scheme", present([layout.scheme]), "layout")
    if len(sizes := present(layout.sizes)) == 2:
        roles.give("sizes", sizes, "layout")


def _by_name(roles: ScoreRoles, rows: int, layout: Layout, columns_are: str | None) -> None:
    open_roles = {
        "learner": words.LEARNER,
        "measure": words.MEASURE,
        "fold": words.FOLD,
        "repeat": words.REPEAT,
    }
    open_roles = {role: names for role, names in open_roles.items() if columns_are != f"{role}s"}
    if layout.with_settings and "fold" in open_roles:  # To a tracker, an iteration is a step of training.
        open_roles["fold"] = tuple(word for word in words.FOLD if not word.startswith("iter"))
    for role, synonyms in open_roles.items():
        named = list(filter(roles.holds_words, roles.named(synonyms)))
        if layout.with_settings:  # Every run may have the same 'method', and its own 'model'.
            named.sort(key=lambda name: roles.count(name) == 1)
        roles.give_first(role, named)
    for role in (role for role in _LABELS if role in open_roles):
        candidates = chain(roles.leading(), roles.named(words.DATASET_IF_NO_OTHER))
        roles.give_first(role, [name for name in candidates if roles.holds_labels(name, role)])
    if columns_are == "datasets" or layout.rows_are_folds:
        leading = [name for name in roles.leading() if name not in roles.named(words.DATASET)]
        roles.give_first("learner", filter(roles.holds_words, leading))
    if columns_are != "datasets":
        plain = not layout.name
        roles.find_dataset(or_first_text=plain and "learner" not in roles.columns, or_any_name=plain)

    # Where each dataset has one row, numbers that vary tell no rows apart: they may be a learner's scores.
    dataset = roles.get("dataset")
    one_row_each = dataset and "learner" not in roles.columns and roles.count(dataset) == rows
    for role, synonyms in open_roles.items():
        numbered = [name for name in roles.named(synonyms) if not roles.holds_scores(name)]
        roles.give_first(role, (name for name in numbered if not one_row_each or roles.count(name) == 1))
    if "learner" in open_roles and not one_row_each:  # named by numbers such as 0.5
        roles.give_first(
            "learner", (name for name in roles.named(["learner"]) if 2 * roles.count(name) <= rows)
        )
    if "learner" in roles.columns:
        roles.give_first("trees", roles.named(words.TREES))
    elif not (
        {"fold", "repeat", "seed", "item"} & roles.columns.keys() or layout.name or columns_are == "datasets"
    ):
        roles.give_first("dataset", [UNNAMED])
