import csv
import io

import pandas as pd
import pytest

from gbviz.tables.export import to_csv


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
