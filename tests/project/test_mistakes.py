"""Mistakes that could be made in many places get a DataError in all of them."""

import pytest

import workbench as wb
from tests.tables import mixed_table


@pytest.mark.parametrize("opener", [wb.load, wb.load_folder, wb.load_model, wb.open_results])
def test_a_tilde_that_names_no_user_is_part_of_the_name(opener):
    with pytest.raises(wb.DataError, match=r"~\$book"):
        opener("~$book")


def test_a_name_with_a_tilde_can_be_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wb.load("iris").save("~$iris.csv")
    assert len(wb.load("~$iris.csv").y) == 150


@pytest.mark.parametrize("penalties", [5, "abc", [], [-1], [float("nan")], [None]])
def test_penalties_must_be_a_list_of_numbers(penalties):
    with pytest.raises(wb.DataError, match="penalties must be a list"):
        wb.LRReg(penalties=penalties).fit(*mixed_table(0))


def test_a_number_is_no_column():
    with pytest.raises(wb.DataError, match="No column is named '5'"):
        wb.KeepColumns(columns=5).fit(*mixed_table(0))
