import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.utils.estimator_checks import check_estimator

import workbench as wb
from tests.shared import reference, uci
from tests.tables import mixed_table, nominal_table

SETS = [
    "car",
    "kr-vs-kp",
    "ttt",
    "splice-c4.5",
    "house-votes-84",
    "mush",
    "audio",
    "iris",
    "pid",
    "ionosphere",
    "segment",
    "german",
    "labor",
]


@pytest.mark.parametrize("name", SETS)
def test_gain_ratios_are_wekas(name):
    data, expected = uci(name), reference("gain_ratio")[name]
    for missing, key in [("spread", "missing_distributed"), ("value", "missing_separate")]:
        scores = wb.GainRatio(missing=missing).fit(data.X, data.y).scores_
        assert scores.to_dict() == pytest.approx(expected[key], abs=1e-9)


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize(
    ("key", "options"),
    [
        ("locally_predictive_on", {}),
        ("locally_predictive_off", {"locally_predictive": False}),
        (
            "locally_predictive_off_missing_separate",
            {"locally_predictive": False, "missing": "value"},
        ),
    ],
)
def test_cfs_subsets_are_wekas(name, key, options):
    data, expected = uci(name), reference("cfs_subsets")[name][key]
    found = wb.CFSSelector(**options).fit(data.X, data.y)
    assert found.selected_ == expected["selected"]
    assert found.merit_ == pytest.approx(expected["merit"], abs=1e-6)


@pytest.mark.parametrize("name", SETS)
def test_cfs_ranking_is_wekas(name):
    data, expected = uci(name), reference("cfs_subsets")[name]["greedy_forward_ranking"]
    found = wb.CFSSelector().fit(data.X, data.y)
    assert found.ranking_ == [attribute for attribute, _ in expected]
    assert found.scores_.to_dict() == pytest.approx(dict(expected), abs=1e-6)


def test_scores_by_hand():
    X = pd.DataFrame({"noise": list("abab"), "four": list("abcd"), "copy": list("aabb")})
    y = list("ppqq")
    for kind, expected in [
        (wb.InfoGain, [0, 1, 1]),
        (wb.GainRatio, [0, 1 / 2, 1]),
        (wb.SymmetricalUncertainty, [0, 2 / 3, 1]),
    ]:
        np.testing.assert_allclose(kind().fit(X, y).scores_, expected, atol=1e-12)
    best = wb.GainRatio(k=2).fit(X, y)
    assert best.ranking_ == ["copy", "four", "noise"]
    assert list(best.transform(X)) == list(best.get_feature_names_out()) == ["four", "copy"]


def test_keep_columns_names_a_typo():
    with pytest.raises(wb.DataError, match="Did you mean 'width'"):
        wb.KeepColumns(columns=["widht"]).fit(pd.DataFrame({"width": [1], "height": [2]}))


@pytest.mark.parametrize("columns", ["width", ["width"], pd.Index(["width"])])
def test_keep_columns_takes_a_name_or_several(columns):
    X = pd.DataFrame({"height": [2], "width": [1]})
    assert list(wb.KeepColumns(columns=columns).fit_transform(X)) == ["width"]


def test_cfs_keeps_one_of_two_copies_and_at_least_one_attribute():
    X, y = nominal_table(0, 300)
    selected = wb.CFSSelector(locally_predictive=False).fit(X.assign(copy=X["a0"]), y).selected_
    assert len({"a0", "copy"} & set(selected)) == 1
    assert len(wb.CFSSelector().fit(X, ["same"] * len(X)).selected_) >= 1


@settings(max_examples=12)
@given(st.integers(0, 999), st.sampled_from(["spread", "value"]))
def test_scores_are_bounded_and_weights_act_as_copies(seed, missing):
    X, y = mixed_table(seed, 30, gaps=0.2)
    weights = np.random.default_rng(seed).integers(1, 4, len(y))
    copies = np.repeat(np.arange(len(y)), weights)
    for kind in (wb.GainRatio, wb.SymmetricalUncertainty, wb.CFSSelector):
        scores = kind(missing=missing).fit(X, y, weights).scores_
        assert scores.between(0, np.inf if kind is wb.CFSSelector else 1 + 1e-12).all()
        repeated = kind(missing=missing).fit(X.iloc[copies], y.iloc[copies]).scores_
        np.testing.assert_allclose(scores, repeated, atol=1e-9)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("selector", [wb.InfoGain(k=2), wb.CFSSelector()], ids=repr)
def test_scikit_learns_checks(selector):
    results = check_estimator(selector, on_fail=None)
    assert not {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
