import numpy as np
import pandas as pd

from gbviz.present.misses import worst_misses
from gbviz.tables.read import read
from tests.present.results import assessed


def misses_of(table, above=""):
    reading = read((above + table.to_csv(index=False)).encode())
    return worst_misses(assessed(reading.table, "y", reading.rows, loss="squared"))


def test_planted_slips_lead_under_their_names_or_their_rows_in_the_file():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"x": random.uniform(0, 10, 300).round(2)})
    table["y"] = (3 * table.x + random.normal(0, 0.1, 300)).round(1)
    table.loc[[5, 70, 200], ["x", "y"]] = [[5, np.nan], [5, 35], [5, 5]]
    header, rows = misses_of(table, above="Orders\n\n")
    assert header == ["Row in file", "Actual", "Predicted", "Miss"]
    assert [row[:2] for row in rows[:2]] == [["74", "35"], ["204", "5"]]
    assert [row[3].split(" ", 1)[1] for row in rows[:2]] == ["too low", "too high"]
    np.testing.assert_allclose([float(row[3].split()[0]) for row in rows[:2]], [20, 10], atol=1)
    header, rows = misses_of(table.assign(**{"Order ID": [f"A{k}" for k in range(300)]}))
    assert [header[0], rows[0][0], rows[1][0]] == ["Order ID", "A70", "A200"]


def test_a_series_names_the_date():
    days = pd.date_range("2021", periods=730)
    sales = 100 + 10 * (days.day_of_week > 4) - 90 * (days == "2022-12-25")
    header, rows = misses_of(
        pd.DataFrame({"Day": days, "y": sales + np.random.default_rng(0).normal(size=730)})
    )
    assert (header[0], rows[0][0]) == ("Day", "2022-12-25")
