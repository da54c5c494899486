"""Workbooks and Parquet files."""

import datetime as dt
import io
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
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
        (archive({"a.csv": "a\n1\n"}), "zip archive"),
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
