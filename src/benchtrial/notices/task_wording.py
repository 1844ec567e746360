"""The words in which a report speaks of one dataset's target."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TaskWording:
    """Where a word is blank, the report leaves out the column or the sentence that would hold it."""

    target: str  # a sentence on what the target holds
    guess: str  # the prediction of one who knows no feature, such as "the mean"
    positive: str | None = None  # the event whose risk is predicted
    calibration_axes: tuple[str, str] = ("Predicted", "Observed")
    mean_heading: str = ""  # of the target's mean in a centre or a period; it is a share if there is an event
    ratio: str = ""  # what a coefficient's exponential is, such as "odds ratio"
    coefficients: str = ""  # a sentence on their scale
