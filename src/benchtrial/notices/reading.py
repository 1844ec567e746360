from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Choice:
    """It changes the question, and is a row of the table `reading`."""

    choice: str  # such as "target", "positive class", "column left out" or "learner column"
    value: str  # as a reader wants it, with its count: "'1' (92 of 328 rows)"
    source: Literal["declared", "layout", "assumed"]
    option: str | None = None  # the name of the one that changes it, such as "positive"
