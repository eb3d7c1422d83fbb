"""A1DE, A2DE, WAODE, subsumption, TAN and KDB against plain loops."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.classifiers.plain import Rows
from tests.tables import nominal_table

OPTIONS = st.fixed_dictionaries(
    {
        "missing": st.sampled_from(["skip", "value"]),
        "smoothing": st.sampled_from(["m", "laplace"]),
        "m": st.sampled_from([1.0, 2.5]),
    }
)


@st.composite
def problems(draw):
    """Training rows, and new rows with many gaps, so that every fallback is reached."""
    seed, sizes = (
        draw(st.integers(0, 999)),
        draw(st.lists(st.integers(1, 4), min_size=1, max_size=4)),
    )
    n_rows, gaps = draw(st.sampled_from([3, 12, 40])), draw(st.sampled_from([0, 0.2]))
    X, y = nominal_table(seed, n_rows, sizes, gaps=gaps)
    return X, y, nominal_table(seed + 1, draw(st.sampled_from([4, 18])), sizes, gaps=0.3)[0]


def assert_agrees(model, new, expected):
    np.testing.assert_allclose(model.predict_proba(new), expected, atol=1e-10)


@pytest.mark.parametrize(("kind", "n"), [(wb.A1DE, 1), (wb.A2DE, 2)])
@settings(max_examples=25)
@given(problems(), OPTIONS)
def test_averaged_estimators(kind, n, problem, options):
    X, y, new = problem
    plain = Rows(X, y, **options)
    assert_agrees(kind(**options).fit(X, y), new, [plain.averaged(x, n) for x in plain.read(new)])


@settings(max_examples=25)
@given(problems(), OPTIONS)
def test_waode_weighs_parents_by_mutual_information(problem, options):
    X, y, new = problem
    plain, model = Rows(X, y, **options), wb.WAODE(**options).fit(X, y)
    weights = [plain.relevance(i) for i in plain.attributes]
    weights = weights if any(weights) else [1] * len(weights)
    np.testing.assert_allclose(model.weights_, weights, atol=1e-10)
    assert_agrees(
        model, new, [plain.averaged(x, 1, lambda s: weights[s[0]]) for x in plain.read(new)]
    )


@pytest.mark.parametrize(("kind", "n"), [(wb.A1DE, 1), (wb.A2DE, 2)])
@settings(max_examples=20)
@given(problems(), OPTIONS, st.integers(0, 3))
def test_subsumption(kind, n, problem, options, threshold):
    X, y, new = problem
    plain = Rows(X, y, **options)
    model = kind(subsumption=True, subsumption_rows=threshold, **options).fit(X, y)
    rows = [plain.without_subsumed(x, threshold) for x in plain.read(new)]
    assert_agrees(model, new, [plain.averaged(x, n) for x in rows])


def test_subsumption_cancels_a_copied_attribute():
    X, y = nominal_table(0, 900)
    doubled = X.assign(copy=X["a1"])
    expected = wb.A1DE().fit(X, y).predict_proba(X)
    assert_agrees(wb.A1DE(subsumption=True).fit(doubled, y), doubled, expected)
    assert not np.allclose(wb.A1DE().fit(doubled, y).predict_proba(doubled), expected, atol=0.01)


@settings(max_examples=30)
@given(problems(), OPTIONS, st.integers(0, 3))
def test_kdb(problem, options, k):
    X, y, new = problem
    plain, model = Rows(X, y, **options), wb.KDB(k=k, **options).fit(X, y)
    order = sorted(plain.attributes, key=lambda i: -plain.relevance(i))
    parents = {
        i: sorted(order[:place], key=lambda j, i=i: -plain.dependence(i, j))[:k]
        for place, i in enumerate(order)
    }
    assert model.parents_ == {f"a{i}": [f"a{j}" for j in each] for i, each in parents.items()}
    assert_agrees(model, new, [plain.network(x, parents) for x in plain.read(new)])


@settings(max_examples=25)
@given(problems(), OPTIONS)
def test_tan_on_its_tree(problem, options):
    X, y, new = problem
    plain, model = Rows(X, y, **options), wb.TAN(**options).fit(X, y)
    parents = [[list(X).index(name) for name in each] for each in model.parents_.values()]
    assert [len(each) for each in parents] == [0] + [1] * (len(parents) - 1)
    assert_agrees(model, new, [plain.network(x, parents) for x in plain.read(new)])


@pytest.mark.parametrize(
    ("name", "n_bits", "solves"),
    [
        *[(name, 2, True) for name in ("A1DE", "TAN", "KDB")],
        *[(name, 2, False) for name in ("NB", "VWNB", "WANBIA-C")],
        ("A1DE", 3, False),
        ("A2DE", 3, True),
        ("KDB", 3, True),
    ],
)
def test_parity_needs_enough_parents(name, n_bits, solves):
    bits = np.tile(list(np.ndindex(*[2] * n_bits)), (10, 1))
    X, y = pd.DataFrame(bits).astype("category"), bits.sum(axis=1) % 2
    right = wb.make(name).fit(X, y).predict_proba(X)[np.arange(len(y)), y]
    assert (right > 0.9).all() if solves else np.allclose(right, 0.5)


def test_tables_are_labelled_conditionals():
    X, y = nominal_table(3)
    plain, x = Rows(X, y), [1, 2, None, None]
    expected = pytest.approx(plain.conditional(x, 1, [0], 2))
    assert wb.A1DE().fit(X, y).table("a1", "a0").loc[("v1", "v2"), "c2"] == expected
    assert wb.TAN().fit(X[["a0", "a1"]], y).tables_["a1"].loc[("v1", "v2"), "c2"] == expected


@pytest.mark.parametrize("name", ["A1DE", "WAODE", "A2DE", "TAN", "KDB", "CFW"])
def test_a_table_too_large_for_memory_is_refused(name):
    X = pd.DataFrame({j: pd.Categorical([0, 1], range(30_000)) for j in "ab"})
    with pytest.raises(wb.DataError, match=rf"{name}'s.* need [\d,]+ MB.*4,096 MB.*max_memory_mb"):
        wb.make(name).fit(X, ["p", "q"])


def test_kdbs_refusal_suggests_a_lower_k():
    X, y = nominal_table(0, sizes=[30] * 8)
    with pytest.raises(wb.DataError, match=r"k=7 would need [\d,]+ MB.*Lower k"):
        wb.KDB(k=7).fit(X, y)
