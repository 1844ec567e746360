"""These options say how files are written, where that cannot be told from the files."""

from typing import Annotated, Literal

from .declaration import ONE_TABLE, Option, group
from .kinds import Accepts, Count, Label, one_or_several


@group(f"{ONE_TABLE} fit predict analyze", table="")
class ReadingOptions:
    encoding: Annotated[str | None, Option("The text encoding.", "NAME", usually="UTF-8")] = None
    sheet: Annotated[Label | None, Option("The sheet of a workbook.", "NAME")] = None
    separator: Annotated[
        str | None, Option("What separates the columns, where that is unclear.", "CHARACTER")
    ] = None
    decimal: Annotated[
        Literal[".", ","] | None, Option("The decimal mark, where that is unclear.", "MARK")
    ] = None
    header_row: Annotated[Count | None, Option("The row of column names, where that is unclear.", "N")] = None
    no_header: Annotated[bool, Option("The file has no column names; call them V1, V2 and so on.")] = False
    missing: Annotated[
        list[Label],
        Accepts("str | int | Sequence[str | float]", one_or_several),
        Option("Another spelling of a missing value.", "TEXT"),
    ] = []
