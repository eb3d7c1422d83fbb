import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.tables import mixed_table


def held_out_accuracy(learner, X, y):
    half = len(y) // 2
    return learner.fit(X[:half], y[:half]).score(X[half:], y[half:])


@settings(max_examples=10)
@given(st.integers(0, 999), st.integers(0, 3), st.booleans(), st.booleans())
@pytest.mark.filterwarnings("ignore::workbench.DataWarning")
def test_contributions_sum_to_the_log_odds(seed, max_parents, gaussian, kernel):
    X, y = mixed_table(seed)
    model = wb.AutoBayes(n_networks=3, max_parents=max_parents, gaussian=gaussian, kernel=kernel)
    row = mixed_table(seed + 1, gaps=0.3)[0][:1].assign(a1="never seen")
    parts = model.fit(X, y).explain(row, label="c2", against="c0")
    c0, _, c2 = model.predict_proba(row)[0]
    assert parts.index.tolist() == ["(prior)", *X]
    assert parts.sum() == pytest.approx(np.log(c2 / c0), abs=1e-9)


def test_the_attribute_that_decides_gets_the_contribution():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 4)), columns=list("abcd"))
    parts = wb.AutoBayes().fit(X, X["c"] > 0).explain({"a": 1, "b": 1, "c": 1, "d": 1})
    assert parts.attrs["label"] == "True"
    assert parts["c"] > 0.7 * parts.abs().sum()


def test_it_learns_the_parity_of_three_attributes():
    X = pd.DataFrame(np.random.default_rng(0).random((600, 5)) < 0.5, columns=list("abcde"))
    y = X["a"] ^ X["b"] ^ X["c"]
    assert held_out_accuracy(wb.AutoBayes(gaussian=False, kernel=False), X, y) > 0.98
    assert held_out_accuracy(wb.TAN(), X, y) < 0.65


@pytest.mark.parametrize("weight", [1, 1000])
def test_random_labels_and_an_id_column_give_no_confidence(weight):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(600, 8))).add_prefix("x")
    X["id"] = pd.Categorical(random.integers(250, size=600))
    y, weights = random.integers(2, size=600), weight * random.uniform(0.5, 1.5, 300)
    probabilities = wb.AutoBayes().fit(X[:300], y[:300], weights).predict_proba(X[300:])
    assert -np.log(probabilities[np.arange(300), y[300:]]).mean() < np.log(2) + 0.03


def test_probabilities_are_near_the_true_ones():
    random = np.random.default_rng(0)
    X = random.normal(size=(3000, 3))
    true = 1 / (1 + np.exp(-(X[:, 0] + X[:, 1] * X[:, 2])))
    model = wb.AutoBayes().fit(X[:2000], random.random(2000) < true[:2000])
    assert np.abs(model.predict_proba(X[2000:])[:, 1] - true[2000:]).mean() < 0.06


@pytest.mark.parametrize(
    "X",
    [
        pd.DataFrame({"x": [1.0]}),
        pd.DataFrame({"x": [1.0, 1.0], "z": [np.nan, np.nan]}),
        pd.DataFrame({"x": [1e300, -1e300, 0.0, 5.0]}),
        pd.DataFrame({"id": pd.Categorical(range(500))}),
        pd.DataFrame(np.random.default_rng(0).random((6, 450))),
    ],
    ids=["one row", "constant", "huge", "only an ID", "wide"],
)
def test_degenerate_tables_give_probabilities(X):
    y = pd.Categorical.from_codes(np.arange(len(X)) % 2, ["a", "b", "unused"])
    model = wb.AutoBayes(n_networks=2).fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X).sum(axis=1), 1)
    assert "unused" not in model.predict(X)
    assert np.isfinite(model.explain(X[:1])).all()


def test_without_the_kernel_no_row_is_kept():
    X, y = mixed_table(0)
    assert "wide kernel" in wb.AutoBayes().fit(X, y).joint_weights_
    assert not any(
        hasattr(each, "rows") for each in wb.AutoBayes(kernel=False).fit(X, y).densities_
    )
