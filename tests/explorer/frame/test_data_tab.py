import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench as wb
from workbench.explorer.data.describing import column_facts, column_statistics
from workbench.explorer.data.filtering import cut_points
from workbench.explorer.data.panel import DataPanel
from workbench.explorer.data.plots import groups, histogram, plot_histogram, plot_scatter
from workbench.explorer.session import Session
from workbench.explorer.widgets import layout as ui

ODD = "<b>$x_1$"


@pytest.fixture
def panel(table):
    panel = DataPanel(Session())
    panel.load(table)
    return panel


def turn_to(panel, title):
    panel.page_tabs.selected_index = list(panel.pages).index(title)
    return panel.pages[title]


def words_in(figure):
    return [text.strip() for text in ElementTree.fromstring(figure.to_svg()).itertext()]


def test_a_file_that_fails_leaves_the_data_in_place(panel, tmp_path):
    (tmp_path / "empty.arff").write_text("")
    panel.load(tmp_path / "empty.arff")
    assert len(panel.opening.errors) == 1
    assert panel.size.text == "12 rows, 3 attributes, 2 classes"
    panel.load("iris")
    assert not panel.opening.shown
    assert panel.size.text == "150 rows, 4 attributes, 3 classes"


def test_a_notebook_variable_shows_in_the_chooser(panel, table, monkeypatch):
    monkeypatch.setattr(sys.modules["__main__"], "sales", table, raising=False)
    panel.load(table)
    assert (panel.chooser.variable.value, panel.title.text) == ("sales", "sales")


def test_choose_the_class_retype_drop_and_undo(panel):
    page = panel.pages["Columns"]
    page.names.value = ("zip",)
    page.kind.value = "nominal"
    assert page.statistics.frame["rows"].to_dict() == {"10": 4, "20": 4, "30": 4}
    panel.target.value = "zip"
    page.names.value = ("size", "colour")
    page.drop.click()
    assert panel.size.text == "12 rows, 1 attribute, 3 classes"
    assert turn_to(panel, "Code").code.text.splitlines()[-3:] == [
        'data = data.retype("zip", "nominal")',
        'data = data.with_target("zip")',
        'data = data.drop(["size", "colour"])',
    ]
    panel.undo.click()
    panel.undo.click()
    assert (panel.target.value, panel.size.text) == ("kind", "12 rows, 3 attributes, 2 classes")


def test_a_refused_choice_springs_back(panel):
    page = panel.pages["Columns"]
    page.names.value = ("colour",)
    page.kind.value = "numeric"
    assert "colour" in panel.messages.errors[0] and page.kind.value == "nominal"
    panel.load(pd.DataFrame({"empty": [np.nan] * 2, "x": [1, 1], "y": ["a", "b"]}))
    panel.target.value = "empty"
    assert panel.messages.errors and panel.target.value == "y"


def test_it_warns_of_constant_columns_and_rare_classes(panel, table):
    panel.load(table.assign(zip=1).head(8))
    assert "Constant: 'zip'" in panel.findings.shown[-1][1]
    assert "'large'" in panel.findings.shown[-1][1]


def test_what_the_reader_left_out_is_a_warning_and_a_guess_is_not(panel, tmp_path):
    rows = "".join(f"{k},{k % 3}%,{'pq'[k % 2]}\n" for k in range(20))
    (tmp_path / "t.csv").write_text(f"id,x,y\n{rows}")
    panel.load(tmp_path / "t.csv")
    shown = dict(panel.findings.shown)
    assert "Set aside 'id'" in shown["warning"] and "Set aside" not in shown["info"]
    assert "'x' as numbers" in shown["info"]


def test_preview_add_and_save_a_filter(panel, tmp_path):
    page = turn_to(panel, "Filters")
    page.preview.click()
    assert page.changes.frame.values.tolist() == [[2, "8.5"], [1, "none"]]
    assert not ui.is_visible(panel._filters_row)
    page.choice.value = "Discretize: equal width"
    page.form.controls["bins"].value = "3"
    page.add.click()
    assert "EqualWidthDiscretizer(bins=3)" in panel.filters.text
    assert cut_points(page.session.data, page.session.filters, "size").tolist() == [6, 11]

    page = turn_to(panel, "Save")
    for applied, name, first in ((False, "raw.csv", 1), (True, "cut.arff", "(-inf, 6]")):
        page.version.value, page.box.path.value = applied, str(tmp_path / name)
        page.box.button.click()
        assert wb.load(tmp_path / name).X["size"].iloc[0] == first


def test_the_rows_come_in_pages(panel):
    panel.load("iris")
    page = turn_to(panel, "Rows")
    page.next.click()
    page.next.click()
    assert page.table.frame.index[[0, -1]].tolist() == [101, 150]
    assert page.next.disabled


def test_facts_about_a_column(session):
    frame = session.data.frame
    assert column_facts(frame["colour"]) == "2 missing (17%), 2 distinct"
    assert column_statistics(frame["zip"]).iloc[0].tolist() == [10, 20, 30, 20, 8.528]


@given(st.lists(st.floats(-1e12, 1e12) | st.integers(-99, 99) | st.just(np.nan), max_size=50))
def test_a_histogram_agrees_with_numpy(values):
    numbers = np.array(values, dtype=float)
    classes = np.arange(len(numbers)) % 2
    edges, counts = histogram(numbers, classes, 2)
    assert counts.sum() == np.isfinite(numbers).sum()
    for k in (0, 1):
        assert counts[:, k].tolist() == np.histogram(numbers[classes == k], edges)[0].tolist()


def test_rare_labels_share_a_group():
    codes, names = groups(pd.Series(["a", "b", "b", None, "c", "d", "d", "d"]), most=3)
    assert names == ["d", "b", "(2 others)", "(missing)"]
    assert codes.tolist() == [2, 1, 1, 3, 2, 0, 0, 0]


def test_odd_names_stay_text_in_plots():
    data = wb.load(pd.DataFrame({ODD: [1, 2.5], "b": [ODD, "$"], f"{ODD}!": ["_low", ODD]}))
    assert words_in(plot_histogram(data, ODD)).count(ODD) == 2
    words = words_in(plot_scatter(data, ODD, "b"))
    assert words.count(ODD) == 3 and {"_low", "$", f"{ODD}!"} <= set(words)


@pytest.mark.filterwarnings("ignore::workbench.DataWarning")
def test_every_page_shows_every_type_of_column(panel):
    frame = pd.DataFrame(
        {
            "day": pd.to_datetime(["2020-01-01", None, "2021-06-01", "2020-03-01"]),
            "none": np.nan,
            "same": 1e20,
            "note": pd.array(["a b", None, "c", "d"], dtype="string"),
            "class": ["a", "b", None, "a"],
        }
    )
    panel.load(wb.load(frame).retype("note", "string"))
    panel._session.add_filter(wb.EqualWidthDiscretizer())
    for name in frame.columns[::-1]:
        panel.pages["Columns"].names.value = (name,)
        assert not panel.messages.shown and panel.pages["Columns"].histogram.figure
    turn_to(panel, "Scatter plot")
    assert panel.messages.errors == ["No row has a value for both 'day' and 'none'."]
    panel.pages["Scatter plot"].y.value = "note"
    assert not panel.messages.shown
    for title in panel.pages:
        turn_to(panel, title)
        assert not panel.messages.shown
