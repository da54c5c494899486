"""Numbers, dates and categories, from text and from any Series."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from gbviz.tables.columns import convert
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.labels import label_key, label_text

NUMBER, DATE, CATEGORY = (ColumnFormat(kind) for kind in ("number", "date", "category"))


def values(cells, format=None, name=None):
    column = convert(pd.Series(cells, name=name), format or ColumnFormat())
    return [None if pd.isna(value) else value for value in column]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6]),
        (["1.234,5", "1.234", "0,5"], [1234.5, 1234, 0.5]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1\xa0234,5", "2\u202f000", "3 000"], [1234.5, 2000, 3000]),
        (["1'234.5", "1’000"], [1234.5, 1000]),
        (["12,34,567", "1,000"], [1234567, 1000]),
        (["$1,200.50", "-$3", "$-4", "($5.00)", "$(6)", " $-  "], [1200.5, -3, -4, -5, -6, 0]),
        (["12,50 €", "EUR 3"], [12.5, 3]),
        (["¥4", "5元"], [4, 5]),
        (["45%", "-4.5 %", "(2%)"], [45, -4.5, -2]),
        (["−3", "–4", "5-", "+6", "-.5", "7."], [-3, -4, -5, 6, -0.5, 7]),
        (["1e3", "2.5E-2", "-1e+2"], [1000, 0.025, -100]),
        (["1,5E-1", "2E3"], [0.15, 2000]),
        (["１２", "３．５"], [12, 3.5]),
        (["12 kg", "7.5kg", "3"], [12, 7.5, 3]),
        (["40 m²", "55 m²"], [40, 55]),
        (["007", "0101"], [7, 101]),
        (["1", "inf", "-Infinity", "1e999", "2", "3"], [1, None, None, None, 2, 3]),
        (["1", "?", "-", "***", "N/A", "#DIV/0!", "NA", "None", ""], [1, *[None] * 8]),
        (["1", "2", "about 3", "4", "5"], [1, 2, None, 4, 5]),
        (["1", "2", "10²", "4", "5"], [1, 2, None, 4, 5]),
        ([1.234, "2,5", 3], [1.234, 2.5, 3]),
        ([Decimal("1.250"), Decimal("100"), Decimal("1.234"), None], [1.25, 100, 1.234, None]),
    ],
)
def test_numbers(cells, expected):
    assert values(cells) == expected


@pytest.mark.parametrize(
    "cells",
    [
        ["1st", "2nd", "3rd"],
        ["None", "Low", "High"],
        ["NA", "EU", "AS"],
        ["+", "-"],
        ["*", "**", "***"],
        ["0", "1", "2"] * 20 + ["3+"] * 3,
        ["12345678901234567890", "12345678901234567891"],
        ["9007199254740993", "5"],
        ["1.2.10", "1.3.11"],
        ["10.0.0.1", "10.0.0.2"],
        ["18.00.00", "19.00.00"],
        ["18:30", "19:45"],
        ["1-5", "6-10"],
        ["January", "May"],
        ["5 kg", "3 lb", "2 oz"],
        ["12 Oak", "14 Elm", "3 Ash"],
        ["Room 12 2020", "Hall 13 2021"],
    ],
)
def test_labels_stay_as_they_are(cells):
    assert values(cells) == cells


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *[(cell, "2024-01-31") for cell in ("2024-01-31", "2024/1/31", "2024.01.31", "2024年1月31日")],
        *[(cell, "2024-01-31") for cell in ("31/01/2024", "1/31/24", "31.01.2024", "31.01.24", "31-Jan-24")],
        *[(cell, "2024-01-31") for cell in ("Jan 31, 2024", "January 31st 2024", "Wed, 31 Jan 2024")],
        *[(cell, "2024-01-31") for cell in ("31. Januar 2024", "31 janv. 2024", "31 de enero de 2024")],
        *[
            (cell, "2024-04-01")
            for cell in ("2024-04", "Apr 2024", "Apr-24", "2024年4月", "4/2024", "2024-Q2")
        ],
        ("31/12/99", "1999-12-31"),
        ("2024-01-31T13:05:09.25", "2024-01-31 13:05:09.25"),
        ("1/31/2024 1:05 PM", "2024-01-31 13:05"),
        ("1/31/2024 12:05:00 AM", "2024-01-31 00:05"),
        ("2024-01-31 13:05:00Z", "2024-01-31 13:05"),
        ("2024-01-31T13:05:00+05:30", "2024-01-31 07:35"),
        ("2024-01-31 23:00:00 -0330", "2024-02-01 02:30"),
        ("2024年1月31日 13时05分", "2024-01-31 13:05"),
        ("1500-01-31", "1500-01-31"),
    ],
)
def test_dates(cell, expected):
    assert values([cell, "n/a"]) == [pd.Timestamp(expected), None]


def test_one_date_settles_the_order_of_the_rest_and_impossible_dates_are_missing():
    found = values(["01/02/2024", "13/02/2024", "2024-03-04", "30/02/2024"])
    assert found == [*pd.to_datetime(["2024-02-01", "2024-02-13", "2024-03-04"]), None]


@pytest.mark.parametrize("number", [20240101, 45292, 2024, 1704067200, 1704067200000])
def test_numbers_asked_for_as_dates(number):
    assert values([number], DATE) == values([str(number)], DATE) == [pd.Timestamp("2024-01-01")]


def test_day_numbers_are_dates_only_under_a_name_that_says_so():
    assert (
        values(["20240131"], name="Order date")
        == values(["45322"], name="date")
        == [pd.Timestamp("2024-01-31")]
    )
    assert values(["45322"], name="Candidates") == [45322]


def test_spellings_merge_into_the_commonest_in_order_of_first_appearance():
    column = convert(pd.Series(["b", "CAFÉ", "Cafe\u0301 ", "Café", "Café", "a  z", "A Z", "Ｂ", "NA", "?"]))
    assert list(column.cat.categories) == ["b", "Café", "a  z"]
    assert list(column.cat.codes) == [0, 1, 1, 1, 1, 2, 2, 0, -1, -1]


def test_a_format_is_honoured():
    assert values(["1.234"], ColumnFormat(decimal=",")) == [1234]
    assert values(["01/02/2024"], ColumnFormat(day_first=True)) == [pd.Timestamp("2024-02-01")]
    assert values(["007", "12"], CATEGORY) == ["007", "12"]
    assert values([3.0, 2.5, np.inf], CATEGORY) == values(["3.0", "2.5", ""], CATEGORY) == ["3", "2.5", None]
    assert values(["a", "b", "3"], NUMBER) == [None, None, 3]
    assert values(["18:30", "0:15:00"], NUMBER) == [18.5, 0.25]
    assert values([True, False], NUMBER) == values(["TRUE", "false"], NUMBER) == [1, 0]
    assert values(pd.Categorical([2, 1])) == ["2", "1"]
    assert values(pd.Categorical(["2", "1"]), NUMBER) == [2, 1]


def test_a_format_gives_way_to_cells_plainly_written_the_other_way():
    assert values(["1.5", "2.25"], ColumnFormat("number", ",")) == [1.5, 2.25]
    assert values(["1/31/2024"], ColumnFormat("date", day_first=True)) == [pd.Timestamp("2024-01-31")]


def test_typed_columns():
    assert values([True, False]) == ["True", "False"]
    assert values(pd.array([1, None], "Int8")) == values([1.0, -np.inf]) == [1, None]
    assert values(pd.to_datetime(["2024-01-01 12:00+02:00"])) == [pd.Timestamp("2024-01-01 10:00")]
    assert values([dt.date(2024, 1, 2), None]) == [pd.Timestamp("2024-01-02"), None]
    assert values(pd.to_timedelta(["90min", None])) == [1.5, None]
    floats = pd.Series([1.5, 2.5], index=[7, 9])
    assert np.shares_memory(convert(floats, NUMBER).to_numpy(), floats.to_numpy())
    assert list(convert(floats).index) == [7, 9]


ODD = [
    pd.Series([], dtype=object),
    pd.Series([], dtype=float),
    pd.Series([], dtype="str"),
    pd.Series([None, pd.NA, pd.NaT]),
    pd.Series([[1, 2], {"a": 1}, {3}, b"\xff", "\ud800", object(), 1j, 10**400, Decimal("NaN")]),
    pd.Series([1.5, np.inf, np.float32(2), 1e300], dtype=object),
    pd.Series([1j, 2]),
    pd.Series([2**64 - 1], dtype="uint64"),
    pd.Series([True, None], dtype="boolean"),
    pd.Series([1.5, None], dtype="Float32"),
    pd.Series(["a", None], dtype="string[python]"),
    pd.Series(["a", None], dtype=pd.ArrowDtype(pa.string())),
    pd.Series([dt.date(2024, 1, 1), None], dtype=pd.ArrowDtype(pa.date32())),
    pd.Series([Decimal("1.5"), None], dtype=pd.ArrowDtype(pa.decimal128(5, 2))),
    pd.Series([dt.timedelta(1), None], dtype=pd.ArrowDtype(pa.duration("s"))),
    pd.Series([dt.time(1, 2)]),
    pd.Series(pd.period_range("2024-01", periods=2, freq="M")),
    pd.Series(pd.cut([1, 5, np.nan], 2)),
    pd.Series(pd.Categorical([None, None])),
    pd.Series(pd.arrays.SparseArray([0, 1.5, np.nan])),
    pd.Series(np.array([2**62, 0], dtype="datetime64[s]")),
]


@pytest.mark.parametrize(
    "format", [ColumnFormat(), NUMBER, DATE, CATEGORY], ids=lambda format: str(format.kind)
)
@pytest.mark.parametrize("column", ODD, ids=lambda column: str(column.dtype))
def test_any_series_takes_one_of_three_forms_and_keeps_it(column, format):
    typed = convert(column, format)
    forms = {"float64": "number", "int64": "number", "datetime64[us]": "date", "category": "category"}
    assert forms[str(typed.dtype)] == (format.kind or forms[str(typed.dtype)])
    assert len(typed) == len(column)
    pd.testing.assert_series_equal(convert(typed, format), typed)


def test_label_key_and_text():
    assert label_key("  Ｃafe\u0301\xa0 AU lait. ") == label_key("café au lait")
    assert label_key("1.") != label_key("1")
    cells = [3.0, np.float32(0.1), True, " a ", 1e300, pd.Timestamp("2024-01-02")]
    assert [label_text(cell) for cell in cells] == ["3", "0.1", "True", "a", "1e+300", "2024-01-02"]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Part", ["94E5", "12E3", "1204"]),
        ("Contact", ["+447700900123", "+44 7700 900456", "07700900789"]),
        ("Work phone", ["4155550100", "4155550199"]),
        ("Billing ZIP", ["02134", "94107"]),
        ("postal_code", ["2134", "94107"]),
    ],
)
def test_codes_stay_labels(name, cells):
    assert values([*cells, "n/a"], name=name) == [*cells, None]


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("Mobile", ["1200", "35000"], [1200, 35000]),
        ("Phone calls", ["120", "350"], [120, 350]),
        ("Unzip", ["120", "350"], [120, 350]),
        ("Amount", ["0000012500", "0123456789"], [12500, 123456789]),
        ("Ohms", ["10E3", "4.7E3"], [10000, 4700]),
        ("Cells", ["1E5", "2E6"], [1e5, 2e6]),
    ],
)
def test_amounts_that_resemble_codes_are_numbers(name, cells, expected):
    assert values(cells, name=name) == expected
