"""Data that only looks like a note, a header, a number or a month, and some that does not look it but is."""

import pytest

from gbviz.tables.read import read

ROWS = "".join(f"North,T{k},{k * 37 % 90 + 10}\n" for k in range(8))


def column(cells):
    return read(("x;n\n" + "".join(f"{cell};k\n" for cell in cells)).encode()).table["x"]


@pytest.mark.parametrize(
    ("below", "more"),
    [
        ("\nSouth,Ely,pending\nSouth,Rye,41\nSouth,Wye,17\n", 3),
        ('\nSymbol legend:\nE,use with caution\n\nFootnotes:\n1,"A note, at length."\n', 0),
    ],
)
def test_a_block_under_a_gap_is_data_only_if_it_fits(below, more):
    assert len(read(f"Region,Town,Sales\n{ROWS}{below}".encode()).table) == 8 + more


def test_a_last_row_with_a_colon_and_gaps_is_data():
    rows = "".join(f"Film {k},{90 + k * 7 % 11},{k % 5},Drama\n" for k in range(8))
    assert len(read(f"Name,Length,Stars,Genre\n{rows}Mission: Impossible,110,,\n".encode()).table) == 9


@pytest.mark.parametrize(
    "cells", [[f"{k + 1}{'BK'[k % 2]}" for k in range(14)], ["10 E", "11 F", "12 E"], ["Y", "N", "T", "Y"]]
)
def test_labels_stay_as_they_are(cells):
    assert column(cells).tolist() == cells


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["12K", "3M", "1B"], [12e3, 3e6, 1e9]),
        (["±122", "±81", "±7"], [122, 81, 7]),
        (["53452", "61200", "250000+"], [53452, 61200, 250000]),
        ([f"00:0{k}:36" for k in range(7)], [k / 60 + 0.01 for k in range(7)]),
    ],
)
def test_numbers_are_read(cells, expected):
    assert column(cells).tolist() == pytest.approx(expected)


def test_financial_years_are_not_months():
    dates = column(f"{2005 + k}/{k + 6:02}" for k in range(9))
    assert dates.dt.strftime("%Y-%m").tolist() == [f"{2005 + k}-01" for k in range(9)]
    assert read(b"x\n2023/24\n", header_row=1).table["x"].dt.year.tolist() == [2023]
