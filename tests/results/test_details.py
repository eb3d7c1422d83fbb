"""One learner on one data set."""

import numpy as np
import pytest

import workbench as wb
from tests.results.records import fail, interrupt, one_cell, outcome_of, simulated, truth_of


@pytest.fixture
def results():
    """Row 1 is wrong in both repeats and row 2 in the first. Class c has no rows."""
    truth = truth_of([0, 0, 1], "abc")
    first = outcome_of(truth, [2, 0, 1], [[0.7, 0.3, 0], [0.9, 0.1, 0], [0.2, 0.8, 0]])
    second = outcome_of(truth, [0, 1, 2], np.eye(3)[[0, 1, 1]], repeat=1, keep=False)
    return one_cell(truth, [second, first])


def test_the_confusion_matrix_is_a_mean_over_repeats(results):
    assert results.confusion_matrix().to_numpy().tolist() == [[1, 1, 0], [0.5, 0.5, 0], [0, 0, 0]]


def test_predictions_keep_their_rows_and_probabilities(results):
    table = results.predictions()
    assert list(table["row"]) == [2, 0, 1, 0, 1, 2]
    assert "".join(table["actual"]) == "baaaab"
    assert "".join(table["predicted"]) == "aababb"
    np.testing.assert_array_equal(table["p(b)"], [0.3, 0.1, 0.8, np.nan, np.nan, np.nan])


def test_misclassified_rows_come_worst_first(results):
    rows = [tuple(row) for row in results.misclassified().itertuples()]
    assert rows == [(1, "a", "b", 2, 2, 0.2), (2, "b", "a", 1, 2, 0.3)]


def test_a_perfect_learner_has_no_misclassified_rows():
    truth = truth_of([0, 1])
    assert one_cell(truth, [outcome_of(truth, [0, 1], np.eye(2))]).misclassified().empty


def test_a_class_without_rows_prints_as_dashes_with_a_reason(results):
    text = str(results.summary())
    assert "A dash: undefined" in text
    assert "nan" not in text.lower().split()


def test_many_classes_give_the_commonest_confusions():
    truth = truth_of([0, 0, 0, 99], [f"k{i}" for i in range(100)])
    results = one_cell(truth, [outcome_of(truth, range(4), np.eye(100)[[7, 7, 0, 3]])])
    assert str(results.summary()).split()[-6:] == ["k0", "k7", "2", "k99", "k3", "1"]


def test_a_learning_curve_has_a_row_for_each_size():
    record = simulated(datasets=1, learners=2, fractions=[0.2, 0.5])
    results = wb.Results(record)
    curve = results.learning_curve()
    assert list(curve.index) == [(0.2, 6), (0.5, 15)]
    y, smallest = record.truths["set0"].y, record.cells["set0", "L1"].outcomes[:6]
    wrong = np.mean([each.predicted != y[each.rows] for each in smallest])
    assert curve["L1"].iloc[0] == pytest.approx(wrong)
    assert list(results.table().loc["set0"]) == list(curve.iloc[-1])
    assert "end of each learning curve" in str(results)


def test_a_cell_that_cannot_answer_says_why():
    results = wb.Results(interrupt(fail(simulated(), "set0", "L0"), "set0", "L1"))
    for call, message in [
        (lambda: results.summary("set0", "L0"), "failed: ValueError"),
        (lambda: results.per_class("set0", "L1"), "has not finished"),
        (lambda: results.predictions("set0"), "Say which learner"),
        (lambda: results.misclassified("sat1", "L0"), "Did you mean 'set1'"),
        (lambda: results.model("set1", "L0"), "keep_models=True"),
        (lambda: results.learning_curve("set1"), "LearningCurve"),
    ]:
        with pytest.raises(wb.DataError, match=message):
            call()
