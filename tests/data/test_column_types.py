"""What the cells of a column are taken to mean."""

from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.data.samples import kinds, one_column, values

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["0.1", "0.30000000000000004", "5e-324", ".5", "5."], [0.1, 0.1 + 0.2, 5e-324, 0.5, 5]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1.234", "12,5"], [1234, 12.5]),
        (["12,34,567.5", "1"], [1234567.5, 1]),
        (["7%", "12.5 %", "0"], [0.07, 0.125, 0]),
        (["3,50 €", "-2 €", "4-"], [3.5, -2, -4]),
        (["$ (1,200.50)", "$ 3.00", "($4)"], [-1200.5, 3, -4]),
        (["007", "010", "12"], ["007", "010", "12"]),
        (["90071992547409931", "90071992547409932"], ["90071992547409931", "90071992547409932"]),
        (["NA", "None", "EU", "?", ""], ["NA", "None", "EU", None, None]),
        (["1_0", "2_0"], ["1_0", "2_0"]),
        (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
        (["2031-03-04 23:30:00+02:00", "NA"], [datetime(2031, 3, 4, 21, 30), None]),
        (
            ["4 Mar 2031 12:05 am", "Sept 1st, 1969"],
            [datetime(2031, 3, 4, 0, 5), datetime(1969, 9, 1)],
        ),
    ],
)
def test_cells(load, texts, expected):
    assert values(load(one_column(*texts)).X["x"]) == expected


@pytest.mark.parametrize(
    ("texts", "message", "option", "expected"),
    [
        (["1,234", "56"], "Line 2.*1234 or 1.234.*decimal=", {"decimal": "."}, [1234, 56]),
        (["56", "1.234"], "Line 3.*1.234 or 1234.*decimal=", {"decimal": ","}, [56, 1234]),
        (
            ["1,5", "2.5", "3,5"],
            "Line 3.*decimal comma",
            {"types": {"x": "nominal"}},
            ["1,5", "2.5", "3,5"],
        ),
        (
            ["1.5", "n.d.", "2"],
            "Line 3: 'n.d.' in column 'x'.*missing_values=",
            {"missing_values": ["n.d."]},
            [1.5, None, 2],
        ),
        (
            ["ten", "12", "14", "9", "7", "5", "3"],
            "Line 2: 'ten'",
            {"missing_values": "ten"},
            [None, 12, 14, 9, 7, 5, 3],
        ),
        (["$5", "€6"], "Line 3.*not in the unit", {"types": {"x": "nominal"}}, ["$5", "€6"]),
        (["0.1", "0.2", "5%"], "Line 4: '5%'", {"missing_values": ["5%"]}, [0.1, 0.2, None]),
        (["5%", "6"], "Line 3.*not in the unit", {"missing_values": [6]}, [0.05, None]),
        (
            ["01/02/2031", "03/04/2031"],
            "Line 2.*date_format='%d/%m/%Y'.*date_format='%m/%d/%Y'",
            {"date_format": "%m/%d/%Y"},
            [datetime(2031, 1, 2), datetime(2031, 3, 4)],
        ),
        (
            ["1/2/31 8:00", "3/4/31 9:00"],
            "date_format='%d/%m/%y'",
            {"date_format": {"x": "%d/%m/%y"}},
            [datetime(2031, 2, 1, 8), datetime(2031, 4, 3, 9)],
        ),
        (
            ["2031-01-05", "2031-02-30"],
            "Line 3.*not a date",
            {"missing_values": ["2031-02-30"]},
            [datetime(2031, 1, 5), None],
        ),
        (
            ["13/01/2031", "01/13/2031"],
            "Line 3.*not a date",
            {"types": {"x": "nominal"}},
            ["13/01/2031", "01/13/2031"],
        ),
    ],
)
def test_a_doubtful_column_names_the_option_that_settles_it(load, texts, message, option, expected):
    with pytest.raises(wb.DataError, match=message):
        load(one_column(*texts))
    assert values(load(one_column(*texts), **option).X["x"]) == expected


def test_other_columns_settle_a_doubtful_one(load):
    data = load("a;b;c;d;y\n1.234;01/02/2031;0,5;25/12/2031;p\n7;03/04/2031;2;26/12/2031;q\n")
    assert data.X["a"].tolist() == [1234, 7]
    assert data.X["b"][0] == datetime(2031, 2, 1)


@pytest.mark.parametrize("sep", ",\t")
def test_three_decimals_are_ordinary_in_a_csv_or_tsv_file(load, sep):
    assert load(one_column("1.234", "5.678", sep=sep)).X["x"].tolist() == [1.234, 5.678]


@pytest.mark.parametrize(
    "texts",
    [["- 500", "- 500", "500+"], ["2", "3", "4", "5more"], ["2", "4", "more", "2", "4", "more"]],
)
def test_a_scale_with_a_word_is_nominal_and_says_so(load, texts):
    with pytest.warns(wb.DataWarning, match=f"'x' as labels.*{texts[-1][:3]}"):
        assert load(one_column(*texts)).X["x"].tolist() == texts


@pytest.mark.parametrize("odd", ["Kept", "kept.", "ｋｅｐｔ"])
def test_labels_spelled_almost_alike_are_pointed_out(load, odd):
    with pytest.warns(wb.DataWarning, match="almost alike"):
        assert load(one_column("kept", odd, "kept")).X["x"].nunique() == 2


def test_every_pair_of_near_twins_is_named(load):
    with pytest.warns(wb.DataWarning, match="'NO', 'No', 'YES', 'Yes'"):
        load(one_column("No", "NO", "Yes", "YES", "No"))


@pytest.mark.parametrize("spelling", ["{} kg", "${}K", "{}.5°C"])
def test_numbers_with_a_unit_do_not_pass_as_labels_unremarked(load, spelling):
    with pytest.warns(wb.DataWarning, match="'x' has numbers with units"):
        load(one_column(*(spelling.format(40 + k % 15) for k in range(60))))


def test_a_class_that_may_mean_no_class_is_pointed_out(load):
    text = "x,y\n1,yes\n2,N/A\n3,no\n"
    with pytest.warns(wb.DataWarning, match="'N/A' in 'y' is read as a class.*missing_values="):
        assert load(text).y.tolist() == ["yes", "N/A", "no"]
    with pytest.warns(wb.DataWarning, match="Left out 1 row"):
        assert load(text, missing_values=["N/A"]).y.tolist() == ["yes", "no"]


def test_a_stray_word_is_found_far_down_a_large_file(load, monkeypatch):
    monkeypatch.setattr("workbench.evaluation.datasets.readers.source.BLOCK_BYTES", 1000)
    rows = [f"{k}.5,{'ab'[k % 2]}" for k in range(3000)]
    rows[2500] = "oops,a"
    with pytest.raises(wb.DataError, match="Line 2502: 'oops'"):
        load("\n".join(["x,y", *rows]))


def test_types_and_formats_override_the_guess(load):
    text = "zip,code,day,remark,y\n1010,007,20310304,a,p\n2020,010,20311231,b,q\n"
    types = {"zip": "nominal", "code": "numeric", "remark": "string"}
    with pytest.warns(wb.DataWarning, match="Set aside 'remark'"):
        data = load(text, types=types, date_format="%Y%m%d")
    assert data.X.iloc[0].tolist() == ["1010", 7, datetime(2031, 3, 4)]


def test_a_missing_value_code_matches_by_number(load):
    assert values(load(one_column("-999.0", "3"), missing_values=[-999]).X["x"]) == [None, 3]


def test_an_empty_column_may_be_filled_in_a_later_file(load):
    train = load("x,remark,y\n1,,p\n2,,q\n")
    with pytest.warns(wb.DataWarning, match="'remark' has 'late'"):
        assert load("x,remark,y\n1,late,p\n", like=train).X["remark"].tolist() == ["late"]


def test_infinities_become_missing(load):
    with pytest.warns(wb.DataWarning, match="3 infinite values in 'x'"):
        assert values(load(one_column("inf", "-Infinity", "1e999", "2")).X["x"]) == [None] * 3 + [2]


def test_ids_and_free_text_are_set_aside(load):
    rows = [
        f"{k + 1},{k * 37 + 1000},C-{k},said that order {k} was late,{k % 7},{k % 2}"
        for k in range(30)
    ]
    text = "\n".join(["n,customer_id,code,remark,size,y", *rows])
    with pytest.warns(wb.DataWarning, match="Set aside 'n'"):
        data = load(text)
    assert data.set_aside == {
        "n": "row numbers",
        "customer_id": "an ID",
        "code": "an ID",
        "remark": "free text",
    }
    assert kinds(data) == ["numeric", "numeric", "string", "string", "numeric", "nominal"]
    with pytest.warns(wb.DataWarning):
        assert load(text, types={"n": "numeric"}).X.columns.tolist() == ["n", "size"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "wieght"}, "Did you mean 'weight'"),
        ({"target": "weight"}, "continuous.*qcut"),
        ({"types": {"wieght": "numeric"}}, "Did you mean 'weight'"),
        ({"types": {"weight": "numerical"}}, "Did you mean 'numeric'"),
        ({"types": {"y": "numeric"}}, "Line 2: 'p' in column 'y' is not a number"),
        ({"date_format": {"weight": "%Q"}}, "Cannot use the date format"),
        ({"sep": "::"}, "sep must be one character"),
        ({"encoding": "utf-9"}, "encoding must be"),
        ({"header": 0}, "header must be True or False"),
        ({"weights": [1]}, "1 weights for 2 rows"),
    ],
)
def test_a_wrong_option_is_explained(load, options, message):
    with pytest.raises(wb.DataError, match=message):
        load("weight,y\n1.5,p\n2.5,q\n", **options)


def test_a_last_column_of_remarks_does_not_pass_as_the_class(load):
    text = "x,y,remarks\n1,p,checked\n2,q,checked\n"
    with pytest.raises(wb.DataError, match="target='y'"):
        load(text)
    with pytest.warns(wb.DataWarning, match="only the label 'checked'.*target="):
        load(text, target="remarks")


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.text("aé日", min_size=1, max_size=12), min_size=2, max_size=8, unique=True))
def test_a_label_is_whole_however_long_and_late_it_comes(tmp_path_factory, labels):
    """The first rows suggest a width in bytes, which the last may fill or pass."""
    cells = [f"shared{label}" for label in [labels[0]] * 400 + labels * 2]
    path = tmp_path_factory.mktemp("labels") / "table.csv"
    pd.DataFrame({"word": cells, "class": ["p", "q"] * (len(cells) // 2)}).to_csv(path, index=False)
    assert wb.load(path, encoding="utf-8").X["word"].tolist() == cells


@pytest.mark.filterwarnings("ignore:.*above the header")
@pytest.mark.parametrize(("gap", "n_notes"), [("", 0), ("NA", 35)])
def test_a_wide_table_keeps_its_gaps_labels_and_late_quotes(load, gap, n_notes):
    numbers = np.random.default_rng(0).normal(size=(60, 3000)).round(4)
    numbers[[1, 50], 7] = np.nan
    table = pd.DataFrame(numbers).add_prefix("x")
    table["region"], table["class"] = ["NA", "EU"] * 29 + ["EU, north"] * 2, ["p", "q", "r"] * 20
    data = load("# a note\n" * n_notes + table.to_csv(index=False, na_rep=gap))
    np.testing.assert_array_equal(data.X.iloc[:, :-1], numbers)
    assert data.X["region"].tolist() == table["region"].tolist()
