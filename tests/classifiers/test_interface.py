"""What all the learners promise: batches, seeds, explanations, scikit-learn's tools."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline

import workbench as wb
from tests.learners import BUILT_IN, quick
from tests.tables import mixed_table, nominal_table, weather


def having(attribute):
    return [name for name in BUILT_IN if hasattr(wb.make(name), attribute)]


@pytest.mark.parametrize("name", having("partial_fit"))
@settings(max_examples=6)
@given(st.integers(0, 999), st.sets(st.integers(1, 39), min_size=1, max_size=3), st.booleans())
def test_batches_equal_one_fit(name, seed, cuts, skip):
    X, y = nominal_table(seed, 40, gaps=0.1)
    weights, options = (
        np.arange(40) % 4 + 0.5,
        {"missing": "skip"} if skip and hasattr(wb.make(name), "missing") else {},
    )
    batched = wb.make(name, **options)
    for rows in np.split(np.arange(40), sorted(cuts)):
        batched.partial_fit(X.iloc[rows], y.iloc[rows], sample_weight=weights[rows])
    whole = wb.make(name, **options).fit(X, y, weights)
    np.testing.assert_allclose(batched.predict_proba(X), whole.predict_proba(X), atol=1e-10)


def test_a_batch_that_cannot_be_counted_changes_nothing():
    X, y = weather()
    model = wb.NB().partial_fit(X, y)
    before = model.predict_proba(X)
    with pytest.raises(wb.DataError, match=r"first batch fixed the labels.*'snow'"):
        model.partial_fit(X.assign(outlook="snow"), y)
    with pytest.raises(wb.DataError, match=r"'maybe'.*classes="):
        model.partial_fit(X, ["maybe"] * len(X))
    np.testing.assert_array_equal(model.predict_proba(X), before)


def test_batches_of_numbers():
    X, y = mixed_table(0)
    with pytest.warns(wb.DataWarning, match="first batch alone fixes the cut points of 'x0'"):
        wb.NB().partial_fit(X, y)
    with pytest.raises(wb.DataError, match="needs intervals or Gaussians"):
        wb.NB(numeric="kde").partial_fit(X, y)


@pytest.mark.filterwarnings("error::workbench.filters.common.errors.DataWarning")
@settings(max_examples=8)
@given(st.integers(0, 999), st.sampled_from([1, 7]), st.sampled_from(["skip", "value"]))
def test_gaussians_learn_row_by_row(seed, size, missing):
    X, y = mixed_table(seed, 30)
    X["flat in one class"] = np.arange(30) % 4 * (y != y[0]) + 1e9
    weights = np.arange(30) % 3 + 0.5
    batched = wb.make("NaiveBayesUpdateable", missing=missing)
    for rows in np.split(np.arange(30), range(size, 30, size)):
        batched.partial_fit(X.iloc[rows], y.iloc[rows], sample_weight=weights[rows])
    whole = wb.make("NaiveBayes", missing=missing).fit(X, y, weights)
    np.testing.assert_allclose(batched.predict_proba(X), whole.predict_proba(X), atol=1e-5)


def test_a_saved_gaussian_model_goes_on_as_scikit_learns(tmp_path):
    data = wb.load("breast-cancer")
    X, y = data.X.to_numpy(), data.y.to_numpy()
    wb.save_model(wb.NB(numeric="gaussian").fit(X[:400], y[:400]), tmp_path / "m")
    model = wb.load_model(tmp_path / "m").partial_fit(X[400:], y[400:])
    theirs = GaussianNB(var_smoothing=0).fit(X, y)
    tables = np.array([table[theirs.classes_] for table in model.tables_.values()])
    np.testing.assert_allclose(tables.transpose(1, 2, 0), [theirs.theta_, theirs.var_**0.5])


def test_a_subclass_with_its_own_weights_offers_no_batches():
    class Halved(wb.GRW):
        def learn_weights(self, data):
            return super().learn_weights(data) / 2

    assert hasattr(wb.GRW(), "partial_fit")
    assert not hasattr(Halved(), "partial_fit")


@pytest.mark.parametrize("name", having("random_state"))
def test_the_seed_alone_decides(name):
    X, y = nominal_table(0, 60, sizes=(3, 2, 4, 3, 5, 2, 3, 4, 2, 3))
    options = {"penalties": np.logspace(-1, 1, 5)} if name == "LR-Reg" else {}
    options |= {"learner": quick("RF", min_leaf_rows=9)} if name == "Boosted" else {}

    def fitted(seed):
        model = quick(name, random_state=seed, **options).fit(X, y)
        return model.predict_proba(X).tobytes(), model._choices()

    first = fitted(0)
    assert fitted(0) == first
    assert any(fitted(seed) != first for seed in range(1, 9))


@pytest.mark.parametrize("name", BUILT_IN)
def test_in_a_pipeline_and_a_grid_search(name):
    X, y = mixed_table(0, 120)
    learner = quick(name)
    grid = {"select__k": [1, 4]} | ({"learn__m": [2.0]} if hasattr(learner, "m") else {})
    pipeline = Pipeline([("select", wb.InfoGain()), ("learn", learner)])
    search = GridSearchCV(pipeline, grid, cv=KFold(2), scoring="neg_log_loss", error_score="raise")
    search.fit(X, y)
    kept = search.best_estimator_["select"].selected_
    direct = learner.set_params(**{"m": 2.0} if "learn__m" in grid else {}).fit(X[kept], y)
    np.testing.assert_allclose(search.predict_proba(X), direct.predict_proba(X))


EXPLAINED = [quick(name) for name in having("explain")] + [
    wb.WANBIAC(numeric="kde"),
    wb.VWNB(numeric="gaussian", missing="skip"),
    wb.NB(numeric="knn"),
    wb.KDB(missing="skip"),
    wb.Filtered("WANBIA", filters=[wb.GainRatio(k=3), wb.EqualWidthDiscretizer(bins=3)]),
]


@pytest.mark.parametrize("model", EXPLAINED, ids=repr)
def test_contributions_sum_to_the_log_odds(model):
    (X, y), (new, _) = mixed_table(0), mixed_table(1, 6, gaps=0.3)
    chances = model.fit(X, y).predict_proba(new)
    logs = np.log(np.where(chances > 0, chances, 0.001))  # For a class that got no vote.
    for row, log in enumerate(logs):
        terms = model.explain(new.iloc[row])
        assert terms.attrs["label"] == model.predict(new)[row]
        is_label = model.classes_ == terms.attrs["label"]
        assert terms.sum() == pytest.approx(log[is_label][0] - log[~is_label].max())
        chosen = model.explain(new.iloc[row], label="c0", against="c2")
        assert chosen.sum() == pytest.approx(log[0] - log[2])


def test_an_explanation_by_hand():
    X, y = weather()
    model, row = wb.NBw(w=0.5, smoothing="laplace").fit(X, y), ["sunny", "cool", "high", "windy"]
    ratios = [(4 / 8) / (3 / 12), (2 / 8) / (4 / 12), (5 / 7) / (4 / 11), (4 / 7) / (4 / 11)]
    expected = [np.log(6 / 10), *np.log(ratios) / 2]
    named = dict(zip(X, row, strict=True))
    for form in (row, named, pd.Series(named | {"play": "no"})[::-1], pd.DataFrame([named])):
        terms = model.explain(form, label="no")
        assert list(terms.index) == ["(prior)", *X]
        np.testing.assert_allclose(terms, expected)
    with pytest.warns(wb.DataWarning, match="'snow'"):
        assert model.explain(named | {"outlook": "snow"})["outlook"] == 0


def test_a_row_keeps_its_labels_when_pandas_turns_them_into_floats():
    X = pd.DataFrame({"code": pd.Categorical([1, 2, 1, 2]), "x": [0.5, 1.5, 0.5, 1.5]})
    model = wb.NB().fit(X, [0, 1, 0, 1])
    terms = model.explain(pd.Series({"code": 2.0, "x": 1.5}), label=1)
    assert terms["code"] == pytest.approx(np.log(2.5 / 0.5))


def test_explain_names_what_is_wrong():
    X, y = weather()
    with pytest.raises(NotFittedError):
        wb.NB().explain(X[:1])
    model = wb.NB().fit(X, y)
    with pytest.raises(wb.DataError, match="one row, not 14"):
        model.explain(X)
    with pytest.raises(wb.DataError, match="Did you mean 'yes'"):
        model.explain(X[:1], label="yess")
    with pytest.raises(wb.DataError, match="only one class"):
        wb.NB().fit(X, ["yes"] * 14).explain(X[:1])


def test_columns_with_two_levels_of_names_are_matched_by_name():
    X, y = mixed_table(0)
    nested = pd.concat({"visit": X}, axis=1)
    found = wb.NB().fit(nested, y).predict_proba(nested.iloc[:, ::-1])
    np.testing.assert_array_equal(found, wb.NB().fit(X, y).predict_proba(X))
    assert found.flags.c_contiguous


def test_zero_r_predicts_the_weighted_majority():
    model = wb.ZeroR().fit([[0], [1], [2]], list("ppq"), [1, 1, 5])
    np.testing.assert_allclose(model.predict_proba([[0]]), [[3 / 9, 6 / 9]])


@pytest.mark.parametrize("n_classes", [2, 3])
def test_logistic_regressions_penalty_is_the_papers(n_classes):
    """At the optimum of -CLL + C * sum of squares, X'(truth - p) = 2 C coefficients."""
    X, y = nominal_table(0, 100, sizes=(3, 4), n_classes=n_classes)
    model = wb.LR(penalty=2.0).fit(X, y)
    residual = pd.get_dummies(y).to_numpy() - model.predict_proba(X)
    centred = model.coefficients_.sub(model.coefficients_.mean(axis=1), axis=0)
    np.testing.assert_allclose(pd.get_dummies(X).to_numpy().T @ residual, 4 * centred, atol=0.03)


def test_inner_cross_validation_finds_a_useful_penalty():
    X, y = nominal_table(0, 150)
    model = wb.LRReg(penalties=[1e6, 1.0]).fit(X, y)
    assert model.penalty_ == 1
    expected = wb.LR(penalty=1.0).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(model.predict_proba(X), expected, atol=0.01)
