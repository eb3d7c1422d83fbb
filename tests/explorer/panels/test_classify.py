from html import escape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.explorer.panels.driving import (
    ODD,
    QUOTED,
    SHOWN_IN_THE_PANEL,
    awkward_csv,
    choose_path,
    choose_protocol,
    fill,
    run,
    run_shown_code,
)
from workbench.explorer.classify.explaining import explain_row
from workbench.explorer.running.protocol_picker import PROTOCOLS
from workbench.explorer.widgets.layout import is_visible

pytestmark = [pytest.mark.usefixtures("without_workers"), SHOWN_IN_THE_PANEL]

PAGES = ["Summary", "Plots", "Model", "Explain rows", "Save and apply", "Code"]


@pytest.fixture
def awkward(session):
    session.open(awkward_csv("it's $odd$.csv"))
    session.set_target(QUOTED)


def test_without_data_it_says_what_to_do_and_stays_usable(session, classify):
    assert "Data tab" in classify.empty.text
    classify.run_bar.run_button.click()
    assert classify.messages.errors == ["Open a data set in the Data tab first."]
    session.open("iris")
    assert "click Run" in classify.empty.text
    run(classify)
    assert session.model.weights_.index.tolist() == session.data.X.columns.tolist()


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_the_shown_code_gives_the_panels_numbers(session, classify, awkward, protocol):
    session.drop(["noise"])
    session.add_filter(wb.MDLDiscretizer())
    classify.learner.names.value = "NB"
    fill(classify.learner.form, m="2.5")
    choose_protocol(classify, protocol)
    if protocol == "Supplied test set":
        choose_path(classify.protocol.chooser, awkward_csv("test.csv", 30, seed=1))
    if protocol == "Folds by group":
        classify.protocol.column.value = "site"
        fill(classify.protocol.form, folds="2")
    run(classify)

    for title in PAGES:
        assert classify.pages[title].messages.errors == []
    shown = classify.pages["Summary"].summary
    script = run_shown_code(classify.pages)
    again = script["results"].summary()
    times = ["fit_time", "predict_time"]
    pd.testing.assert_series_equal(again.scores.drop(times), shown.scores.drop(times))
    pd.testing.assert_frame_equal(again.confusion_matrix, shown.confusion_matrix)
    assert f"{again.scores['rmse']:.4f}" in classify.pages["Summary"].sheets.value
    X = session.data.X
    assert (script["model"].predict_proba(X) == session.model.predict_proba(X)).all()
    assert session.model.learner_.m == 2.5


def test_an_error_goes_with_the_data_that_caused_it(session, classify, awkward):
    classify.messages.error("Too few rows.")
    session.open("iris")
    assert not classify.messages.errors


def test_awkward_names_stay_text(classify, awkward):
    run(classify)
    rows = classify.pages["Explain rows"]
    assert escape(ODD) in rows.table.value
    summary, model = classify.pages["Summary"].sheets, classify.pages["Model"].tables
    for widget in (rows.table, rows.verdict, summary, model):
        assert "<b>$" not in widget.value and "<b><span>" not in widget.value
        assert "<i>blue" not in widget.value
    assert escape(ODD) in classify.pages["Model"].figure.figure.to_svg()


def test_a_subclass_defined_later_appears_with_its_options(session, classify):
    class Damped(wb.WeightedNB, name="Damped"):
        """Every attribute counts for less."""

        strength: float = 0.5

        def learn_weights(self, data):
            return np.full(data.n_attributes, self.strength)

    classify.shown()
    classify.learner.names.value = "Damped"
    assert [text for text, _ in classify.learner.names.options[-2:]] == ["Yours:", "\u2003Damped"]
    assert classify.learner.summary.text == "Every attribute counts for less."
    fill(classify.learner.form, strength="0.25")
    session.open("iris")
    run(classify)
    assert session.model.weights_.tolist() == [0.25] * 4
    assert 'wb.make("Damped", strength=0.25)' in classify.pages["Code"].code.text


def test_a_familys_row_is_stepped_over_in_both_directions(classify):
    names = classify.learner.names
    names.value = "WANBIA"
    names.index -= 1
    assert names.value == "NB-w"
    names.index += 1
    assert names.value == "WANBIA"
    names.index = 0
    assert names.value == "NB"


def test_an_option_can_undo_what_the_name_presets(classify):
    classify.learner.names.value = "WANBIA-CLL"
    assert classify.learner.choice().spec() == "WANBIA-CLL"
    fill(classify.learner.form, objective="mse")
    assert classify.learner.choice().spec().objective == "mse"


def test_every_learner_has_a_form_that_builds_it(classify):
    for name in wb.learners().index:
        classify.learner.names.value = name
        assert classify.learner.choice().spec() == name


def test_bad_options_and_failing_learners_are_reported_in_words(session, classify):
    class Broken(wb.NB, name="Broken"):
        def fit_codes(self, data):
            raise RuntimeError("out of luck")

    session.open("iris")
    fill(classify.learner.form, m="lots")
    classify.run_bar.run_button.click()
    assert "m must be a number" in classify.messages.errors[0]
    classify.shown()
    classify.learner.names.value = "Broken"
    classify.run_bar.run_button.click()
    assert classify.run_bar.wait(60)
    assert "out of luck" in classify.messages.errors[0]
    assert classify.trials == []
    classify.learner.names.value = "NB"
    run(classify)
    assert len(classify.trials) == 1


def test_history_brings_back_a_run_with_its_own_data_and_model(session, classify):
    session.open("iris")
    classify.learner.names.value = "ZeroR"
    run(classify)
    session.open("wine")
    classify.learner.names.value = "TAN"
    run(classify)
    assert classify.pages["Model"].figure.figure is not None
    title, first = classify.history.options[-1]
    assert title.startswith("1. ZeroR on iris: error 0.6667")
    classify.history.value = first
    assert isinstance(session.model, wb.ZeroR)
    assert session.results.datasets == ["iris"]
    assert classify.pages["Model"].figure.figure is None
    assert 'wb.load("iris")' in classify.pages["Code"].code.text


def test_misclassified_rows_are_numbered_as_in_the_file(session, classify):
    Path("train.csv").write_text("x,class\na,\n" + "a,yes\nb,no\n" * 5 + "a,no\n")
    Path("test.csv").write_text("x,class\nb,\nb,no\nb,yes\n")
    session.open("train.csv")
    classify.learner.names.value = "NB"
    choose_protocol(classify, "Training set")
    run(classify)
    assert classify.pages["Explain rows"].wrong.options == (("Row 12: no, taken for yes", 12),)
    choose_protocol(classify, "Supplied test set")
    choose_path(classify.protocol.chooser, "test.csv")
    run(classify)
    page = classify.pages["Explain rows"]
    assert page.wrong.options == (("Row 3: yes, taken for no", 3),)
    assert page.table.frame.loc["x", "value"] == "b"
    page.number.value = "4"
    page.explain_button.click()
    assert page.messages.errors == ["There is no row 4. The rows run from 1 to 3."]


def test_a_test_class_that_training_lacks_is_warned_of_and_explained(session, classify):
    Path("train.csv").write_text("x,class\n" + "a,yes\nb,no\n" * 5)
    Path("test.csv").write_text("x,class\na,yes\nb,maybe\n")
    session.open("train.csv")
    choose_protocol(classify, "Supplied test set")
    choose_path(classify.protocol.chooser, "test.csv")
    run(classify)
    assert any("'maybe'" in text for _, text in classify.messages.shown)
    assert "but it is 'maybe' (0.0%)" in classify.pages["Explain rows"].verdict.text


def test_an_explanation_agrees_with_a_hand_calculation():
    data = wb.load(pd.DataFrame({"x": list("aaab"), "class": ["yes", "yes", "no", "no"]}))
    model = wb.NB(smoothing="laplace", missing="skip").fit(data.X, data.y)
    explanation = explain_row(model, data, 3)
    # P(a | yes) = 3/4 and P(a | no) = 2/4, with equal priors.
    assert explanation.verdict == "Row 3: the model says 'yes' (60.0%), but it is 'no' (40.0%)."
    assert explanation.table["evidence"].to_dict() == pytest.approx(
        {"x": np.log(1.5), "(prior)": 0}
    )


@pytest.mark.parametrize("name", ["A1DE", "TAN", "LR", "AutoBayes", "ZeroR"])
def test_any_model_is_explained_as_far_as_it_can_be(name):
    data = wb.load("iris")
    model = wb.make(name).fit(data.X, data.y)
    table = explain_row(model, data, 51).table
    assert table.loc[data.X.columns[0], "value"] == 7.0
    assert ("evidence" in table) == hasattr(model, "explain")
    if "evidence" in table:
        second, first = np.sort(model.predict_proba(data.X.iloc[[50]])[0])[-2:]
        assert table["evidence"].sum() == pytest.approx(np.log(first / second))


def test_save_the_model_and_apply_it(session, classify, awkward):
    run(classify)
    page = classify.pages["Save and apply"]
    page.save.button.click()
    saved, X = wb.load_model("classifier.model"), session.data.X
    assert (saved.predict_proba(X) == session.model.predict_proba(X)).all()

    X.drop(columns="site").to_csv("lacking.csv", index=False)
    choose_path(page.chooser, "lacking.csv")
    assert "site" in page.applying_messages.errors[0]
    X.iloc[:, ::-1].assign(id="007").to_csv("new.csv", index=False)
    choose_path(page.chooser, "new.csv")
    assert page.preview.frame["predicted"].tolist() == saved.predict(X).tolist()
    page.save_predictions.button.click()
    written = pd.read_csv("predictions.csv", dtype={"id": str})
    assert set(written["id"]) == {"007"}
    assert set(written["predicted"]) == {ODD, "'=1+1"}
    column = saved.classes_.tolist().index(ODD)
    assert written[f"p({ODD})"].tolist() == pytest.approx(saved.predict_proba(X)[:, column], 1e-5)

    run(classify)
    assert not is_visible(page._outcome)


def test_every_plot_is_drawn(classify, awkward):
    choose_protocol(classify, "Learning curve", folds="2", fractions="[0.5, 1]")
    run(classify)
    page = classify.pages["Plots"]
    page.label.value = ODD
    images = set()
    for kind in page.kind.options:
        page.kind.value = kind
        assert page.figure.figure is not None
        images.add(bytes(page.figure.image.value))
    assert len(images) == 5
