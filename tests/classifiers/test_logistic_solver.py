"""Logistic regression against scikit-learn's solver."""

import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import workbench as wb
from tests.tables import nominal_table


@pytest.mark.parametrize("sizes", [(2, 3, 4), (25, 30)], ids=["dense", "sparse"])
@pytest.mark.parametrize("penalty", [0.1, 10.0, 1e5])
def test_the_optimum_is_scikit_learns(sizes, penalty):
    X, y = nominal_table(0, 200, sizes)
    weights, one_hot = 1 + X.index % 3, pd.get_dummies(X)
    rival = LogisticRegression(C=0.5 / penalty, tol=1e-9, max_iter=5000).fit(one_hot, y, weights)
    found = wb.LR(penalty=penalty).fit(X, y, weights).predict_proba(X)
    assert found == pytest.approx(rival.predict_proba(one_hot), abs=0.002 if penalty > 1 else 0.02)


def test_constant_columns_leave_the_class_frequencies():
    X = pd.DataFrame({"a": ["u"] * 8, "x": [1.5] * 8})
    found = wb.LRReg().fit(X, list("pppqppqp")).predict_proba(X[:1])
    assert found[0] == pytest.approx([6 / 8, 2 / 8], abs=1e-3)
