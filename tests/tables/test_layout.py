"""Finding the table among titles, units, comments, footers and totals."""

import pytest

from gbviz.errors import InputError
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.read import read

HEADER = "shop,mass,price\n"
BODY = "North,1.5,10\nSouth,2.5,20\nEast,4,30\n"
TABLE = {"shop": ["North", "South", "East"], "mass": [1.5, 2.5, 4], "price": [10, 20, 30]}


def table(text, **options):
    return read(text.encode(), **options).table


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Sales\n\n" + HEADER + BODY, "above the column names: row 1 (“Sales”)"),
        ("Sales,,\n,,\n" + HEADER + BODY, "as empty: row 2"),
        (
            "Exported,2024-01-31\nRows,3\nBy,Ann\n\n" + HEADER + BODY,
            "above the column names: rows 1, 2 and 3",
        ),
        ("# made by, a, script\n" + HEADER + BODY, "row 1"),
        ("# line\n" * 400 + HEADER + BODY, "comments"),
        (HEADER + BODY.replace("South", "# checked\nSouth"), "comments: row 3"),
        (HEADER + ",kg,€\n" + BODY, "units or descriptions: row 2"),
        (HEADER + ",-,-\n" + BODY, "units"),
        (HEADER + "(name),(kg),(EUR)\n" + BODY, "units"),
        (HEADER + "The shop,Its mass,Its price\n" + BODY, "descriptions"),
        ("Where,Measures,\n" + HEADER + BODY, "above"),
        ("shop,Measures,\n,mass,price\n" + BODY, "above"),
        (HEADER + BODY.replace("East", HEADER + "East"), "repeats of the column names: row 4"),
        (HEADER + BODY + "Source: our tills, 2024\n", "below the table: row 5"),
        (HEADER + BODY + ",,\nPrinted by Ann,,\nPage 1,,\n", "below the table: rows 6 and 7"),
        (HEADER + BODY + "(3 rows)\n", "below"),
        (HEADER + BODY + "Total,8,60\n", "totals: row 5"),
        (HEADER + BODY + "合计,,60\n注：估计值\n", "totals: row 5"),
        (HEADER + "Total,8,60\n" + BODY, "totals: row 2"),
        (
            HEADER + BODY.replace("East", "Subtotal,4,30\nEast") + "Subtotal,4,30\nTotal,8,60\n",
            "rows 4, 6 and 7",
        ),
        (HEADER + BODY + ",8,60\n", "totals: row 5"),
        ("shop,mass,gap,price\nNorth,1.5,,10\nSouth,2.5, ,20\nEast,4,,30\n", "Empty columns left out: “gap”"),
        ('"shop" "mass" "price"\n"1" North 1.5 10\n"2" South 2.5 20\n"3" East 4 30\n', "row names"),
    ],
)
def test_what_is_not_data_is_skipped_and_named(text, note):
    reading = read(text.encode())
    assert reading.table.to_dict("list") == TABLE
    assert note in " ".join(reading.notes)


@pytest.mark.parametrize(
    "last",
    ["West,,", "West", "North,,", ",,40", "Total,3,7", "#FF0000,1,2", "West Coast,n/a,", "West,,\nHill,,"],
)
def test_last_rows_that_are_data(last):
    assert len(table(HEADER + BODY + last)) == 4 + last.count("\n")


def test_a_row_of_means():
    assert len(table("who,n\nA,1\nB,2\nC,4\nD,5\nMean,3\n")) == 4
    assert len(table("grade,n\nGood,3\nPoor,1\nAverage,2\n")) == 3


def test_a_category_called_total():
    assert len(table("sex,n\nMale,1\nFemale,2\nTotal,3\nMale,2\nFemale,2\nTotal,4\n")) == 6


def test_a_total_among_years_needs_no_sum():
    assert table("year,rate\n2020,1.5\n2021,2.5\nTotal,9\n").to_dict("list") == {
        "year": [2020, 2021],
        "rate": [1.5, 2.5],
    }


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("Country,2019,2020\nFrance,3.5,4\nPeru,1,2\n", ["Country", "2019", "2020"], 2),
        ("GDP by country\nCountry,2020\nFrance,3.5\nPeru,1\n", ["Country", "2020"], 2),
        ("2019,2020\n3.5,4\n1,2\n", ["2019", "2020"], 2),
        ("Site,1/22/20,1/23/20\nA,1,2\nB,3,4\n", ["Site", "1/22/20", "1/23/20"], 2),
        ("id,400,410,420\n1,.5,.6,.7\n2,.1,.2,.3\n", ["id", "400", "410", "420"], 2),
        ("Site,1,2,3\nA,.5,.6,.7\nB,.1,.2,.3\n", ["Site", "1", "2", "3"], 2),
        ("Ann,2019,2020\nBob,2001,2005\n", ["Column 1", "Column 2", "Column 3"], 2),
        ("Ann,?,3\nBob,2,4\n", ["Column 1", "Column 2", "Column 3"], 2),
        ("1,2,3\n4,5,6\n", ["Column 1", "Column 2", "Column 3"], 2),
        ("1,2,3\n", ["Column 1", "Column 2", "Column 3"], 1),
        ("A title\n1,2,3\n4,5,6\n", ["Column 1", "Column 2", "Column 3"], 2),
        ("a,b\n2000,1950\n3500,4000\n", ["a", "b"], 2),
        ("a,b\n1,about 2\n3,4\n5,6\n", ["a", "b"], 3),
        ("age,1 year,2 year\nA,1,2\nB,3,4\n", ["age", "1 year", "2 year"], 2),
        ("p,x\ne,x\np,b\n", ["Column 1", "Column 2"], 3),
        ("a,b\n#1,2\n#2,3\n#3\n", ["a", "b"], 3),
        ("a,b\n1,x\n", ["a", "b"], 1),
        ("a,b\nx,y\nz,w\n", ["a", "b"], 2),
        ("a,b,c\n1,,\n2,,\n3,4,5\n6,7,8\n", ["a", "b", "c"], 4),
        ("a,b,c\nx,,\ny,z,1\nw,v,2\n", ["a", "b", "c"], 3),
        ("a,b,c\nx,y,\ny,z,1\nw,v,2\n", ["a", "b", "c"], 3),
        ("a,b,c\nx,y,pending\ny,z,1\nw,v,2\nw,v,3\n", ["a", "b", "c"], 4),
        ("g,m,s\n1,2,3\n4,5,7\n", ["g", "m", "s"], 2),
        (",a\n0,5\n1,7\n", ["Column 1", "a"], 2),
        ("#,Name\n1,Ann\n2,Bob\n", ["#", "Name"], 2),
        (" a , a ,a (2)\n1,2,4\n", ["a", "a (3)", "a (2)"], 1),
        (
            ",Men,,Women,\nYear,n,%,n,%\n2020,1,2,3,4\n2021,5,6,7,8\n",
            ["Year", "Men n", "Men %", "Women n", "Women %"],
            2,
        ),
        ("Rows,3\nDate,2024-01-31\n\nx,y\n1,2\n3,4\n5,6\n", ["x", "y"], 3),
        ("Source,Survey\nx,y\n1,2\n3,4\n", ["x", "y"], 2),
    ],
)
def test_header(text, names, rows):
    found = table(text)
    assert (list(found), len(found)) == (names, rows)


def test_header_row_counts_the_rows_of_the_file():
    text = "Sales\n\n" + HEADER + BODY
    assert read(text.encode()).header_row == 3
    assert table(text, header_row=3).to_dict("list") == TABLE
    assert list(table(text, header_row=4)) == ["North", "1.5", "10"]
    assert table(HEADER + BODY, header_row=0).shape == (4, 3)
    for row, cause in ((2, "is empty"), (99, "past the end"), (-1, "cannot be"), (6, "no rows")):
        with pytest.raises(InputError, match=cause):
            table(text, header_row=row)


def test_known_names_find_the_header():
    assert list(table("5,7\n1,2\n", formats={"5": ColumnFormat(), "7": ColumnFormat()})) == ["5", "7"]


def test_keep_all():
    found = table(
        "shop,n,gap,\nA,1,,\nB,2,,\nTotal,3,,\n", keep_all=True, formats={"gap": ColumnFormat("number")}
    )
    assert found.shape == (3, 3)
    assert found["gap"].dtype == float
