"""One learner, fitted to all rows of a table, for use on new rows."""

import warnings
from dataclasses import replace
from typing import NoReturn

import numpy as np
from sklearn.utils import ClassifierTags, RegressorTags, Tags, TargetTags
from sklearn.utils.metaestimators import available_if

from ..datasets.new_rows import read_new_rows
from ..errors import BenchtrialError
from ..learners.methods import ColumnMethod, LinearMethod
from ..learners.plain_state import from_state, to_state
from ..learners.selection import narrowed
from ..notices import gravest_first, notice
from ..readers import ReadOptions
from ..stats.seeds import derive_seed
from ..tasks import Prediction
from ..user_objects import UserObject
from .coefficients import Equation, coefficients_table, equation_of
from .planning.one_table import OneTable

_SHRUNK = "a penalty shrinks the coefficients, so they are not listed; logistic and linear list theirs"


class FittedModel:
    """`fit` returns this. It can be pickled, and scikit-learn's scorers accept it.

    It finds its columns by name in any DataFrame, imputes as in training, and warns of a new level.

    Attributes:
        classes_: The table's own labels, sorted. They order the columns of `predict_proba`, whichever is positive.
        feature_names_in_, n_features_in_: The columns that it needs, and their number.
        coefficients_: The table `coefficients`, which has rows for "logistic" and "linear", and a note for
            "ridge" and "lasso".
        chosen_: What tuning chose.
        cautions_: The doubts about the table and the fit.

    Example:
        >>> model = benchtrial.fit("examples/heart/cleveland.csv", "disease")
        >>> patients = pd.read_csv("examples/heart/budapest.csv").tail(2)
        >>> pd.DataFrame(model.predict_proba(patients), columns=model.classes_).round(2)
             no   yes
        0  0.27  0.73
        1  0.03  0.97
    """

    __module__ = "benchtrial"  # pickles name it

    def __init__(self, table: OneTable) -> None:
        study, dataset = table.study("study", "", alone=True), table.dataset
        ((name, learner),) = study.fitters.items()
        if isinstance(learner.method, ColumnMethod):
            raise BenchtrialError("A column of predictions has no model to fit.")
        sample, task = narrowed(dataset.rows(), learner.identity.features), dataset.task
        learner = replace(learner, identity=replace(learner.identity, features=[]))
        self._model = learner.fit(sample, derive_seed(study.seed, dataset.name, "all rows"))
        self._columns = sample.features.take(np.arange(0))
        self._reading = {key: getattr(table.file, key) for key in ("decimal", "missing", "keep_case")}
        self._output = self._model.predict(sample.features.take(np.arange(1))).output
        self._labels = np.array(task.labels or task.classes)
        predicted = f"{dataset.target} = {task.positive}" if task.positive is not None else dataset.target
        self._title = f"{learner.identity.label} of {predicted}, fitted to {dataset.n_rows:,} rows"

        if task.classes:
            self.classes_ = np.sort(self._labels)
        self.feature_names_in_ = np.array(sample.features.names, object)
        self.n_features_in_ = len(self.feature_names_in_)
        self.chosen_ = self._model.chosen
        linear = {name: learner} if isinstance(learner.method, LinearMethod) else {}
        equations = {name: equation_of(own, sample, study.analysis.alpha) for name, own in linear.items()}
        if learner.identity.method in ("ridge", "lasso"):
            equations[name] = Equation(dataset.n_rows, [], _SHRUNK)
        self.coefficients_ = coefficients_table(equations, dataset)
        doubts = [told for told in gravest_first(dataset.notices) if told.level == "caution"]
        doubts += [notice("fitted_with_remark", remark=remark) for remark in self._model.remarks]
        for told in doubts:
            table.progress.say(told)
        self.cautions_ = [told.text for told in doubts]

    def predict(self, rows: UserObject) -> np.ndarray:
        """The predicted label or value for each of `rows`."""
        point = self._predict(rows).point
        return self._labels[point] if len(self._labels) else point

    @available_if(lambda self: self._output == "probability")
    def predict_proba(self, rows: UserObject) -> np.ndarray:
        """The probabilities of `rows`, by `classes_`. A learner that gives none lacks this method."""
        return np.asarray(self._predict(rows).by_class)[:, np.argsort(self._labels)]

    def _predict(self, rows: UserObject) -> Prediction:
        features, notices = read_new_rows(rows, self._columns, ReadOptions(**self._reading))
        for told in notices:
            warnings.warn(told.text, stacklevel=3)
        return self._model.predict(features)

    def fit(self, *arguments: object) -> NoReturn:
        """Refuses to fit again. scikit-learn's scorers and inspections ask only that it exist."""
        raise BenchtrialError("This model is fitted already. For other rows, call benchtrial.fit again.")

    def __sklearn_tags__(self) -> Tags:
        if len(self._labels):
            return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())
        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())

    def __getstate__(self) -> dict[str, UserObject]:
        return to_state(vars(self))

    def __setstate__(self, state: dict[str, UserObject]) -> None:
        vars(self).update(from_state(state))

    def __repr__(self) -> str:
        return f"<{self._title}>"
