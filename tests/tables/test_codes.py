"""Whole numbers that only tell stores, regions and the like apart."""

import numpy as np
import pandas as pd
import pytest

import gbviz
from gbviz.tables.export import to_xlsx
from gbviz.tables.read import read

FORMS = {
    "csv": lambda table: table.to_csv(index=False).encode(),
    "xlsx": to_xlsx,
    "parquet": lambda table: table.to_parquet(),
}


def read_back(name, numbers, form="csv", **options):
    table = pd.DataFrame({name: np.tile(numbers, 4), "Sales": np.arange(4 * len(numbers)) + 0.5})
    return gbviz.read_table(FORMS[form](table), **options)[name]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("Store", [1, 2, 3, 5]),
        ("DEPT", [101, 102, 104]),
        ("store_nbr", [0, 17, 940]),
        ("Region ID", [3, 70]),
        ("firm", [1, 2, 3]),
        ("City code", [12, 40]),
        ("Team #", [1, 2]),
    ],
)
def test_numbered_things_are_labels(name, numbers, form):
    assert read_back(name, numbers, form).tolist() == [str(number) for number in numbers] * 4


def test_a_gap_among_them_stays_missing():
    stores = read_back("Store", [1, 2, np.nan])
    assert (list(stores.cat.categories), stores.isna().sum()) == (["1", "2"], 4)


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("Stores", [1, 2, 3]),
        ("Distance to store", [1, 2, 3]),
        ("Store", [120, 350, 980]),
        ("Store", [1.5, 2, 3]),
        ("Hospital", [0, 1, 2]),
        ("School", [9, 10, 12]),
        ("City", [18, 19, 21]),
    ],
)
def test_counts_and_amounts_stay_numbers(name, numbers):
    assert read_back(name, numbers).tolist() == numbers * 4


def test_they_can_be_told_to_be_numbers():
    assert read_back("Store", [1, 2, 3], formats={"Store": gbviz.ColumnFormat("number")}).sum() == 24


def test_each_numbered_store_gets_its_own_level_however_new_rows_are_read():
    rng = np.random.default_rng(0)
    store, levels = np.arange(2000) % 100, rng.normal(size=100)
    sales = pd.DataFrame({"Store": store + 1, "Sales": levels[store] + rng.normal(0, 0.2, 2000)})
    read = gbviz.read_table(FORMS["csv"](sales))
    model, as_numbers = (gbviz.fit(table, "Sales", rounds=100) for table in (read, sales))
    np.testing.assert_allclose(model.predict(sales[:100]), levels, atol=0.2)
    for either in (model, as_numbers):
        np.testing.assert_array_equal(either.predict(read), either.predict(sales))


@pytest.mark.parametrize(("name", "values"), [("Paid", 12), ("PAID", 12), ("Plan ID", 40)])
def test_only_an_id_with_few_values_is_a_code(name, values):
    table = pd.DataFrame({name: np.arange(400) % values, "y": 1})
    assert gbviz.read_table(FORMS["csv"](table))[name].dtype.kind == "i"


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("name", "cells"), [("Month", [1, 10]), ("Monat", ["Jan.", "Okt"]), ("Period", ["Q1", "q4"])]
)
def test_bare_months_as_dates_take_their_years_from_another_column(form, name, cells):
    data = FORMS[form](pd.DataFrame({"Year built": 1990, "Year": [2023, 2024], name: cells}))
    table = gbviz.read_table(data, formats={name: gbviz.ColumnFormat("date")})
    assert list(table[name]) == list(pd.to_datetime(["2023-01-01", "2024-10-01"]))


def test_a_month_that_is_none_is_counted():
    data = FORMS["csv"](pd.DataFrame({"Year": 2024, "Month": ["Ｊａｎ", "Feb"] * 15 + ["Smarch"]}))
    notes = read(data, formats={"Month": gbviz.ColumnFormat("date")}).notes
    assert notes == ["Dated by the years in “Year”: “Month” (1 left missing)."]


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("Store", [2176, 8213, 4665] * 12, "category"),
        ("Item", list(range(1, 51)) * 3, "category"),
        ("Product ID", list(range(7000, 9000, 13)) * 3, "category"),
        ("SKU", list(range(100200, 100480, 7)) * 8, "category"),
        ("Store", [100, 250, 4000] * 12, "number"),
        ("Store", (np.random.default_rng(0).lognormal(3, 1.5, 3000) + 1).astype(int), "number"),
    ],
)
def test_numbers_that_recur_like_names_are_codes_and_sales_are_not(name, cells, kind):
    assert read(FORMS["csv"](pd.DataFrame({name: cells, "y": 1}))).formats[name].kind == kind


@pytest.mark.parametrize(("name", "spell"), [("Week", "{}"), ("KW", "KW {:02}"), ("WeekNum", "W{}")])
def test_bare_weeks_are_iso_weeks(name, spell):
    mondays = pd.date_range("2019-11-04", periods=120, freq="7D")
    iso = mondays.isocalendar()
    data = FORMS["csv"](pd.DataFrame({"Year": iso.year, name: iso.week.astype(int).map(spell.format)}))
    assert list(gbviz.read_table(data, formats={name: gbviz.ColumnFormat("date")})[name]) == list(mondays)


@pytest.mark.parametrize(("year", "weeks"), [("Year", [52, 53, 1]), ("Fiscal Year", [51, 52, 1])])
def test_other_weeks_are_not_dated(year, weeks):
    data = FORMS["csv"](pd.DataFrame({year: [2022, 2022, 2023], "Week": weeks}))
    assert not read(data, formats={"Week": gbviz.ColumnFormat("date")}).anchors


@pytest.mark.parametrize("name", ["Loan ID", "Account No."])
def test_an_id_with_one_row_a_month_names_a_series_and_one_with_orders_does_not(name):
    table = pd.DataFrame(
        {name: list(range(1000, 1150)) * 12, "Date": pd.date_range("2024", periods=12, freq="MS").repeat(150)}
    )
    assert read(FORMS["csv"](table)).formats[name].kind == "category"
    table["Date"] = np.random.default_rng(0).choice(pd.date_range("2024", periods=300), len(table))
    assert read(FORMS["csv"](table)).formats[name].kind == "number"


@pytest.mark.parametrize(("spelling", "unit"), [("{}:{:02}", "h:mm"), ("{}:{:02}:00", "h")])
def test_a_duration_in_two_parts_is_not_called_hours(spelling, unit):
    data = FORMS["csv"](pd.DataFrame({"Time": [spelling.format(k, 3 * k) for k in range(20)], "y": 1}))
    reading = read(data)
    np.testing.assert_allclose(reading.table.Time, 1.05 * np.arange(20))
    assert reading.formats["Time"].unit == unit
    assert read(data, formats=reading.formats).table.equals(reading.table)


def test_codes_with_a_thousands_point_are_codes_too():
    reading = read(("Store;Sales\n" + "2.176;1,5\n8.213;2,25\n" * 9).encode())
    assert list(reading.table.Store.cat.categories) == ["2.176", "8.213"] and not reading.questions


def test_beside_times_past_the_hour_two_parts_are_minutes():
    cells = [f"{k}:30" for k in range(45, 60)] + [f"1:{k:02}:30" for k in range(8)]
    reading = read(FORMS["csv"](pd.DataFrame({"Finish": cells, "y": 1})))
    np.testing.assert_allclose(reading.table.Finish, np.arange(45, 68) + 0.5)
    for cell, minutes in {"57:15": 57.25, "2:00:00": 120}.items():
        assert read(f"Finish,y\n{cell},1\n".encode(), formats=reading.formats).table.Finish[0] == minutes


def test_times_of_day_that_leave_out_their_seconds_are_still_hours():
    cells = [f"{k}:30" for k in range(24)] + [f"{k}:15:36" for k in range(24)]
    hours = gbviz.read_table(FORMS["csv"](pd.DataFrame({"Time": cells, "y": 1}))).Time
    np.testing.assert_allclose(hours, np.add.outer([0.5, 0.26], range(24)).ravel())


def test_one_call_in_a_thousand_past_the_hour_is_the_longest():
    cells = [f"{k // 60}:{k % 60:02}" for k in range(20, 1000)]
    training = read(FORMS["csv"](pd.DataFrame({"Call": cells, "y": 1})))
    data = FORMS["csv"](pd.DataFrame({"Call": [*cells[:500], "2:01:30", *cells[500:]], "y": 1}))
    for formats in ({}, training.formats):
        assert list(read(data, formats=formats).table.Call[[10, 500]]) == [0.5, 121.5]
