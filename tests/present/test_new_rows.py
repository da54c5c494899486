"""Rows to score are read as in training, and all come back in their place and in their file's form."""

import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

import gbviz
from gbviz.analysis.predictions import predict_new
from gbviz.present.new_rows import new_rows, read_like_training
from gbviz.present.predictions import IN_PLACE, Listing
from gbviz.tables.download import form_of
from gbviz.tables.export import to_xlsx
from gbviz.tables.read import read

TRAINING = "Day;Area;Region;Price\n" + "".join(
    f"{day}/03/2021;{day},5;{['NA', 'EU', '北京'][day % 3]};{day * 2 + day % 3 * 9}\n" for day in range(1, 29)
)


def fitted(data, **options):
    training = read(data, **options)
    return gbviz.fit(training.table, training.table.columns[-1], rounds=40, validation=0), training


@pytest.fixture(scope="module")
def model():
    return fitted(TRAINING.encode())[0]


def rows_of(model, data, training=None, **chosen):
    return new_rows(model, read_like_training(model, data, chosen, training))


def downloaded(model, data):
    rows = rows_of(model, data)
    listing = Listing(
        predict_new(model, 30, rows.encoded, None, rows.reading.fillers), rows.reading, rows.cells, None
    )
    return form_of(rows.reading).write(listing.download(listing.find(IN_PLACE)))


def test_columns_are_read_as_in_training_and_cells_stay_intact(model):
    data = "Note;region;AREA;Day\n=1+1;NA;2,500;04/03/2021\n007;北京;;05/03/2021\n"
    data = (data + "Total;Mars;99,0;06/03/2021\n").encode()
    same = pd.DataFrame(
        {
            "Day": pd.date_range("2021-03-04", periods=3),
            "Area": [2.5, np.nan, 99],
            "Region": pd.Categorical(["NA", "北京", "Mars"]),
        }
    )
    header, *written = csv.reader(io.StringIO(downloaded(model, data).decode("utf-8-sig")), delimiter=";")
    assert header[:5] == ["Note", "region", "AREA", "Day", "Predicted Price (round 30)"]
    assert [row[:3] for row in written] == [
        ["'=1+1", "NA", "2,500"],
        ["007", "北京", ""],
        ["Total", "Mars", "99,0"],
    ]
    with pytest.warns(UserWarning, match="Mars"):
        expected = model.predict(same, round=30)
    assert all("." not in row[4] for row in written)
    np.testing.assert_allclose([float(row[4].replace(",", ".")) for row in written], expected)
    notes = [note.split(" with ")[0] for note in rows_of(model, data).notes]
    assert notes == ["“Area”: 1 row", "“Area”: 1 row", "“Region”: 1 row"]


def test_every_row_comes_back_in_place(model):
    lines = [
        "Ann,2021-03-04,2.5,EU",
        "",
        "#5,2021-03-05,3.5",
        "# Bob,,,",
        "Total,2021-03-04,6,EU",
        "Zed the last of all the names",
    ]
    table = pd.read_csv(
        io.BytesIO(downloaded(model, "\n".join(["Name,Day,Area,Region", *lines, "", ""]).encode()))
    )
    assert table["Name"].fillna("").tolist() == [line.split(",")[0] for line in lines]
    assert table["Reason 1"].notna().tolist() == [True, False, True, False, True, False]
    assert table.iloc[:, 4].notna().tolist() == [bool(line) for line in lines]


def test_a_workbook_comes_back_as_a_workbook(model):
    cells = {"Zip": ["01067"], "Day": [pd.Timestamp("2021-03-04")], "Area": [2.5], "Region": ["EU"]}
    sheet = openpyxl.load_workbook(io.BytesIO(downloaded(model, to_xlsx(pd.DataFrame(cells), "New"))))["New"]
    *own, predicted = [cell.value for cell in sheet[2]][:5]
    assert own == [column[0] for column in cells.values()]
    assert predicted == pytest.approx(model.predict(pd.DataFrame(cells), round=30)[0])


def test_a_file_plainly_written_the_other_way_is_read_that_way(model):
    assert list(rows_of(model, b"Day,Area,Region\n2021-03-04,2.5,EU\n2021-03-05,12.25,EU\n").encoded[1]) == [
        2.5,
        12.25,
    ]
    model, training = fitted(("a,b,y\n" + "".join(f"1.{k}1,{k}.5,{k * k}\n" for k in range(20))).encode())
    for data in (b"a\tb\n1,706\t117,0\n", b'a,b\n"1,706","117,0"\n'):
        assert list(rows_of(model, data).encoded[:, 0]) == [1.706, 117]
    assert list(rows_of(model, b"a;b\n1,706;117\n", training).encoded[:, 0]) == [1.706, 117]
    assert list(rows_of(model, b'a,b\n"1,706",117.0\n', training).encoded[:, 0]) == [1706, 117]


def test_the_training_files_encoding_and_separator_carry_over():
    text = "Město:y\n" + "".join(f"{['Plzeň', 'Děčín'][k % 2]}:{k % 2 * 9 + k % 3}\n" for k in range(20))
    model, training = fitted(text.encode("cp1250"), encoding="cp1250", separator=":")
    for encoding in ("cp1250", "utf-8"):
        rows = rows_of(model, "Město:n\nDěčín:1\nPlzeň:2\n".encode(encoding), training)
        assert (list(rows.encoded[0]), rows.reading.assumption) == ([1, 0], None)


def test_amounts_in_another_currency_are_not_taken_for_the_trained_one():
    model, _ = fitted(("Cost,y\n" + "".join(f"${k}.50,{k * k}\n" for k in range(20))).encode())
    rows = rows_of(model, "Cost,n\n$3,1\n€4,2\n5,3\n".encode())
    np.testing.assert_equal(rows.encoded[0], [3, np.nan, 5])
    assert "another unit or currency" in rows.reading.alerts[0]


def test_values_mean_what_they_meant_in_training_in_the_api():
    k = np.arange(60)
    table = pd.DataFrame(
        {
            "Wait": pd.to_timedelta(k * 47 % 60, "h"),
            "Zip": pd.Categorical(np.array(["01067", "80331"])[k % 2]),
            "Paid": np.array(["yes", "no", "no"])[k % 3],
            "Size": k * 7 % 11 / 2,
        }
    )
    model = gbviz.fit(
        table.assign(y=k * 47 % 60 + 20 * (k % 2) + 30 * (k % 3 == 0) + 5 * table["Size"]),
        "y",
        validation=0,
        rounds=60,
    )
    changed = pd.read_csv(io.StringIO(table.to_csv())).assign(
        Paid=k % 3 == 0, Size=table["Size"].astype(">f8")
    )
    np.testing.assert_array_equal(model.predict(changed), model.predict(table))


def test_what_training_cannot_settle_is_asked(mixed):
    model = gbviz.fit(mixed, "Amount", ["Day"], rounds=2)
    assert rows_of(model, b"Day\n01/02/2020\n07/03/2020\n02/11/2020\n").reading.questions


def test_missing_columns_are_named(model):
    with pytest.raises(gbviz.InputError, match="no column named “Day”, “Region”"):
        rows_of(model, b"Area,Other\n1,2\n")


def test_names_may_be_spelt_as_a_database_would():
    model, training = fitted(TRAINING.replace("Area", "Floor area").replace("Day", "Sale day").encode())
    rows = rows_of(model, b"SaleDay;floor_area;REGION\n04/03/2021;2,5;EU\n", training)
    np.testing.assert_array_equal(rows.encoded[:, 0], [pd.Timestamp("2021-03-04").timestamp() * 1000, 2.5, 0])


def test_a_total_keeps_its_place_and_gets_no_prediction(model):
    lines = [f"H{k};0{k}/03/2021;{k * k},5;EU" for k in range(1, 7)]
    data = "\n".join(["House;Day;Area;Region", *lines[:3], "", *lines[3:], "Total;;94,0;"]).encode()
    back = pd.read_csv(io.BytesIO(downloaded(model, data)), sep=";", skip_blank_lines=False)
    assert back.iloc[:, 4].isna().tolist() == [False] * 3 + [True] + [False] * 3 + [True]
    assert back.House.iloc[-1] == "Total"


@pytest.mark.parametrize("new", ["%d/%m/%Y", "%m/%d/%Y"])
@pytest.mark.parametrize(
    ("step", "old"), [("MS", "%Y-%m-%d"), ("MS", "%d/%m/%Y"), ("MS", "%m/%d/%Y"), ("D", "%Y-%m-%d")]
)
def test_dates_that_read_both_ways_keep_to_the_series_calendar(step, old, new):
    past, future = (
        pd.date_range(end="2024-12-31", periods=36, freq=step),
        pd.date_range("2025", periods=12, freq=step),
    )
    model, training = fitted(
        pd.DataFrame({"Date": past.strftime(old), "y": range(36)}).to_csv(index=False).encode()
    )
    data = pd.DataFrame({"Date": future.strftime(new), "Note": "x"}).to_csv(index=False).encode()
    assert list(read_like_training(model, data, None, training).table.Date) == list(future)
