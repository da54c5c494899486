import csv
import datetime as dt
import io

import openpyxl
import pandas as pd
import pytest

from gbviz.tables.export import count_guarded, to_csv, to_xlsx


def exported(table):
    return list(csv.reader(io.StringIO(to_csv(table).decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "  =1", "\t=1", "\r=1", "＝1", "-1\n=2"])
@pytest.mark.parametrize("dtype", ["str", object, "category"])
def test_no_text_becomes_a_formula(text, dtype):
    assert exported(pd.DataFrame({text: pd.Series([text], dtype=dtype)})) == [["'" + text]] * 2


@pytest.mark.parametrize(
    "text", ["-5", "+3.2", "-1,234.50", "-4%", "-", "-1e-3", "-$5", "北京", 'a,"b"\nc', "a;b"]
)
def test_other_text_stays_intact(text):
    assert exported(pd.DataFrame({"a": [text]})) == [["a"], [text]]


def test_no_formula_hides_behind_a_semicolon():
    assert exported(pd.DataFrame({"a": ["x;=1"]}))[1] == ["x;'=1"]


def test_typed_columns_gaps_and_the_mark_for_excel():
    table = pd.DataFrame(
        {"n": [-1.5, None], "d": pd.to_datetime(["2024-01-02", None]), 3: ["x", None]}, index=[5, 5]
    )
    assert to_csv(table) == b"\xef\xbb\xbfn,d,3\r\n-1.5,2024-01-02,x\r\n,,\r\n"


def test_another_separator_and_decimal_mark_and_the_count_of_guarded_cells():
    table = pd.DataFrame({"code": ["007", "=1", "x,=2"], "n": [1.5, None, -2.25]})
    assert to_csv(table, ";", ",").decode("utf-8-sig") == "code;n\r\n007;1,5\r\n'=1;\r\nx,'=2;-2,25\r\n"
    assert (count_guarded(table, ";"), count_guarded(table, ",")) == (2, 1)


def test_a_workbook_keeps_each_cells_type_and_has_no_formula():
    cells = [
        "007",
        "=1+1",
        2.5,
        True,
        dt.datetime(2024, 1, 2, 3, 4),
        dt.timedelta(hours=26),
        None,
        "https://a.b",
    ]
    sheet = openpyxl.load_workbook(io.BytesIO(to_xlsx(pd.DataFrame({"=a": cells}), "a/b")))["a b"]
    assert [cell.value for cell in sheet["A"]] == ["=a", *cells]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in sheet["A"])
