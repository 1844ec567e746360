"""Finding the columns that define subgroups. One stays a feature, unless it is also ignored."""

from dataclasses import replace

from ...errors import BenchtrialError, UnknownColumn
from ...notices import option
from ...protocol.sections import DatasetFile
from ...readers import TypedTable, find_column
from ...readers.cells.columns import Column
from ...readers.names import loose
from ...readers.table import IGNORED


def read_for_subgroups_alone(entry: DatasetFile, with_roles: list[str]) -> list[str]:
    ignored = set(map(loose, entry.ignore)) - set(map(loose, with_roles))
    return [name for name in entry.by if loose(name) in ignored]


def refuse_subgroups_of_test_rows_alone(first: TypedTable, entry: DatasetFile) -> None:
    for name in entry.by:
        try:
            find_column(first.names, name, first.origin)
        except UnknownColumn as error:
            raise UnknownColumn(
                f"{error} {option('by')} needs its column in both tables. If only the test rows have it, add it to "
                f"the first table with any one value, and give {option('ignore', name)} too."
            ) from None


def take_subgroup_columns(
    table: TypedTable, entry: DatasetFile, alone: list[str], target: str
) -> tuple[TypedTable, dict[str, Column]]:
    """Gives the table without those that were read for this `alone`, and the columns."""
    names = [find_column(table.names, name, table.origin) for name in entry.by]
    for name in names:
        if name == target:
            raise BenchtrialError(f"{option('by')} names the target, {name!r}. Name another column.")
        if name not in table.columns:
            raise BenchtrialError(
                f"{option('by')} names {name!r}, which is left out of {table.origin}: {table.left_out[name]}. "
                f"To use its values as levels, and not as a feature, add {option('ignore', name)}."
            )
    ignored = {find_column(table.names, name, table.origin): IGNORED for name in alone}
    reasons = table.left_out | ignored
    rest = replace(
        table,
        columns={name: column for name, column in table.columns.items() if name not in ignored},
        left_out={name: reasons[name] for name in table.names if name in reasons},
    )
    return rest, {name: table.columns[name] for name in names}
