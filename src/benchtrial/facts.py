"""The report learns all that it knows of a study, besides its tables and notices, from these types."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TargetWords:
    """A `Task` describes a dataset's target with these. The report leaves out what is empty."""

    summary: str  # a sentence, under "The data"
    loss: str  # what importance measures, such as "error rate"
    guess: str  # what knowing no feature predicts, such as "the mean"
    in_methods: str = ""  # a sentence
    event: str | None = None  # the outcome whose risk is predicted
    listed_classes: tuple[str, ...] = ()  # those that tables show one by one
    mean_heading: str = ""  # of the target's mean in a centre or a period
    calibration_axes: tuple[str, str] = ("", "")  # across, and up
    ratio: str = ""  # what a coefficient's exponential is called
    coefficient_scale: str = ""  # a sentence


@dataclass(frozen=True)
class DesignWords:
    """A `Resampling` describes its work on a dataset with these. The report leaves out what is empty."""

    in_answer: str = ""  # it follows the dataset's name, as "over 4 centres" does
    validates: str = ""  # sentences on what the design shows, and what it does not
    own_scores: str = ""  # how the answer qualifies them, such as "with each centre counted equally"
    scores_caption: str = "Scores over the splits, with intervals that allow for their overlap."
    caption_without_intervals: str = "Scores on the one dataset, without intervals."
    further_source: str = ""  # where rows came from besides the dataset's file, such as "a second table"
    in_methods: str = ""  # a sentence
    period_starts: tuple[str, ...] = ()
    one_test_set: bool = False
    splits_given: bool = False  # whether they were made elsewhere
