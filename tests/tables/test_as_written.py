"""A percentage means the same in text and in a workbook, and the reader's changes can be undone."""

import datetime as dt
import io
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import gbviz
from gbviz.present.new_rows import new_rows, read_like_training
from gbviz.tables.download import form_of
from gbviz.tables.read import read

RATES = [7, 45, 12.5, 80, 33, 61, 29, 4.125, 57, 92, 18, 70]
TEXT = ("Rate,y\n" + "".join(f"{rate}%,{rate * 2 + k % 3}\n" for k, rate in enumerate(RATES))).encode()


def workbook(cells, shown):
    book = openpyxl.Workbook()
    book.active.append(["Rate", "y"])
    for k, cell in enumerate(cells):
        book.active.append([cell, RATES[k] * 2 + k % 3])
        book.active.cell(k + 2, 1).number_format = shown
    book.save(file := io.BytesIO())
    return file.getvalue()


FRACTIONS = [rate / 100 for rate in RATES]
SHOWN, BARE = workbook(FRACTIONS, "0%"), workbook(FRACTIONS, "0.00")


def scored(training, data):
    model = gbviz.fit(gbviz.read_table(training), "y", rounds=2, validation=0)
    return new_rows(model, read_like_training(model, data))


@pytest.mark.parametrize("data", [SHOWN, workbook(FRACTIONS, "0.0%;[Red]-0.0%"), workbook(RATES, '0"%"')])
def test_a_workbook_gives_the_percentages_that_it_shows(data):
    assert read(data).table["Rate"].tolist() == RATES


@pytest.mark.parametrize(
    ("training", "data", "expected"), [(TEXT, SHOWN, RATES), (SHOWN, TEXT, RATES), (BARE, SHOWN, FRACTIONS)]
)
def test_a_percentage_means_what_it_meant_in_training(training, data, expected):
    rows = scored(training, data)
    assert rows.encoded[0].tolist() == expected
    assert not rows.notes


@pytest.mark.parametrize(("training", "data", "advice"), [(TEXT, BARE, "multiply"), (BARE, TEXT, "divide")])
def test_bare_numbers_on_the_other_scale_are_pointed_out(training, data, advice):
    assert f"{advice} them by 100" in scored(training, data).notes[0]


def test_an_ods_cell_marked_as_a_percentage_is_read_as_one():
    plain = Path(__file__).with_name("libreoffice.ods")
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'value-type="float"', b'value-type="percentage"'))
    before, after = read(plain), read(file.getvalue())
    changed = [name for name, format in after.formats.items() if format.unit != before.formats[name].unit]
    assert changed
    np.testing.assert_allclose(after.table[changed], 100 * before.table[changed])


def test_percentages_come_back_as_they_were_stored_and_shown():
    reading = read(SHOWN, keep_all=True)
    cell = openpyxl.load_workbook(io.BytesIO(form_of(reading).write(reading.stored_cells()))).active["A3"]
    assert (cell.value, cell.number_format) == (0.45, "0.00%")


def test_a_workbooks_stored_values_can_be_had():
    formats = {"Rate": gbviz.ColumnFormat(as_written=True)}
    assert read(SHOWN, formats=formats).table["Rate"].tolist() == FRACTIONS
    dates = workbook([dt.date(2024, 10, 3), dt.date(2024, 11, 3), "13/03/2024", "14/03/2024"], "dd/mm/yyyy")
    assert read(dates).table["Rate"][0] == pd.Timestamp("2024-03-10")
    undone = read(dates, formats=formats)
    assert (undone.table["Rate"][0], undone.alerts) == (pd.Timestamp("2024-10-03"), [])


def test_spellings_kept_apart_stay_apart_in_the_model():
    text = "Gene,y\n" + "".join(f"{['AA', 'Aa', 'aa'][k % 3]},{k % 3 * 10 + k % 2}\n" for k in range(30))
    table = gbviz.read_table(text.encode(), formats={"Gene": gbviz.ColumnFormat(as_written=True)})
    model = gbviz.fit(table, "y", validation=0, rounds=200)
    np.testing.assert_allclose(model.predict(pd.DataFrame({"Gene": ["aa", "AA"]})), [20.5, 0.5], atol=1)
    assert sorted(gbviz.fit(table, "Gene", validation=0, rounds=2).classes) == ["AA", "Aa", "aa"]
