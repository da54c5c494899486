"""Workbooks and Parquet files."""

import datetime as dt
import io
import zipfile
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from gbviz import limits
from gbviz.errors import InputError
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.read import read


def xlsx(far_cell=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if far_cell:
        sheet[far_cell] = 1
    book.save(file := io.BytesIO())
    return file.getvalue()


def archive(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as zipped:
        for name, content in parts.items():
            zipped.writestr(name, content)
    return file.getvalue()


def test_cell_types_and_margins():
    rows = [
        ["Report"],
        [],
        [None, "when", "ok", "ratio", 2020],
        [None, dt.date(2024, 1, 2), True, 1.234, 5],
        [None, dt.datetime(2024, 1, 3, 4, 5), False, "#DIV/0!", 6],
    ]
    reading = read(xlsx(Data=rows), formats={"ratio": ColumnFormat("number", ",")})
    assert reading.table.iloc[0].to_dict() == {
        "when": pd.Timestamp("2024-01-02"),
        "ok": "True",
        "ratio": 1.234,
        "2020": 5,
    }
    assert reading.table["when"][1] == pd.Timestamp("2024-01-03 04:05")
    assert reading.cells()["ratio"].tolist() == ["1.234", "#DIV/0!"]
    assert (reading.header_row, reading.separator, reading.encoding, reading.questions) == (3, None, None, [])


def test_the_sheet_with_the_data_is_picked_and_another_can_be():
    data = xlsx(About=[["about"], ["Ann made this"]], Empty=[], Data=[["a", "b"], [1, 2], [3, 4]])
    reading = read(data)
    assert (reading.sheet, reading.sheets) == ("Data", ["About", "Empty", "Data"])
    assert list(read(data, sheet="About").table) == ["about"]
    for sheet, cause in (("Empty", "empty"), ("Other", "“About”, “Empty” and “Data”")):
        with pytest.raises(InputError, match=cause):
            read(data, sheet=sheet)


def test_ods():
    rows = (
        '<table:table-row><table:table-cell office:value-type="string"><text:p>a</text:p></table:table-cell>'
        '</table:table-row><table:table-row><table:table-cell office:value-type="float" office:value="1.5"/>'
        "</table:table-row>"
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<table:table table:name="S">{rows}</table:table>',
    }
    assert read(archive(parts)).table.to_dict("list") == {"a": [1.5]}


@pytest.mark.parametrize("far_cell", ["XFD1048576", "CA1000000"])
def test_a_far_cell_is_refused(far_cell):
    with pytest.raises(InputError, match="far from the rest"):
        read(xlsx(far_cell, Data=[["a"], [1]]))


def test_damaged_files():
    for data, cause in (
        (xlsx(Data=[["a"], [1]])[:900], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged, encrypted"),
        (archive({"a.csv": "a\n1\n"}), "zip archive.*Unpack"),
        (archive({"_rels/.rels": "", "word/document.xml": ""}), "Word document.*copy the table"),
        (
            archive({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": ""}),
            "text document",
        ),
        (b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le"), "Word document"),
        (pd.DataFrame({"a": [1]}).to_parquet()[:-9], "damaged"),
        (pd.DataFrame({"a": []}).to_parquet(), "empty"),
    ):
        with pytest.raises(InputError, match=cause):
            read(data)


def test_the_limit_on_unpacking(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100_000)
    for data in (xlsx(Data=[[1, 2]] * 3000), pd.DataFrame({"a": ["x" * 1000] * 3000}).to_parquet()):
        with pytest.raises(InputError, match="unpacks"):
            read(data)


def test_parquet():
    frame = pd.DataFrame(
        {
            "n": [1.234, float("inf")],
            "text": ["$5", "$6"],
            "code": pd.Categorical(["1", "2"]),
            "when": pd.to_datetime(["2024-01-01 12:00+01:00", None]),
            "list": [[1], [2, 3]],
            "gap": [None, None],
        },
        index=[9, 4],
    )
    reading = read(frame.to_parquet(index=True))
    assert [format.kind for format in reading.formats.values()] == [
        "number",
        "number",
        "category",
        "date",
        "category",
    ]
    assert reading.table.iloc[0, :4].tolist() == [1.234, 5, "1", pd.Timestamp("2024-01-01 11:00")]
    assert reading.cells()["text"].tolist() == ["$5", "$6"]


def test_an_old_excel_file():
    reading = read(Path(__file__).with_name("old_excel.xls"))
    assert (reading.sheets, reading.sheet) == (["Notes", "Sales"], "Sales")
    assert reading.table.iloc[1].to_dict() == {
        "Day": pd.Timestamp("2024-01-02"),
        "城市": "北京",
        "Amount": 1.5,
    }


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_a_report_saved_by_libreoffice(suffix):
    """A merged title, group names and regions, formulas, durations, text codes and a total called "Year"."""
    reading = read(
        Path(__file__).with_name(f"libreoffice.{suffix}"), formats={"Zip": ColumnFormat("category")}
    )
    assert reading.table.to_dict("list") == {
        "Region": ["North"] * 3 + ["South"] * 2,
        "Zip": ["01067", "01069", "04103", "80331", "80333"],
        "Day": list(pd.date_range("2024-01-15", periods=5)),
        "Sales units": [8, 6, 3, 9, 4],
        "Sales value": [100, 75, 37.5, 112.5, 50],
        "Open": [20, 21.5, 23, 24.5, 26],
    }
    assert (reading.sheet, reading.totals, reading.alerts) == ("Report", 1, [])


def test_the_sheet_is_picked_by_its_filled_cells():
    notes = [["Notes"], *[[]] * 28, [None] * 12 + ["Ann"]]
    assert read(xlsx(Data=[["x", "y"], *([k, k % 7] for k in range(40))], Notes=notes)).sheet == "Data"


def test_formulas_with_no_stored_value_are_reported():
    rows = [["a", "b", "c"], *([k, 5, f"=A{k}*B{k}"] for k in range(2, 6))]
    (alert,) = read(xlsx(About=[["x"]], Data=rows)).alerts
    assert alert.startswith("Formulas (4, from cell C2) have no stored value")


def test_dates_that_a_spreadsheet_half_converted():
    days = [dt.date(2023, 11, 3), dt.date(2023, 12, 3), "13/03/2023", "14/03/2023"]
    reading = read(xlsx(Data=[["Day", "n"], *([day, 5] for day in days)]))
    assert list(reading.table["Day"]) == list(pd.date_range("2023-03-11", periods=4))
    assert "swapped back" in reading.alerts[0]
    months = [*(dt.date(2023, month, 1) for month in range(2, 9)), "15/01/2023"]
    assert read(xlsx(Data=[["Day", "n"], *([day, 5] for day in months)])).table["Day"][0].month == 2


@pytest.mark.parametrize(
    ("index", "name", "first"),
    [
        (pd.date_range("2024-01-05", periods=2), "Index", pd.Timestamp("2024-01-05")),
        (pd.RangeIndex(1980, 1982, name="year"), "year", 1980),
        (
            pd.period_range("2024Q2", periods=2, freq="Q", name="quarter"),
            "quarter",
            pd.Timestamp("2024-04-01"),
        ),
        (pd.Index(["a", "b"]), "Index", "a"),
        (pd.Index([9, 4]), "y", 1.5),
    ],
)
def test_a_pandas_index_in_parquet(index, name, first):
    table = read(pd.DataFrame({"y": [1.5, 2]}, index).to_parquet()).table
    assert (table.columns[0], table.iloc[0, 0]) == (name, first)


def test_parquet_decimals_times_and_old_timestamps():
    stored = {
        "rate": [Decimal("1.125"), None],
        "text": ["1,5", "2,5"],
        "time": [dt.time(18, 30), None],
        "day": np.array(["1500-01-02", "2024-01-02"], "datetime64[us]"),
    }
    pq.write_table(
        pa.table(stored), file := io.BytesIO(), use_deprecated_int96_timestamps=True, store_schema=False
    )
    assert read(file).table.iloc[0].tolist() == [1.125, 1.5, 18.5, pd.Timestamp("1500-01-02")]
    assert read(file, leave_out=[1]).cells()["text"].tolist() == ["2,5"]
