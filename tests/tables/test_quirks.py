"""Files as statistics offices, banks and analytics tools write them."""

import json
import warnings
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest

from gbviz.errors import InputError
from gbviz.tables.columns import convert
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.labels import match_labels
from gbviz.tables.read import read, read_table


def columns(text, **options):
    table = read(text.encode(), **options).table
    return table.astype(object).where(table.notna(), None).to_dict("list")


def column(cells, **format):
    text = "n\tx\n" + "".join(f"r\t{cell}\n" for cell in cells)
    return columns(text, formats={"x": ColumnFormat(**format)})["x"]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ('a\tn\nYard\t1\n"\t2\n"\t3\nDock\t4\n"\t5\n', ["Yard"] * 3 + ["Dock"] * 2),
        ('a,b,n\nYard,x,1\n",",2\nDock,y,3\n",z,4\n', ["Yard", "Yard", "Dock", "Dock"]),
        ('a,b\nx,Yard\ny,"\nz,"\nx,Dock\n', ["x", "y", "z", "x"]),
        ('a,n\nx,1\n"Big crate,2\ny,3\nPipe 12",5\nz,6\n', ["x", '"Big crate', "y", 'Pipe 12"', "z"]),
        ('n;a\n1;x\n2;"Big\n3;"y; z"\n4;w\n5;12"\n', [1, 2, 3, 4, 5]),
        ('n,a\n1,"12 Main St\nSpringfield, IL"\n2,x\n3,y\n', [1, 2, 3]),
        ('a,n\n",",1\nx,2\ny,3\n', [",", "x", "y"]),
        ("a,n\nPipe\\, steel,2\nx\\,y\\,z,3\n", ["Pipe, steel", "x,y,z"]),
        ("a,n\nC:\\old\\,2\nD:\\,3\nx,4\n", ["C:\\old\\", "D:\\", "x"]),
    ],
)
def test_quotes_and_backslashes_swallow_no_row(text, first):
    assert next(iter(columns(text).values())) == first


TABLE = "Channel,Users,Sessions\nSearch,30,48\nDirect,17,24\nEmail,8,14\n"


@pytest.mark.parametrize(
    ("below", "rows"),
    [
        (",,\nRates to compare,,\n0.67,,\n0.52,,\n", 3),
        ("\nDay,Users\n2024-01-01,5\n2024-01-02,7\n", 3),
        ("\nBy device\nDevice,Visits,Share\nPhone,40,73%\nDesktop,15,27%\n", 3),
        ("\nSocial,4,6\nOther,2,3\n", 5),
        ("\nPaid,,\nAds,4,6\nOther,2,3\n", 6),
        ("\n" + TABLE, 6),
        ("\nAds,pending,pending\nOther,2,3\n", 5),
    ],
)
def test_a_block_under_the_table(below, rows):
    table = read((TABLE + below).encode()).table
    assert (list(table), len(table)) == (["Channel", "Users", "Sessions"], rows)


@pytest.mark.parametrize(
    "text",
    [
        "Hello,\n\nThank you for the figures, which look good. I have read them twice.\n"
        "We should talk next week, when the last two regions have reported.\n"
        "Until then, please keep the draft to yourself.\n\nBest wishes\n",
        "# Tool\n\nThis tool turns your files into reports.\n\n## Install\n\n    pip install tool\n\n"
        "Then run it from the folder with your files in it.\n",
        "".join(f"2024-01-01 12:00:0{k},123 INFO Served request {k}\n" for k in range(9)),
        "".join(f'10.0.0.{k} - - [10/Oct/2024:13:55:36 -0700] "GET / HTTP/1.0" 200 2326\n' for k in range(9)),
        "".join(f"Jan  5 12:00:0{k} host cron[12]: session opened\n" for k in range(9)),
        "您好：\n感谢您发来的数据，我已经看过两遍了。\n我们下周再详细讨论一下，届时其他地区也会上报。\n",
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_running_text_is_not_a_table(text):
    with pytest.raises(InputError, match="not a table"):
        read(text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "What did you think of it,Would you buy it once again\n"
        "It was good for the price,Yes\nNo idea at all to be fair,No\n",
        "time,level,message\n2024-01-01 12:00:00,INFO,it has started up just fine\n"
        "2024-01-01 12:00:01,WARN,slow\n",
        "These are the figures for the last year\n"
        "They were collected by the regional offices\na,b\n1,2\n3,4\n",
    ],
    ids=lambda text: text[:12],
)
def test_tables_with_sentences_are_tables(text):
    assert len(read(text.encode()).table) == 2


@pytest.mark.parametrize(
    ("head", "names"),
    [
        ("Sales, by shop, in euros\nshop,a,b\n", ["shop", "a", "b"]),
        ("Visitors: Town, Months, Sex, Age\nWhole town\n,men,women\n", ["Column 1", "men", "women"]),
        (
            "Report,made for,the board\n\nshop name,first half,second half\n",
            ["shop name", "first half", "second half"],
        ),
        ("Town,2020,2020\nTown,Men,Women\n", ["Town", "2020 Men", "2020 Women"]),
        (",North,North\n,men,women\n", ["Column 1", "North men", "North women"]),
        ("Shop,Sales,Sales\n,EUR,%\n", ["Shop", "Sales EUR", "Sales %"]),
        (
            ",North,North,South,South\n,men,women,men,women\n",
            ["Column 1", "North men", "North women", "South men", "South women"],
        ),
        (
            ",North,,South,\nShop,n,share,count,rate\n",
            ["Shop", "North n", "North share", "South count", "South rate"],
        ),
        (
            ",Men,,Women,\nShop,2020,2021,2020,2021\n",
            ["Shop", "Men 2020", "Men 2021", "Women 2020", "Women 2021"],
        ),
        (",2020,,2021,\nShop,Q1,Q2,Q1,Q2\n", ["Shop", "2020 Q1", "2020 Q2", "2021 Q1", "2021 Q2"]),
        (
            ",In,In,In,In\n,Old,Old,New,New\nShop,a,b,a,b\n",
            ["Shop", "In Old a", "In Old b", "In New a", "In New b"],
        ),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_headers(head, names):
    body = "".join(
        f"S{k}" + "".join(f",{k * 7 % 11 + j}.5" for j in range(1, len(names))) + "\n" for k in range(6)
    )
    table = read((head + body).encode()).table
    assert (list(table), len(table)) == (names, 6)


@pytest.mark.parametrize("odd", ["<0.5", "pending", "Not measured", "see note 3", "x"])
@pytest.mark.parametrize(
    "names", [["Well", "Nitrate"], ["Well name", "Nitrate in mg"], ["Who", "Age", "Score"]], ids=str
)
@pytest.mark.parametrize(
    "labels", [["W0", "W1", "W2", "W3", "W4", "W5"], ["Ann", "Bob", "Cy", "Di", "Ed", "Flo"]], ids=str
)
def test_an_odd_first_cell_does_not_move_the_header(odd, names, labels):
    rows = [[label, *(f"{k * 5 % 7}.{j}" for j in range(1, len(names)))] for k, label in enumerate(labels)]
    rows[0][-1] = odd
    table = read("\n".join(map(",".join, [names, *rows])).encode()).table
    assert (list(table), len(table)) == (names, 6)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (
            ["100.5 p", "101.5", "7 ep", "8.5*", "9 (r)", ": c", "3 s", "4 d", "5 [1]"],
            [100.5, 101.5, 7, 8.5, 9, None, 3, 4, 5],
        ),
        (["<0.5", "1.25", "≥ 100", "3.5"], [0.5, 1.25, 100, 3.5]),
        (["$450", "$8.2K", "$1.1M", "-$2bn", "($3m)", "$1.5 million"], [450, 8200, 1.1e6, -2e9, -3e6, 1.5e6]),
        (["950", "8.2k", "1.1M"], [950, 8200, 1.1e6]),
        (["43.2万", "9500元", "1.2亿", "5.9万元"], [432000, 9500, 1.2e8, 59000]),
        (["1,5 Mio. €", "300 Tsd. €", "12,- €"], [1.5e6, 3e5, 12]),
        (["SEK 60,500.5", "7 SEK"], [60500.5, 7]),
        (["Rs.500", "₹2 lakh"], [500, 2e5]),
        (["300 K", "280.5 K"], [300, 280.5]),
        (["5m", "7.5 m"], [5, 7.5]),
        (["1 year", "2 Years", "10 years"], [1, 2, 10]),
        (["20:00:00", "25:30:00"], [20, 25.5]),
        (["0 days 01:30:00", "1 day, 2:00:00", "-1 days +23:00:00"], [1.5, 26, -1]),
        (["1h 30m", "45m", "PT2H", "1d 6h"], [1.5, 0.75, 2, 30]),
        (["5 min", "8 min"], [5, 8]),
        (["1,200.00 Dr", "300.00 Cr"], [-1200, 300]),
        (["$5/hr", "$7.5/hr"], [5, 7.5]),
    ],
    ids=lambda cells: ascii(cells[0]),
)
def test_numbers_with_text_around_them(cells, expected):
    assert column(cells) == expected


@pytest.mark.parametrize(
    "cells",
    [
        ["<=50K", ">50K"],
        ["1", "2", ">2"] * 4,
        ["<18", "18-65", ">65"],
        ["1M", "3M", "12M"],
        ["12A", "12B", "14C"],
        ["INV 1001", "INV 1002"],
    ],
    ids=str,
)
def test_labels_that_look_like_amounts(cells):
    assert column(cells) == cells


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *[
            (cell, "2021-04-01")
            for cell in ("2021.2/4", "2021 Q2", "2Q21", "Q2'21", "2021年第2季度", "2021년 4월", "2021M04")
        ],
        *[(cell, "2016-07-10") for cell in ("2016. 7. 10.", "2016년 7월 10일")],
        ("2021-W01", "2021-01-04"),
        ("2020W01", "2019-12-30"),
        ("2024/03/14 1:05:09 PM GMT+1", "2024-03-14 12:05:09"),
        ("2024. 3. 14. 오후 1:05:09", "2024-03-14 13:05:09"),
        ("Mar 14, 2024 at 1:05 p.m.", "2024-03-14 13:05"),
        ("Thu Mar 14 13:05:09 2024", "2024-03-14 13:05:09"),
    ],
    ids=ascii,
)
def test_dates(cell, expected):
    assert column([cell, cell]) == [pd.Timestamp(expected)] * 2


def test_a_year_and_month_with_a_point_between_them():
    assert column(["2020.09", "2020.10", "2020.11"]) == list(pd.date_range("2020-09", periods=3, freq="MS"))
    assert column(["2020.09", "2020.50", "2020.11"]) == [2020.09, 2020.5, 2020.11]


def test_a_series_with_its_properties_under_the_header():
    head = "Title,GDP\nCDID,ABMI\nPreUnit,£\nUnit,m\nRelease date,30-09-2024\nImportant notes,\n"
    found = columns(head + "".join(f"{1955 + k // 4} Q{k % 4 + 1},{1450 + k}\n" for k in range(12)))
    assert (found["GDP"], found["Title"][0]) == (list(range(1450, 1462)), pd.Timestamp("1955-01-01"))


def test_a_closing_balance_is_no_transaction():
    rows = "".join(f"0{k}.01.2024;Shop;Food;-{k}3,45\n" for k in range(1, 6))
    assert len(columns(f"Day;To;For;Amount\n{rows}\nEndsaldo;;;2.455,45\n")["Amount"]) == 5


def test_the_end_of_the_calendar_is_no_date():
    assert column(["2024-01-02"] + ["9999-12-31"] * 9) == [pd.Timestamp("2024-01-02")] + [None] * 9
    typed = pd.Series(np.array(["2024-01-02", "9999-12-31"], "datetime64[us]"))
    assert list(convert(typed).isna()) == [False, True]


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        ([3, 14, 27, -9999, 8], (-9999,)),
        ([-3.5, 14, 27, -999.9], (-999.9,)),
        ([400, 1200, 90, -99, -99], (-99,)),
        ([1, 2, 5, 3, 998, 999], (998, 999)),
        ([1, 2, 5, 99, 99], (99,)),
        ([12, 340, 999, 610], None),
        ([9, 19, 29, 49, 999], None),
        ([-40, 12, -99, 30], None),
        ([950, 955, 960, 999], None),
        ([5, 14, 12, 8, 99], None),
    ],
    ids=str,
)
def test_codes_far_from_the_other_values_are_missing_until_undone(cells, codes):
    assert column(cells) == [None if cell in (codes or ()) else cell for cell in cells]
    assert column(cells, missing=()) == cells


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Yes", "Y", "n", "No", "TRUE", "0"], ["TRUE", "TRUE", "No", "No", "TRUE", "No"]),
        (["Y", "Yes", "Maybe", "N"], ["Yes", "Yes", "Maybe", "N"]),
        (["M", "Male", "female", "F"], ["Male", "Male", "female", "female"]),
        (["N", "S", "No", "E"], ["N", "S", "No", "E"]),
    ],
    ids=str,
)
def test_answers_spelt_in_several_ways_are_one_until_undone(cells, expected):
    assert column(cells) == expected
    assert column(cells, merged=()) == cells


def test_labels_merged_by_choice_are_merged_in_new_rows_too():
    reading = read(
        b"n,x\n1,NYC\n2,New York\n5,Rome\n", formats={"x": ColumnFormat(merged=[("nyc", "New York")])}
    )
    assert list(reading.table["x"]) == ["New York", "New York", "Rome"]
    assert "Labels merged: “x” (“NYC” into “New York”)." in reading.notes
    assert list(convert(pd.Series(["NYC"]), reading.formats["x"])) == ["New York"]


@pytest.mark.parametrize(("ours", "theirs", "unit"), [("${}", "€{}", "$"), ("{} kg", "{} lb", "kg")])
def test_mixed_units_are_pooled_only_by_choice(ours, theirs, unit):
    cells = [(theirs if k % 3 == 0 else ours).format(k * k) for k in range(15)]
    data = ("n,x\n" + "".join(f"r,{cell}\n" for cell in cells)).encode()
    with pytest.warns(UserWarning, match="mixes .* gbviz.ColumnFormat.unit=''"):
        assert read_table(data)["x"].count() == 10
    taken, other, pooled = read(data).questions[0].options.values()
    assert taken.unit == unit
    for answer, count in ((taken, 10), (other, 5), (pooled, 15)):
        reading = read(data, formats={"x": answer})
        assert (reading.table["x"].count(), reading.questions) == (count, [])


def test_a_format_survives_json_and_checks_itself():
    format = ColumnFormat("number", ",", None, {"Y": "Yes"}, [-9999], "$")
    assert {ColumnFormat(**json.loads(json.dumps(asdict(format)))), format} == {format}
    for name, value in (("merged", ["Y"]), ("missing", ["x"]), ("missing", 5), ("unit", 3)):
        with pytest.raises(InputError, match=name):
            replace(format, **{name: value})


@pytest.mark.parametrize(
    ("word", "encoding"),
    [("지역", "cp949"), ("地域", "cp932"), ("Город", "cp1251"), ("Łódź", "cp1250"), ("Besançon", "cp1252")],
    ids=ascii,
)
def test_an_encoding_is_in_doubt_until_it_is_given(word, encoding):
    data = f"a,n\nx,1\n{word},2\n".encode(encoding)
    assert read(data).assumption.readings[encoding] == f"“{word}”"
    with pytest.warns(UserWarning, match=f"was assumed, which gives “.*{encoding}"):
        read_table(data)
    with warnings.catch_warnings(action="error"):
        assert read_table(data, encoding=encoding)["a"][1] == word
        assert read_table(data.decode(encoding).encode())["a"][1] == word


def test_labels_match_by_meaning():
    assert match_labels(["1067", "7.0", "ab", "8"], ["01067", "7", "AB"]) == [0, 1, 2, None]
    assert match_labels(["True", "0", "y", "maybe"], ["no", "yes"]) == [1, 0, 1, None]
    assert match_labels(["001", "01"], ["1", "01"]) == [None, 1]
    assert match_labels(["yes", "N"], ["1", "2", "0"]) == [None, None]


def test_values_mean_what_they_meant_before_they_went_through_text():
    durations = pd.Series(pd.to_timedelta(["90min", "26h"]))
    assert (
        list(convert(durations.astype(str), ColumnFormat("number"))) == list(convert(durations)) == [1.5, 26]
    )
    assert list(convert(pd.Series(np.array([1.5, 2], ">f8")))) == [1.5, 2]
    assert list(convert(pd.Series(np.array([7, 2], ">i4")), ColumnFormat("category"))) == ["7", "2"]
    assert convert(pd.Series([-9999, 3]), ColumnFormat("number", missing=[-9999])).isna().tolist() == [
        True,
        False,
    ]


@pytest.mark.parametrize("rows", [[0], [99], ["2"], 2, [2, 3]], ids=str)
def test_rows_that_cannot_be_left_out(rows):
    with pytest.raises(InputError, match="row"):
        read(b"a,b\n1,2\n3,4\n", leave_out=rows)
