"""Ranks, and the Friedman and Nemenyi tests."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scikit_posthocs import posthoc_nemenyi_friedman
from scipy import stats

import workbench as wb
from tests.results.records import fail, from_columns, interrupt, simulated


def coarse_table(seed, n, k):
    """Whole numbers, so that there are ties, with a trend, so that there are differences."""
    return pd.DataFrame(np.random.default_rng(seed).integers(0, 6, (n, k)) + np.arange(k) // 2)


def test_ranks_follow_the_measures_direction_and_share_ties():
    columns = {"A": [0.1, 0.3, 0.2], "B": [0.2, 0.1 + 0.2, 0.1], "C": [0.3, 0.4, 0.3]}
    assert from_columns(**columns).ranks().to_dict() == {"A": 1.5, "B": 1.5, "C": 3}
    assert list(from_columns("accuracy", **columns).ranks().items()) == [
        ("C", 1),
        ("A", 2.5),
        ("B", 2.5),
    ]


def test_ten_learners_on_73_data_sets():
    test = wb.Results.from_scores(coarse_table(0, 73, 10)).nemenyi()
    assert test.critical_difference == pytest.approx(1.5854, abs=5e-5)
    assert test.friedman.df == (9, 648)
    assert test.friedman.critical_f == pytest.approx(1.8943, abs=5e-5)


def test_iman_davenport_by_hand():
    # Rank sums 5.5, 7.5 and 11: chi2 = 12 / (4 * 3 * 4) * (5.5^2 + 7.5^2 + 11^2) - 48 = 3.875.
    results = from_columns(A=[1, 1, 2, 1], B=[2, 3, 1, 1], C=[3, 2, 3, 3])
    test = results.friedman(tie_correction=False)
    assert test.chi2 == pytest.approx(3.875)
    assert test.f == pytest.approx(3 * 3.875 / (8 - 3.875))
    assert test.p_value == pytest.approx(stats.f.sf(test.f, 2, 6))


@given(st.integers(0, 999), st.integers(3, 20), st.integers(3, 8))
def test_friedman_agrees_with_scipy(seed, n, k):
    table = coarse_table(seed, n, k)
    expected = stats.friedmanchisquare(*table.to_numpy().T).statistic
    assert wb.Results.from_scores(table).friedman().chi2 == pytest.approx(expected, abs=1e-9)


@given(st.integers(0, 999), st.integers(2, 40), st.integers(2, 7), st.sampled_from([0.05, 0.1]))
def test_a_group_joins_exactly_the_pairs_that_scikit_posthocs_cannot_separate(seed, n, k, alpha):
    table = coarse_table(seed, n, k)
    noise = 1 + 1e-15 * np.random.default_rng(seed).normal(size=table.shape)
    test = wb.Results.from_scores(table * noise).nemenyi(alpha=alpha)
    expected = posthoc_nemenyi_friedman(table.to_numpy()).to_numpy()
    np.testing.assert_allclose(test.p_values, expected)
    groups = [set(map(int, group)) for group in test.groups]
    for i, j in itertools.combinations(range(k), 2):
        assert any({i, j} <= group for group in groups) == (expected[i, j] > alpha)
    assert not any(a <= b for a, b in itertools.permutations(groups, 2))


def test_scores_that_all_tie_show_no_difference():
    results = from_columns(A=[0.1, 0.2, 0.0], B=[0.1, 0.2, 0.0], C=[0.1, 0.2, 0.0])
    test = results.nemenyi()
    assert (test.friedman.chi2, test.friedman.f, test.friedman.p_value) == (0, 0, 1)
    assert test.groups == [("A", "B", "C")]
    assert (test.p_values == 1).all(axis=None)
    assert "nan" not in str(results).lower()


def test_perfect_agreement_gets_its_exact_chance_and_not_zero():
    assert from_columns(A=[1, 1, 1], B=[2, 2, 2]).friedman().p_value == pytest.approx(1 / 4)
    tied = from_columns(A=[1, 1, 1], B=[2, 2, 2], C=[2, 2, 2]).friedman()
    assert tied.p_value == pytest.approx(1 / 9)
    assert "same order" in str(tied)


@pytest.mark.parametrize("method", ["friedman", "nemenyi", "plot_nemenyi"])
def test_one_data_set_or_one_learner_gets_a_message(method):
    with pytest.raises(wb.DataError, match=r"2 learners on 1 data set.*t-test"):
        getattr(from_columns(A=[0.1], B=[0.2]), method)()
    with pytest.raises(wb.DataError, match="1 learner on 2 data sets"):
        getattr(from_columns(A=[0.1, 0.2]), method)()


@pytest.mark.parametrize("alpha", [0, 1, 5, "0.05", float("nan")])
def test_alpha_is_checked(alpha):
    with pytest.raises(wb.DataError, match="alpha must be"):
        from_columns(A=[1, 2], B=[2, 1]).nemenyi(alpha=alpha)


def test_data_sets_with_a_gap_are_left_out_by_name():
    results = wb.Results(interrupt(fail(simulated(5), "set1", "L0"), "set3", "L2"))
    said = "Left out 2 of 5 data sets .'L0' failed on 'set1'; 'L2' has not finished on 'set3'"
    with pytest.warns(wb.DataWarning, match=said):
        ranks = results.ranks()
    assert ranks.to_dict() == results.select(["set0", "set2", "set4"]).ranks().to_dict()
    for method in (results.friedman, results.nemenyi):
        with pytest.warns(wb.DataWarning, match=said):
            assert "'L0' failed on 'set1'" in str(method())


def test_a_learner_that_always_fails_does_not_take_every_data_set_with_it():
    results = wb.Results(fail(fail(simulated(2), "set0", "L1"), "set1", "L1"))
    with pytest.warns(wb.DataWarning, match="having no scores: 'L1'"):
        assert set(results.ranks().index) == {"L0", "L2"}


def test_no_complete_data_set_gets_a_message():
    results = wb.Results(fail(fail(simulated(2), "set0", "L1"), "set1", "L2"))
    with pytest.raises(wb.DataError, match=r"No data set has a score for every learner.*select"):
        results.ranks()
