"""Multinomial logistic regression on standardised numbers and one-hot nominals."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from classifiers.base import Seed
from classifiers.baselines.matrix import MatrixCoder
from classifiers.explanation import Additive
from filters.data.arrays import Array, softmax
from filters.data.table import Examples, Table
from filters.errors import DataError
from filters.parameters import About

PAPER_PENALTIES = tuple(10.0**power for power in range(-6, 7))
# The intercept of a class without training rows: no probability to speak of, yet finite.
_ABSENT = -1e4


class _Logistic(Additive):
    family = "Baselines"
    source = "Zaidi et al. 2013, section 5.12; fitted by scikit-learn"

    max_iter: Annotated[int, About("Most iterations of L-BFGS", at_least=1)] = 1000

    def _penalties(self, X: Any, examples: Examples) -> Sequence[float]:
        """The penalties to pass through; the last is the model's."""
        raise NotImplementedError

    def _fit(self, examples: Examples) -> None:
        self.matrix_ = MatrixCoder.learn(examples, fill_missing=True, standardise=True)
        X = self.matrix_.sparse(examples.table)
        if X.nnz > 0.15 * X.shape[0] * X.shape[1]:
            X = X.toarray()
        penalties = self._penalties(X, examples)
        *_, (self.slopes_, self.intercepts_) = self._path(
            X, examples.y, examples.weights, penalties
        )
        self.penalty_ = penalties[-1]

    def _path(
        self, X: Any, y: Array, weights: Array, penalties: Sequence[float]
    ) -> Iterator[tuple[Array, Array]]:
        """Slopes and intercepts for each penalty, each fit starting from the one before."""
        present = np.unique(y)
        solver = LogisticRegression(max_iter=self.max_iter, warm_start=True)
        self.n_iter_ = 1
        for penalty in penalties:
            slopes = np.zeros((X.shape[1], len(self.class_labels_)))
            intercepts = np.full(len(self.class_labels_), _ABSENT)
            intercepts[present] = 0
            if len(present) > 1:
                # Two classes share one vector there, with twice the squared norm of their own two.
                solver.C = (1 if len(present) == 2 else 0.5) / penalty if penalty else np.inf
                with warnings.catch_warnings(), config_context(skip_parameter_validation=True):
                    # Separable classes have no optimum: stopping is all that can be done.
                    warnings.simplefilter("ignore", ConvergenceWarning)
                    warnings.filterwarnings("ignore", "The number of unique classes|Setting penal")
                    solver.fit(X, y, sample_weight=weights)
                fitted = present[-len(solver.coef_) :]
                slopes[:, fitted], intercepts[fitted] = solver.coef_.T, solver.intercept_
                self.n_iter_ = max(self.n_iter_, int(solver.n_iter_.max()))
            yield slopes, intercepts

    def table_proba(self, table: Table) -> Array:
        return softmax((self.matrix_.sparse(table) @ self.slopes_ + self.intercepts_).T).T

    def _terms(self, row: Table) -> Array:
        products = self.matrix_.dense(row).T * self.slopes_
        return np.vstack([self.intercepts_, self.matrix_.layout.by_attribute(products)])

    @property
    def coefficients_(self) -> pd.DataFrame:
        """By value and class; a numeric attribute's is per standard deviation."""
        index = pd.MultiIndex.from_tuples(self.matrix_.column_names(), names=["attribute", "value"])
        return pd.DataFrame(self.slopes_, index, self._class_index())

    def _sections(self) -> dict[str, pd.Series | pd.DataFrame]:
        intercepts = pd.Series(self.intercepts_, self._class_index(), name="intercept")
        title = f"Coefficients (penalty {self.penalty_:g})"
        return {title: self.coefficients_, "Intercepts": intercepts}


class LR(_Logistic, name="LR"):
    """Logistic regression, by default with no penalty."""

    penalty: Annotated[
        float, About("The paper's C: multiplies the sum of squared coefficients", at_least=0)
    ] = 0.0

    def _penalties(self, X: Any, examples: Examples) -> Sequence[float]:
        return [self.penalty]


class LRReg(_Logistic, name="LR-Reg"):
    """Logistic regression with an L2 penalty chosen by inner cross-validation.

    `penalties` are the paper's C: strengths, the inverse of scikit-learn's. The one with the
    least error wins, and log loss settles ties. After `fit` it is `penalty_`.
    """

    penalties: Sequence[float] = PAPER_PENALTIES
    inner_folds: Annotated[int, About("Folds of the inner cross-validation", at_least=2)] = 3
    max_iter: Annotated[int, About("Most iterations of L-BFGS for each penalty", at_least=1)] = 100
    random_state: Seed = 0

    def _penalties(self, X: Any, examples: Examples) -> Sequence[float]:
        if not len(self.penalties) or min(self.penalties) < 0:
            raise DataError(f"LR-Reg: penalties must be numbers from 0 up, not {self.penalties!r}.")
        path = sorted(self.penalties, reverse=True)
        y, weights = examples.y, examples.weights
        shuffled = np.random.default_rng(self.random_state).permutation(len(y))
        fold = np.empty(len(y), dtype=int)
        fold[shuffled[np.argsort(y[shuffled], kind="stable")]] = (
            np.arange(len(y)) % self.inner_folds
        )
        error, log_loss = np.zeros(len(path)), np.zeros(len(path))
        for held_out in range(min(self.inner_folds, len(y)) if len(y) > 1 else 0):
            train, test = np.flatnonzero(fold != held_out), np.flatnonzero(fold == held_out)
            X_test, fits = X[test], self._path(X[train], y[train], weights[train], path)
            for step, (slopes, intercepts) in enumerate(fits):
                probabilities = softmax((X_test @ slopes + intercepts).T)
                error[step] += weights[test] @ (probabilities.argmax(axis=0) != y[test])
                true = probabilities[y[test], np.arange(len(test))]
                log_loss[step] -= weights[test] @ np.log(true.clip(1e-15))
        return path[: np.lexsort((log_loss, error.round(9)))[0] + 1]
