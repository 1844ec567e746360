"""These options hold for a whole study, or say where its datasets are."""

from typing import Annotated, Literal

from .declaration import ONE_TABLE, Option, group
from .kinds import Accepts, Count, Folder, Label, Names, Place, TaskName, Within

# NumPy's whole numbers are no `int`.
Seed = Annotated[
    int, Within(strict=True), Accepts("int", lambda seed: getattr(seed, "tolist", lambda: seed)())
]


@group(table="")
class StudyOptions:
    title: Annotated[str | None, Option("The report's title.", usually="from the learners")] = None
    seed: Annotated[
        Seed,
        Option(
            "Decides the splits, the fits, the order of a sequential study and the bootstrap.",
            "N",
            f"{ONE_TABLE} fit analyze",
        ),
    ] = 1
    task: Annotated[
        Literal["mixed"] | TaskName | None,
        Option("What the study predicts.", usually="inferred", page="leaderboards.md#several-tasks"),
    ] = None
    min_subjects: Annotated[
        Count | None,
        Option(
            "A level that fewer subjects hold is not named in a shared file.", "N", ONE_TABLE, usually="5"
        ),
    ] = None


@group(table="datasets")
class SourceOptions:
    folder: Annotated[
        Folder | None,
        Option(
            "One file per dataset, the target last. A `datasets.csv` in it lists the files instead.",
            page="files.md",
        ),
    ] = None
    openml: Annotated[list[Count] | Label | None, Option('Ids, a suite or `"all"`.', page="openml.md")] = None
    starter: Annotated[
        bool,
        Option(
            "`true` for the 29 [bundled UCI datasets](../src/benchtrial/protocol/builtin/starter/CREDITS.md)."
        ),
    ] = False
    target: Annotated[
        Label | None, Option("The target of every file that names none.", usually="its last column")
    ] = None
    group: Annotated[str | None, Option("The group of every file that names none.")] = None
    follow_up: Annotated[str | None, Option("The follow-up of every file that names none.")] = None
    horizon: Annotated[
        Annotated[float, Within(gt=0)] | None, Option("The horizon of every file that names none.")
    ] = None
    ignore: Annotated[Names, Option("The columns to leave out of every file that names none.")] = []
    leave_out_ids: Annotated[
        bool, Option("Leave out ids, and a dataset with a repeated id.", page="#ids-and-copies")
    ] = True
    split_copies: Annotated[bool, Option("As for a file, in every dataset.")] = False


@group("run plan register")
class DataOptions:
    data: Annotated[Place | None, Option("A folder that replaces the protocol's datasets.", "FOLDER")] = None
    download: Annotated[bool, Option("Fetch every remote dataset into the cache.", commands="plan")] = False
