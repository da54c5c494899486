"""Separators, quotes and line ends."""

import pytest

from gbviz.errors import InputError
from gbviz.tables.read import read

PEOPLE = {"name": ["Ann", "Bob", "Cy"], "age": [31, 45, 27]}


def columns(text, **options):
    table = read(text.encode(), **options).table
    return table.astype(object).where(table.notna(), None).to_dict("list")


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", " ", "   ", ", ", " | "])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_separators_and_line_ends(separator, ending):
    text = "name,age\nAnn,31\nBob,45\nCy,27".replace(",", separator).replace("\n", ending)
    assert columns(text) == PEOPLE
    assert read(text.encode()).separator == (separator.strip(" ") or " ")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sep=:\nname:age\nAnn:31\nBob:45\nCy:27\n", PEOPLE),
        ("```csv\nname,age\nAnn,31\nBob,45\nCy,27\n```\n", PEOPLE),
        ("| name | age |\n|---|--:|\n| Ann | 31 |\n| Bob | 45 |\n| Cy | 27 |\n", PEOPLE),
        ("name,age\nAnn,31,\nBob,45,\nCy,27,\n", PEOPLE),
        ("name,age\nAnn,31\nBob,45\nCy,27\n\x1a", PEOPLE),
        ("1,5;2,5\n3,5;4,5\n", {"Column 1": [1.5, 3.5], "Column 2": [2.5, 4.5]}),
        ("a b\n1,5 2,5\n3,5 4,5\n", {"a": [1.5, 3.5], "b": [2.5, 4.5]}),
        ("tags,n\na|b|c,1\nd|e|f,2\n", {"tags": ["a|b|c", "d|e|f"], "n": [1, 2]}),
        ("tags,n\na;b;c,1\nd;e;f,2\n", {"tags": ["a;b;c", "d;e;f"], "n": [1, 2]}),
        ("who\tn\nLee, A, B\t1\nWu, C, D\t2\n", {"who": ["Lee, A, B", "Wu, C, D"], "n": [1, 2]}),
        ("full name,home town\nAl Wu,New York\n", {"full name": ["Al Wu"], "home town": ["New York"]}),
    ],
)
def test_dialects(text, expected):
    assert columns(text) == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,5", "2,25", "3,5"], [1.5, 2.25, 3.5]),
        (["1 234", "5 678"], [1234, 5678]),
        (["New York", "San Diego", "Los Angeles"], None),
        (["Paris", "Rome, Italy", "Oslo", "Bern"], None),
        (["Lee, Ann", "Wu, Bob"], None),
    ],
)
@pytest.mark.parametrize("name", ["x", "Unit price"])
def test_one_column(name, cells, expected):
    if " " in name and cells[0] in ("New York", "Lee, Ann"):
        name = f'"{name}"'  # or two columns would be as good a reading
    assert columns("\n".join([name, *cells])) == {name.strip('"'): expected or cells}


@pytest.mark.parametrize(
    ("row", "label"),
    [
        ('1,"two\nlines"', "two\nlines"),
        ('1,"say ""hi"", then go"', 'say "hi", then go'),
        ('1, "a, b" ', "a, b"),
        ('1,"a \\"b\\", c"', 'a "b", c'),
        ('1,5" nail', '5" nail'),
        ('1,"left open', '"left open'),
    ],
)
def test_quotes(row, label):
    assert columns(f'n,text\n{row}\n2,"x"\n3,y\n') == {"n": [1, 2, 3], "text": [label, "x", "y"]}


def test_ragged_rows_keep_their_place_and_every_cell():
    text = 'a,b,c\n1,2,3\n4,5\n6,7,8,"x\ny"\n9,10,11\n12,13,14\n'
    assert columns(text) == {
        "a": [1, 4, 6, 9, 12],
        "b": [2, 5, 7, 10, 13],
        "c": [3, None, 8, 11, 14],
        "Column 4": [None, None, "x\ny", None, None],
    }
    notes = " ".join(read(text.encode()).notes)
    assert "missing: row 3" in notes
    assert "extra columns: row 4" in notes


def test_aligned_text_keeps_phrases_whole_and_gaps_in_place():
    text = (
        "Home town    Rain   Sun\nNew York     12.5     3\nOslo                  4\nRome          7.5     5\n"
    )
    assert columns(text) == {
        "Home town": ["New York", "Oslo", "Rome"],
        "Rain": [12.5, None, 7.5],
        "Sun": [3, 4, 5],
    }


def test_aligned_text_with_long_names_flush_right():
    text = "  Town  Rain fall (mm)  Sun hours Coast\n" + "  Oslo            12.5          3   Yes\n" * 3
    assert list(columns(text)) == ["Town", "Rain fall (mm)", "Sun hours", "Coast"]


def test_aligned_text_with_a_commented_header_and_quoted_cells():
    assert columns('# x  y\n 1  "a b"\n22\t"c"\n') == {"x": [1, 22], "y": ["a b", "c"]}


def test_words_around_a_short_table_do_not_outvote_its_tabs():
    text = "Yearly report\n\nUnit cost\tShop name\n1.5\tNorth\n2.5\tSouth\n\nSource: our own survey\n"
    assert columns(text) == {"Unit cost": [1.5, 2.5], "Shop name": ["North", "South"]}


def test_stray_quotes_that_leave_no_row_of_the_usual_width():
    assert read(b'"Un  t cost a";"b"\n"a,b";"31 an20;"Unit "cost b"\n"a,b";"31 an  ', separator=" ")


def test_a_given_separator_wins():
    assert columns("a,b;c\nx,y;z\n", separator=",") == {"a": ["x"], "b;c": ["y;z"]}


@pytest.mark.parametrize("separator", ["", "::", '"', "，", 3])
def test_bad_separator(separator):
    with pytest.raises(InputError, match="separator"):
        read(b"a,b\n1,2\n", separator=separator)
