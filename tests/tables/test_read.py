"""Sources, encodings, questions, original cells and limits."""

import gzip
import io
import pickle

import pandas as pd
import pytest

from gbviz import limits
from gbviz.errors import InputError
from gbviz.tables.formats import ColumnFormat, formats_of
from gbviz.tables.read import ENCODINGS, read, read_table


def test_paths_bytes_and_spent_buffers(tmp_path):
    path = tmp_path / "表 (1).xlsx"  # the content tells the type, and not the name
    path.write_bytes(b"a,b\n1,2\n")
    spent = io.BytesIO(path.read_bytes())
    spent.read()
    for source in (path, str(path), path.read_bytes(), spent):
        assert read_table(source).to_dict("list") == {"a": [1], "b": [2]}


@pytest.mark.parametrize(
    ("name", "written", "found"),
    [
        ("城市名称", "gbk", "gb18030"),
        ("城市名称", "utf-16", "utf-16"),
        ("城市名称", "utf-8-sig", "utf-8"),
        ("Température", "cp1252", "cp1252"),
        ("Température", "utf-8", "utf-8"),
        ("Город Москва", "utf-8", "utf-8"),
        ("plain", "ascii", "utf-8"),
    ],
)
def test_encodings(name, written, found):
    reading = read(f"{name},n\nx,1\ny,2\n".encode(written))
    assert (list(reading.table), reading.encoding) == ([name, "n"], found)


def test_a_given_encoding():
    assert list(read_table("Город,n\nx,1\n".encode("cp1251"), encoding="cp1251")) == ["Город", "n"]
    assert [read("a\n1\n".encode(name), encoding=name).encoding for name in ENCODINGS] == list(ENCODINGS)


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("no/such/file.csv", {}, "no file"),
        (".", {}, "folder"),
        ("a\0b", {}, "Cannot open"),
        (3, {}, "path, bytes"),
        (io.StringIO("a"), {}, "binary mode"),
        (b"", {}, "empty"),
        (b" \n,,\n", {}, "empty"),
        (b"a,b\n", {}, "no rows"),
        (bytes(range(256)) * 9, {}, "encoding"),
        (bytes(900), {}, "binary"),
        (b"%PDF-1.7\n", {}, "PDF"),
        (gzip.compress(b"a,b"), {}, "compressed"),
        (b'[{"a": 1}]', {}, "JSON"),
        (b'{"a": 1}\n{"a": 2}', {}, "JSON"),
        (b"<!DOCTYPE html><table>", {}, "web page"),
        (b"a\n\xe9\n", {"encoding": "utf-8"}, "not in the encoding"),
        ("a\né\né\n".encode()[:-2], {}, "not in the encoding"),
        (b"a\n1\n", {"encoding": "rot13"}, "no encoding"),
        (b"a\n1\n", {"formats": {"a": "number"}}, "ColumnFormat"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isprintable() else "",
)
def test_refusals_name_the_cause(source, options, cause):
    with pytest.raises(InputError, match=cause):
        read(source, **options)


def test_bad_format():
    with pytest.raises(InputError, match="kind"):
        ColumnFormat("text")


@pytest.mark.parametrize(
    ("limit", "value", "text"),
    [
        ("FILE_BYTES", 10, "a,b\n1,2\n3,4\n"),
        ("ROWS", 2, "a\n1\n2\n3\n"),
        ("ROWS", 2, "a\n" + "\n" * 2000),
        ("COLUMNS", 2, "a,b,c\n1,2,3\n"),
        ("COLUMNS", 2, "a,b\n1,2\n3,4\n" + "," * 50),
        ("CELLS", 3, "a,b\n1,2\n3,4\n"),
    ],
    ids=lambda value: str(value)[:10],
)
def test_limits(monkeypatch, limit, value, text):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match="limit"):
        read(text.encode())


def test_a_table_at_the_limit_is_read(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 2)
    assert len(read_table(b"Title\na,b\n1,2\n3,4\n")) == 2


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("a\tb\n1,234\tx\n5,678\ty\n", 1234),
        ("a;b\n1.234;x\n5.678;y\n", 1.234),
        ("a,b\n03/04/2024,x\n11/07/2023,y\n", pd.Timestamp("2024-03-04")),
        ("a,b\n03/04/2024,x\n04/04/2024,y\n", pd.Timestamp("2024-04-03")),
    ],
)
def test_an_open_question_is_asked_and_can_be_answered(text, first):
    reading = read(text.encode())
    (question,) = reading.questions
    taken, other = question.options.values()
    assert (question.column, reading.table["a"][0], reading.formats["a"]) == ("a", first, taken)
    answered = read(text.encode(), formats={" A ": other, "absent": taken})
    assert answered.table["a"][0] != first
    assert not answered.questions
    with pytest.warns(
        UserWarning, match=r"In “a”, “.+” .* It was read .*formats=\{'a': gbviz.ColumnFormat\("
    ):
        read_table(text.encode())


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ('a,b\n"1,234",x\n', 1234),
        ("a,b\n1.234,x\n", 1.234),
        ("a;b\n1,234;x\n", 1.234),
        ("a\tb\n1,234\t0,5\n", 1.234),
        ("a;b\n1.234;0,5\n", 1234),
        ("a;b\n1,234;0.5\n", 1234),
        ("a,b\n03/04/2024,25/04/2024\n", pd.Timestamp("2024-04-03")),
        ("a;b\n03/04/2024;0,5\n", pd.Timestamp("2024-04-03")),
        ("a,b\n03.04.2024,x\n", pd.Timestamp("2024-04-03")),
        ("a\n01/11/2023\n01/12/2023\n01/01/2024\n01/02/2024\n", pd.Timestamp("2023-11-01")),
        ("a\n11/01/2023\n12/01/2023\n01/01/2024\n02/01/2024\n", pd.Timestamp("2023-11-01")),
    ],
)
def test_evidence_in_the_file_spares_the_question(text, first):
    reading = read(text.encode())
    assert (reading.table["a"][0], reading.questions) == (first, [])


def test_formats_travel_with_the_table():
    table = read_table(b"n;d;c;i\n1,5;31/01/2024;x;3\n")
    assert formats_of(table.head(1).copy()) == {
        "n": ColumnFormat("number", ","),
        "d": ColumnFormat("date", day_first=True),
        "c": ColumnFormat("category"),
        "i": ColumnFormat("number"),
    }
    assert formats_of(pd.DataFrame({"a": [1]})) == {}


def test_cells_are_the_original_text():
    reading = pickle.loads(pickle.dumps(read(b'Title\nzip,pay\n007," $1,200.50 "\n\n012,n/a\n013,\n')))
    assert reading.cells().to_dict("list") == {
        "zip": ["007", "012", "013"],
        "pay": [" $1,200.50 ", "n/a", ""],
    }


def test_notes_are_grouped_and_count_what_was_lost():
    lines = [",".join([cell] * 200) for cell in ("x", "1%", "2%", "3%", "oops", "4%", "?", "5%", "6%", "7%")]
    notes = read("\n".join(lines).encode()).notes
    assert len(notes) == 4
    assert any("Not a number" in note and "1 × “oops”" in note and "196 more" in note for note in notes)


@pytest.mark.parametrize(
    ("header", "cell", "written"),
    [
        ("Temperature (°C)", "", "cp1252"),
        ("Cost", "£", "cp1252"),
        ("Größe", "élève-é", "utf-8"),
    ],
)
def test_encodings_that_are_easily_confused(header, cell, written):
    text = f"{header},n\n" + "".join(f"{cell}{k},{k}\n" for k in range(100, 130))
    assert read(text.encode(written)).cells()[header][0] == f"{cell}100"


def test_rows_with_too_many_cells_get_a_warning():
    with pytest.warns(UserWarning, match="Too many cells"):
        read_table(b"town,n\nRome,1\nWashington, DC,2\nOslo,3\nLima,4\n")
