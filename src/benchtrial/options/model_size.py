from typing import Annotated

from .declaration import Option, group


@group("power")
class ModelSizeOptions:
    parameters: Annotated[
        int | None, Option("Find the rows to develop a model with this many candidate coefficients.", "P")
    ] = None
    r2: Annotated[
        float | None,
        Option("The model's expected R²: Cox and Snell's, or for a number the adjusted one.", "R"),
    ] = None
    auc: Annotated[
        float | None,
        Option("In place of {r2}: its expected AUC, or with {rate} and {parameters} its C-index.", "C"),
    ] = None
    prevalence: Annotated[float | None, Option("For two classes: the share with the event.", "SHARE")] = None
    mean: Annotated[float | None, Option("For a number: its mean. Give its {sd} too.", "M")] = None
    rate: Annotated[
        float | None, Option("For a censored outcome: the events for each unit of time followed.", "RATE")
    ] = None
    mean_follow_up: Annotated[float | None, Option("With {rate}: the mean time followed.", "TIME")] = None
    horizon: Annotated[float | None, Option("With {rate}: the time by which risks are given.", "TIME")] = None
    width: Annotated[
        float, Option("To validate a model: the width of the 95% interval of its AUC or R².", "W")
    ] = 0.1
    slope_width: Annotated[float, Option("Likewise, of its calibration slope.", "W")] = 0.2
    ratio_width: Annotated[float, Option("Likewise, of observed over expected events.", "W")] = 0.2
