"""Totals and subtotals are found by their sums, and rows that add up by luck stay."""

import random

import numpy as np
import pandas as pd
import pytest

from gbviz.tables.read import read

SHOPS = {
    "North": [("Ash", 8, 663.5), ("Elm", 6, 518.25), ("Oak", 3, 290)],
    "South": [("Fir", 9, 701), ("Yew", 4, 377.1), ("Box", 7, 590)],
    "East": [("Bay", 11, 940)],
    "West": [("Ivy", 2, 181), ("Fig", 5, 455.75)],
}
ALL = [shop for shops in SHOPS.values() for shop in shops]


def line(label, shops):
    units, revenue = (sum(shop[k] for shop in shops) for k in (1, 2))
    return f"{label},{units},{revenue:.2f},{revenue / units:.2f}"


def report(subtotal=None, total=None, on_top=False, total_on_top=False):
    lines = []
    for region, shops in SHOPS.items():
        rows = [line(shop[0], [shop]) for shop in shops]
        sums = [] if subtotal is None else [line(subtotal.format(region), shops)]
        lines += sums + rows if on_top else rows + sums
    sums = [] if total is None else [line(total, ALL)]
    return "\n".join(["Shop,Units,Revenue,Price", *(sums + lines if total_on_top else lines + sums)]).encode()


@pytest.mark.parametrize("subtotal", [None, "{} Total", "Subtotal", "Total", "{}", "Välisumma", ""])
@pytest.mark.parametrize("total", [None, "Grand Total", "Yhteensä", "الإجمالي", ""])
@pytest.mark.parametrize(
    ("on_top", "total_on_top"), [(False, False), (True, False), (True, True), (False, True)]
)
def test_any_label_in_any_place(subtotal, total, on_top, total_on_top):
    table = read(report(subtotal, total, on_top, total_on_top)).table
    assert list(table["Shop"]) == [shop[0] for shop in ALL]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Land;Wert\nA;1.200,4\nB;310,4\nC;45,4\nD;980,4\nDeutschland;2.536,7\n", 4),  # rounded
        (
            "Day,Amount\n2024-01-02,-120.55\n2024-01-03,2400\n2024-01-04,-880.10\n2024-01-05,-64.2\nSaldo,1335.15\n",
            4,
        ),
        ("Page,Views\n/a,900\n/b,700\n/c,400\nGrand total,5120\n", 3),  # of more rows than are listed
        ("x,y\n12,130\n45,272\n33,815\n27,96\n117,1313\n", 4),
        ("Who,n\nA,12\nB,40\nC,31\nD,17\nAll of us,100\nMean,25\n", 4),
        ("Who,n\nA,12\nB,40\nA and B total,52\nC,31\nD,17\nE,5\nF,9\nG,3\n", 7),
        ('Item,Cost\nA,$1.2K\nB,$300\nC,$45\nD,$2K\nEverything,"$3,545"\n', 4),
    ],
)
def test_other_totals(text, rows):
    reading = read(text.encode())
    assert (len(reading.table), reading.totals) == (rows, text.count("\n") - 1 - rows)


def test_three_levels():
    rng, lines, leaves, world = random.Random(0), [], 0, 0
    for country in "ABC":
        block, country_sum = [], 0
        for region in range(3):
            towns = [rng.randrange(1000, 90_000) for _ in range(rng.randint(2, 5))]
            block += [
                f"{country}{region},{sum(towns)}",
                *(f"{country}{region}-{k},{n}" for k, n in enumerate(towns)),
            ]
            country_sum, leaves = country_sum + sum(towns), leaves + len(towns)
        lines, world = [*lines, f"{country},{country_sum}", *block], world + country_sum
    table = read("\n".join(["Place,People", f"World,{world}", *lines]).encode()).table
    assert (len(table), table["People"].sum()) == (leaves, world)


def test_a_total_under_many_rows():
    amounts = np.random.default_rng(0).integers(-200, 900, 20_000)
    text = "Kind,Amount\n" + "".join(f"k{n % 3},{n}\n" for n in amounts) + f"Year,{amounts.sum()}\n"
    assert read(text.encode()).table["Amount"].sum() == amounts.sum()


@pytest.mark.parametrize(
    "values",
    [
        [1, 2, 3],
        [12, 25, 37],
        [1, 2, 3, 6],
        [100, 200, 300, 600],
        [1, 2, 3, 4, 10],
        [1, 1, 2, 3, 5, 8, 13, 21, 34],
        [1, 1, 2, 4, 8, 16, 32, 64],
        [2**k for k in range(13)],
        [10, 20, 30] * 20,
        [7] * 30,
        [0, 0, 0, 50, 0, 50],
        [0.89, 0.89, 8.94, 8.94, 40, 40, 78.61, 78.61, 98.11, 98.11, 196.22, 196.22],
    ],
    ids=str,
)
def test_chance_sums_stay(values):
    for order in (values, values[::-1]):
        text = "Name,n\n" + "".join(f"name {k},{value}\n" for k, value in enumerate(order))
        assert list(read(text.encode()).table["n"]) == order


def test_random_tables_lose_no_row():
    rng = np.random.default_rng(0)
    for _ in range(150):
        rows = rng.choice([6, 10, 20, 60])
        columns = [rng.poisson(2, rows), rng.normal(size=rows).round(1), rng.lognormal(3, 1.5, rows).round()]
        table = pd.DataFrame(
            {"who": [f"p{k}" for k in range(rows)], **dict(zip("abc", columns, strict=True))}
        )
        assert len(read(table.to_csv(index=False).encode()).table) == rows


def test_rows_are_left_out_and_brought_back():
    data = b"Report\n\n" + report(total="Yhteensa")
    reading = read(data)
    assert [(row.row, row.why) for row in reading.skipped] == [
        (1, "above the column names"),
        (13, "as totals"),
    ]
    chosen = read(data, leave_out=[5, 6], bring_back=(13,))
    assert list(chosen.rows) == [4, *range(7, 14)]
    assert (
        list(chosen.table["Shop"])
        == list(chosen.cells()["Shop"])
        == ["Ash", *(s[0] for s in ALL[3:]), "Yhteensa"]
    )
    assert "Skipped by choice: rows 5 and 6" in " ".join(chosen.notes)
    assert "Yhteensa" not in list(read(data, leave_out=[5]).table["Shop"])
