"""These options say what the commands on one table ask about it."""

from typing import Annotated

from ..user_objects import UserObject
from .declaration import ONE_TABLE, Option, group
from .kinds import Accepts, Label, Names


@group("compare")
class LearnerOptions:
    learners: Annotated[
        UserObject,
        Accepts("str | Sequence[Any] | Mapping[str, Any]"),
        Option(
            "logistic, linear, cox, splines, ridge, lasso, forest, bagging, boosting, model:FILE or import paths; "
            "in Python, estimators too, in a list or by name in a dict. The first is the baseline.",
            "A,B",
            ONE_TABLE,
            usually="logistic, or linear for a number, and forest",
            key="learners",
        ),
    ] = None
    baseline_column: Annotated[
        str | None,
        Option("An existing model's predicted risks, points or labels, to be the baseline.", "COLUMN"),
    ] = None
    added: Annotated[Names, Option("Compare one learner without and with this column.", "COLUMN")] = []


@group("fit")
class FitOptions:
    learner: Annotated[
        UserObject,
        Option(
            "A built-in name or an import path; in Python, an estimator or a dict of a learner's keys too.",
            "NAME",
            usually="logistic, or linear for a number",
        ),
    ] = None


@group("explain")
class ExplanationOptions:
    features: Annotated[
        Names, Option("Draw this feature's partial dependence.", "COLUMN", usually="all", flag="feature")
    ] = []
    positive: Annotated[
        Label | None, Option("The class whose probability the curves show, or the event.", "LABEL")
    ] = None


@group("subsample")
class SubsampleOptions:
    rows: Annotated[
        list[int] | None,
        Option("Numbers of rows. An empty list leaves that part out.", "N,N", usually="six, from 20% to 90%"),
    ] = None
    features: Annotated[
        list[int] | None, Option("Likewise, numbers of features.", "P,P", usually="six, from 20% to 80%")
    ] = None
    feature_rows: Annotated[
        int | None,
        Option("The rows of the one fixed draw on which the features vary.", "N", usually="up to 1,000"),
    ] = None
    draws: Annotated[int, Option("Subsets of each size.", "N")] = 50
