"""DataFrames of every dtype, Parquet, and the Dataset that they become."""

import pickle
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import workbench as wb
from tests.data.samples import NAMES, ROWS, assert_is_the_sample, kinds, values

pytestmark = pytest.mark.filterwarnings("error")
DAYS = [datetime(2031, 3, 4), None, datetime(2031, 3, 5)]
NUMBERS, WORDS, TRUTHS = [1, None, 3], ["b", None, "a"], [True, None, False]
arrow = pd.ArrowDtype
DTYPES = [
    *((NUMBERS, dtype, NUMBERS) for dtype in ("float32", "Int8", "UInt64", "Float64", object)),
    *((NUMBERS, arrow(each), NUMBERS) for each in (pa.int16(), pa.float64(), pa.decimal128(22, 2))),
    (NUMBERS, "Sparse[float]", NUMBERS),
    ([1, 2, 3], "uint8", [1, 2, 3]),
    ([Decimal("1.5"), pd.NA, Decimal(2)], object, [1.5, None, 2]),
    *(
        ([timedelta(minutes=1), None, timedelta(0)], dtype, [60, None, 0])
        for dtype in ("m8[s]", arrow(pa.duration("s")))
    ),
    *((WORDS, dtype, WORDS) for dtype in (object, "string", "string[pyarrow]", "category")),
    *(
        (WORDS, arrow(each), WORDS)
        for each in (pa.large_string(), pa.dictionary(pa.int8(), pa.string()))
    ),
    ([b"b", None, b"a"], object, WORDS),
    *((TRUTHS, dtype, ["True", None, "False"]) for dtype in ("boolean", object, arrow(pa.bool_()))),
    ([True, False, True], bool, ["True", "False", "True"]),
    (NUMBERS, "category", ["1", None, "3"]),
    ([1, "a", [2]], object, ["1", "a", "[2]"]),
    ([time(8), None, time(9)], arrow(pa.time32("s")), ["08:00:00", None, "09:00:00"]),
    ([pd.Interval(0, 1)] * 3, "interval", ["(0, 1]"] * 3),
    *(
        (DAYS, dtype, DAYS)
        for dtype in ("M8[s]", "M8[ns]", "datetime64[us, UTC]", "period[D]", object)
    ),
    *((DAYS, arrow(each), DAYS) for each in (pa.timestamp("ms"), pa.timestamp("us", "UTC"))),
    ([date(2031, 3, 4), None, date(2031, 3, 5)], arrow(pa.date32()), DAYS),
    ([None] * 3, arrow(pa.null()), [None] * 3),
]


@pytest.mark.parametrize(
    ("given", "dtype", "expected"), DTYPES, ids=[str(each[1]) for each in DTYPES]
)
def test_every_dtype(given, dtype, expected):
    data = wb.load(pd.DataFrame({"x": pd.Series(given, dtype=dtype), "y": list("pqp")}))
    assert values(data.X["x"]) == expected
    assert np.isfinite(wb.make("NB").fit(data.X, data.y).predict_proba(data.X)).all()


def test_parquet_and_arrow_tables(tmp_path):
    frame = pd.DataFrame(ROWS, columns=NAMES)
    frame.to_parquet(tmp_path / "visits.parquet")
    assert_is_the_sample(wb.load(tmp_path / "visits.parquet"))
    assert_is_the_sample(wb.load(pa.table(frame)))


def test_numbers_held_as_text_are_pointed_out():
    frame = pd.DataFrame({"x": ["1.5", "?", "2.5"], "y": list("pqp")})
    with pytest.warns(wb.DataWarning, match="numbers as text"):
        wb.load(frame)
    assert values(wb.load(frame, types={"x": "numeric"}).X["x"]) == [1.5, None, 2.5]


def test_missing_values_apply_to_typed_columns():
    frame = pd.DataFrame({"n": [-999, 1], "w": ["unknown", "a"], "y": ["p", "q"]})
    data = wb.load(frame, missing_values=[-999, "unknown"])
    assert data.X.isna().to_numpy().tolist() == [[True, True], [False, False]]


def test_rows_without_a_class_are_left_out_with_their_weights():
    frame = pd.DataFrame({"y": [1, None, 2], "x": [4, 5, 6], "w": [1, 2, 3]}, index=list("aab"))
    with pytest.warns(wb.DataWarning, match="Left out 1 row without a class"):
        data = wb.load(frame, target="y", weights="w")
    assert data.X.to_dict() == {"x": {"a": 4, "b": 6}}
    assert (data.y.tolist(), data.weights.tolist(), len(data.frame)) == (["1", "2"], [1, 3], 3)


def test_a_data_set_never_changes():
    frame = pd.DataFrame({"x": [1.0, 2.0], "c": pd.Categorical(["u", "v"]), "y": ["p", "q"]})
    data = wb.load(frame)
    for exposed in (frame, data.frame, data.X, wb.read_table(data)):
        exposed.loc[0, ["x", "c"]] = 9, "v"
    assert data.X.iloc[0].tolist() == data.frame.iloc[0].tolist()[:2] == [1, "u"]


def test_a_wide_frame_takes_new_columns_without_complaint():
    frame = wb.load(pd.DataFrame(np.eye(3, 150)).assign(y=list("pqp"))).frame
    frame["sum"] = frame["0"] + frame["1"]
    assert frame["sum"].tolist() == [1, 1, 0]


def test_derived_data_sets():
    data = wb.load(pd.DataFrame({"a": ["1", "2", "1"], "b": [0, 1, 1], "y": [5, 6, 5]}))
    assert kinds(data.with_target("b")) == ["nominal", "nominal", "numeric"]
    assert data.retype("a", "numeric").X["a"].tolist() == [1, 2, 1]
    assert data.drop("a").X.columns.tolist() == ["b"]
    assert wb.load(data) is data
    assert wb.load(data, target="a", name="other").name == "other"
    assert pickle.loads(pickle.dumps(data)).frame.equals(data.frame)
    with pytest.raises(wb.DataError, match="is the class"):
        data.drop("y")


def test_warnings_about_quality():
    frame = pd.DataFrame({"same": [1] * 6, "none": [None] * 6, "y": list("pppppq")})
    assert wb.load(frame).warnings() == [
        "Constant: 'same'.",
        "Missing in every row: 'none'.",
        "Classes with fewer than 5 rows: 'q'.",
    ]


def test_users_text_stays_text_in_html():
    data = wb.load(pd.DataFrame({"<x>": [1, 2], "<y>": ["<p1>", "q"]}), name="<name>")
    assert not any(tag in data._repr_html_() for tag in ("<x>", "<y>", "<p1>", "<name>"))


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (pd.DataFrame(), "no rows"),
        (pd.DataFrame([[1, 2, "p"]], columns=list("xxy")), "More than one column is named 'x'"),
        (pd.DataFrame({"x": [1j], "y": ["p"]}), "Complex"),
        (pd.DataFrame({"x": [1], "y": [None]}), "No row has a class"),
        (pd.DataFrame({"x": [1], "y": DAYS[:1]}), "holds dates"),
    ],
)
def test_a_frame_that_cannot_be_used(frame, message):
    with pytest.raises(wb.DataError, match=message):
        wb.load(frame)
