"""A fitted model's answers, and the one route that they take."""

from abc import ABC
from collections.abc import Callable
from copy import copy
from dataclasses import field, replace
from types import MethodType
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from workbench.classifiers.inspection.drift import watch
from workbench.classifiers.inspection.profile import Profile
from workbench.classifiers.naming import label_of
from workbench.classifiers.predictions import Predictions, Rule
from workbench.classifiers.structure.whole import Structure
from workbench.filters.base import TableEstimator
from workbench.filters.common.errors import (
    DataError,
    DriftWarning,
    UnseenLabelsWarning,
    listing,
    warn,
    without_warnings,
)
from workbench.filters.common.inheritance import is_outdated
from workbench.filters.table.arrays import Array
from workbench.filters.table.columns import match_labels
from workbench.filters.table.file_style import FileStyle
from workbench.filters.table.inputs import TableLike
from workbench.filters.table.table import Table

_ON_RAW_ROWS = ("predict", "predict_proba")
_SCORING = (*_ON_RAW_ROWS, "predict_table", "table_proba", "score_codes", "_log_scores")


class Predictor(ClassifierMixin, TableEstimator, ABC):
    """`predict`, `predict_proba` and experiments all take their answers from `predict_table`.

    Attributes
    ----------
    classes_ : array
        The classes, in the order of the columns of `predict_proba`.
    class_labels_ : tuple of str
        The classes as text, in the order of the columns of `table_proba`.
    profile_ : Profile or None
        A summary of the training columns and predictions, with the number of `rows` and the rows
        of each of the `classes`. None in a model from a file of format 1.
    """

    if TYPE_CHECKING:  # Fitting sets these. They are no parameters.
        class_labels_: tuple[str, ...] = field(init=False)
        declared_classes_: Array = field(init=False)
        file_style_: FileStyle = field(init=False)

    profile_: Profile | None = None
    # For a subclass with a `predict` or `predict_proba` of its own: what `super()` gives those.
    _inherited_route: ClassVar[Callable[..., Predictions] | None] = None
    # The `structure` that `table_proba` follows, which a subclass that scores anew still inherits.
    _scored_structure: ClassVar[Callable[..., Structure] | None] = None

    def __init_subclass__(cls, **keywords: Any) -> None:
        """What a subclass's own methods mean is settled here, once, so that no caller asks."""
        super().__init_subclass__(**keywords)
        settled: dict[str, object] = {}
        scores_anew = cls._scored_structure and is_outdated(cls, "_scored_structure", by=_SCORING)
        if "structure" in vars(cls) and not scores_anew:
            settled["_scored_structure"] = cls.structure
        if is_outdated(cls, "structure", by=_SCORING):
            settled["structure"] = Predictor.structure
        if is_outdated(cls, "predict", by=["predict_proba"]):
            settled["predict"] = _predict_by_own_probabilities
        if is_outdated(cls, "_inherited_route", by=_ON_RAW_ROWS):
            settled["_inherited_route"] = cls._inherited_route or cls.predict_table
            settled["predict_table"] = _ask_own_methods
        for name, member in settled.items():
            setattr(cls, name, member)

    @property
    def classes_(self) -> Array:
        return np.sort(self.declared_classes_)

    def structure(self) -> Structure:
        """What the fitted model is made of, which explanations, effects and exports read.

        A subclass that changes how a model scores or predicts is opaque, unless it states its own.
        """
        name = type(self).__name__
        return Structure.opaque(f"{name} predicts by code of its own, and states no structure")

    def table_proba(self, table: Table) -> Array:
        """Probabilities for encoded rows, with the classes in declared order.

        By default they are worked out from `structure`.
        """
        structure = (self._scored_structure or self.structure)()
        if structure.why_opaque:
            raise NotImplementedError(
                f"{type(self).__name__} must define structure, score_codes or table_proba."
            )
        return structure.probabilities(table)

    def predict_table(self, table: Table, rows: pd.DataFrame | None = None) -> Predictions:
        """Classes and probabilities for encoded rows, as `predict` and `predict_proba` give them.

        A subclass that overrides either is given `rows`, or else the table as a DataFrame.
        """
        return Predictions.by_rule(self.table_proba(self._seen(table)), self._rule())

    def predict(self, X: TableLike) -> Array:
        """Each row's class."""
        numbers = self._answers(X).predicted
        return self.declared_classes_[numbers]

    def predict_proba(self, X: TableLike) -> Array:
        """Probabilities, as (rows, classes), with a column for each entry of `classes_`."""
        found = self._answers(X)
        if not found.are_probabilities:
            warn(f"{label_of(self)} has no probabilities, so each row's predicted class gets 1.")
        return np.ascontiguousarray(found.probabilities[:, self.declared_classes_.argsort()])

    def _answers(self, X: TableLike) -> Predictions:
        table = self._encode_raw(X)
        found = (self._inherited_route or self.predict_table)(table)
        if self.profile_ is not None:
            watch(self.profile_, table, found, self.class_labels_)
        return found

    def _rule(self) -> Rule | None:
        """What chooses the class from the probabilities, if not simply the likeliest."""
        return None


def whole_structure(model: Predictor) -> Structure:
    """A model's structure for the columns that it was given, with any text made into words."""
    check_is_fitted(model)
    structure = model.structure()
    if structure.scorer is None:
        structure = replace(structure, scorer=model.predict_table)
    # A subclass that answers raw rows can be asked about nothing else.
    if model.word_filter_ is None or (model._inherited_route and structure.why_opaque):
        return structure
    return structure.behind([model.word_filter_])


def _own_probabilities(model: Predictor, X: TableLike) -> Array:
    """A subclass's `predict_proba`, in declared order."""
    return np.asarray(model.predict_proba(X))[:, model.declared_classes_.argsort().argsort()]


def _predict_by_own_probabilities(self: Predictor, X: TableLike) -> Array:
    """Each row's class."""
    # That `predict_proba` may call `predict`, and must then get the inherited one.
    view = copy(self)
    view.__dict__["predict"] = MethodType(Predictor.predict, self)
    found = Predictions.by_rule(_own_probabilities(view, X), self._rule())
    return self.declared_classes_[found.predicted]


def _ask_own_methods(
    self: Predictor, table: Table, rows: pd.DataFrame | None = None
) -> Predictions:
    """Classes and probabilities for encoded rows, as `predict` and `predict_proba` give them."""
    X = table.to_frame(keep_unseen=True) if rows is None else rows
    with without_warnings(UnseenLabelsWarning, DriftWarning):  # The caller reports them.
        predicted, unknown = match_labels(pd.Series(self.predict(X)), self.class_labels_)
        if unknown or (predicted < 0).any():
            raise DataError(f"{type(self).__name__}.predict gave no class: {listing(unknown)}.")
        return Predictions(predicted, _own_probabilities(self, X))
