"""This module reads measures whose names say where they were taken, such as 'test_acc' and 'val_accuracy'."""

from dataclasses import replace

from benchtrial.errors import BenchtrialError
from benchtrial.measures import MEASURES, usual_name
from benchtrial.notices import option

from ...readers.cells.words import part_of, without_part
from ..table import Declared, ScoreTable, matching


def built_in(name: str) -> str | None:
    usual = usual_name(without_part(name))
    return usual if usual in MEASURES else None


def settle_parts(table: ScoreTable, declared: Declared) -> None:
    """The test scores, or else the validation scores, become the built-in measure. The rest get its direction."""
    groups: dict[str, dict[str, str]] = {}
    for name, own in table.measures.items():
        if (usual := built_in(name)) and own.higher_is_better is None and not own.metrics:
            groups.setdefault(usual, {}).setdefault(part_of(name), name)
            if name != usual:
                table.measures[name] = replace(own, higher_is_better=MEASURES[usual].higher_is_better)
    for usual, by_part in groups.items():
        plain, held_out = by_part.get(""), by_part.get("test") or by_part.get("validation")
        if plain and held_out and not declared.measure and table.primary != usual:
            plain, held_out = table.measures[plain].written, table.measures[held_out].written
            raise BenchtrialError(
                f"In {table.origin}, {plain!r} stands beside {held_out!r}, so it may hold training scores. "
                f"Name the one to compare, as with {option('measure', held_out)}."
            )
        if (taken := plain or held_out) and usual not in table.measures:
            _rename(table, taken, usual, declared)


def _rename(table: ScoreTable, old: str, new: str, declared: Declared) -> None:
    written = table.measures[old].written or old
    if matching(declared.directions, {old, written}):  # It keeps the name that the user knows.
        return
    table.measures[old] = replace(table.measures[old], written=written, higher_is_better=None)
    table.measures = {new if name == old else name: own for name, own in table.measures.items()}
    table.rename_measure(old, new)
    if table.primary == old:
        table.primary = new
