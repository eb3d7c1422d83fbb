import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.tables import mixed_table, nominal_table
from workbench.classifiers.standard.c45 import growing
from workbench.classifiers.standard.c45.growing import normal_quantile
from workbench.classifiers.standard.c45.loops import estimated_errors


def test_the_tree_for_contact_lenses():
    """As in Witten and Frank's chapter 1, which prunes it to four leaves."""
    model = wb.C45().fit(wb.load("contact-lenses"))
    assert model.to_text().splitlines() == [
        "tear-prod-rate = reduced: none (12)",
        "tear-prod-rate = normal",
        "|   astigmatism = no: soft (6/1)",
        "|   astigmatism = yes",
        "|   |   spectacle-prescrip = myope: hard (3)",
        "|   |   spectacle-prescrip = hypermetrope: none (3/1)",
    ]
    assert (model.n_leaves_, model.depth_) == (4, 3)


def test_estimated_errors_by_hand():
    """Without errors, (1 - rate)^n = 0.25. With one in 16, Wilson's limit at z = 0.6745."""
    z, rate = 0.67449, 1.5 / 16
    wilson = (rate + z**2 / 32 + z * (rate * (1 - rate) / 16 + z**2 / 1024) ** 0.5) / (
        1 + z**2 / 16
    )
    leaves = np.array([[6.0, 0], [0, 1], [15, 1]])
    found = [estimated_errors(each, 0.25, normal_quantile(0.25)) for each in leaves]
    assert found == pytest.approx([6 * (1 - 0.25 ** (1 / 6)), 0.75, 16 * wilson], rel=1e-5)


def test_a_path_ends_with_the_prediction():
    model = wb.C45().fit(wb.load("weather-numeric"))
    row = {"outlook": "sunny", "temperature": 70, "humidity": 75, "windy": "TRUE"}
    path = model.path(row)
    assert path.index.tolist() == ["(all rows)", "outlook = sunny", "humidity <= 75"]
    np.testing.assert_allclose(path, [[14, 9 / 14, 5 / 14], [5, 0.4, 0.6], [2, 1, 0]])
    # Sunny (5 rows) and overcast (4) say yes to this row, and rainy (5) says no.
    path = model.path(row | {"outlook": None})
    assert path.index[-1] == "outlook is unknown: all branches"
    assert model.path(row | {"outlook": None, "humidity": 90})["p(yes)"].iloc[-1] == pytest.approx(
        4 / 14
    )
    with pytest.raises(wb.DataError, match="one row, not 14 rows"):
        model.path(wb.load("weather-numeric").X)


def test_a_label_without_rows_gets_the_class_of_its_test():
    X = pd.DataFrame({"a": pd.Categorical(list("pppqqqq"), list("pqr"))})
    model = wb.C45().fit(X, list("xxxyyyy"))
    assert model.to_text().splitlines() == ["a = p: x (3)", "a = q: y (4)", "a = r: y (0)"]
    np.testing.assert_allclose(model.predict_proba(X[:1].assign(a="r")), [[3 / 7, 4 / 7]])
    assert model.path(["r"]).index[-1] == "a has no branch for this label"


def test_a_threshold_is_a_training_number_and_dates_read_as_dates():
    X = pd.DataFrame({"day": pd.to_datetime([f"2030-01-{d:02}" for d in (1, 2, 3, 20, 21, 22)])})
    assert wb.C45().fit(X, list("aaabbb")).to_text().startswith("day <= 2030-01-03: a (3)")


def test_a_test_row_never_supplies_a_threshold():
    data = wb.Dataset(
        pd.DataFrame({"x": [*range(10), 12, *range(20, 30)], "y": [*"a" * 11, *"b" * 10]})
    )
    results = wb.Experiment([data], ["C4.5"], wb.LeaveOneOut()).run(n_jobs=1, progress=False)
    # Without the 12 the threshold is 9, so the 12 alone goes wrong.
    assert results.table("error").to_numpy().item() == pytest.approx(1 / 21)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from([1e-9, 1e12]))
def test_units_row_order_and_copies_do_not_matter(seed, unit):
    X, y = mixed_table(seed, 80, gaps=0.15)
    weights = np.random.default_rng(seed).integers(1, 4, len(y))
    model = wb.C45().fit(X, y, weights)
    rows = np.repeat(np.arange(len(y)), weights)[::-1]
    scaled = X.assign(x0=X["x0"] * unit)
    twin = wb.C45().fit(scaled.iloc[rows], y.iloc[rows])
    np.testing.assert_allclose(twin.predict_proba(scaled), model.predict_proba(X), atol=1e-9)
    tree = model.tree_
    np.testing.assert_allclose(tree.counts[tree.attribute < 0].sum(axis=0), tree.counts[0])
    assert model.n_leaves_ <= wb.C45(prune=False).fit(X, y, weights).n_leaves_


def test_a_large_tree_is_the_same_and_ctrl_c_ends_its_thread(monkeypatch):
    X, y = mixed_table(0, 2000)
    expected = wb.C45().fit(X, y).to_text()
    monkeypatch.setattr(growing, "MOST_QUICK_CELLS", 0)
    assert wb.C45().fit(X, y).to_text() == expected
    waited = []

    def interrupted(futures, timeout):
        waited.extend(futures)
        raise KeyboardInterrupt

    monkeypatch.setattr(growing, "wait", interrupted)
    with pytest.raises(KeyboardInterrupt):
        wb.C45().fit(*mixed_table(0, 200_000))
    numbers, _ = waited[0].result()
    assert len(numbers) == 4  # The root alone


def test_missing_cells_beside_very_many_labels_are_refused_with_the_remedy():
    codes = np.where(np.arange(60_000) % 5, np.arange(60_000) // 10, -1)
    X = pd.DataFrame({"town": pd.Categorical.from_codes(codes, np.arange(6000).astype(str))})
    with pytest.raises(wb.DataError, match="Drop the attributes that have very many labels"):
        wb.C45().fit(X, codes % 2)


@pytest.mark.parametrize("most", [2, 12, 300])
def test_no_two_labels_of_a_drawing_overlap(most):
    model = wb.C45(prune=False).fit(*nominal_table(3, 150))
    figure = model.plot_tree(most=most)
    figure.draw_without_rendering()
    texts = figure.axes[0].texts
    boxes = [text.get_window_extent() for text in texts]
    assert not any(box.count_overlaps(boxes[:i]) for i, box in enumerate(boxes))
    assert all(figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1) for box in boxes)
    assert ("Not drawn" in texts[-1].get_text()) == (most < 300)


def test_a_tree_of_one_leaf_is_shown():
    model = wb.C45().fit([[1], [1], [1]], ["$a$", "$a$", "b"])
    assert model.to_text() == "every row: $a$ (3/1)"
    assert "$a$ (3/1)" in model.plot_tree().to_svg()
