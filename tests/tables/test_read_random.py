"""Seeded random tables in random dialects read back, and mangled files give a table or an InputError."""

import csv
import datetime as dt
import io
import random
import zipfile

import openpyxl
import pandas as pd
import pytest

from gbviz.errors import InputError
from gbviz.tables.read import read
from tests.fuzzing import seeds

LABELS = ["North", "New York", "a,b", "c;d", 'say "hi"', "two\nlines", "None", "Zürich", "北京", "x|y"]
DATES = [
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%Y",
    "%d %b %Y",
    "%b %d, %Y",
    "%d-%b-%y",
    "%Y/%m/%d %H:%M",
    "%Y. %m. %d.",
    "%Y/%m/%d %I:%M:%S %p GMT+0",
]


def random_column(rng, rows, decimal):
    """Values, and the cells that spell them. The first value leaves no doubt about the format."""
    kind = rng.choice(["whole", "decimal", "date", "label", "flagged", "scaled", "duration"])
    if kind == "flagged":
        values = [rng.randrange(10**5) / 10 for _ in range(rows)]
        flags = ["{}", "{}", "{} p", "{}*", "{} (e)"]
        flags += ["<{}"] if rows > 5 else []  # a few limits with one exact value name classes
        forms = ["{}", "{}", *(rng.choice(flags) for _ in range(rows))]
        return values, [form.format(v).replace(".", decimal) for v, form in zip(values, forms, strict=False)]
    if kind == "scaled":
        amounts = [
            (rng.randrange(1, 999), *rng.choice([("K", 100), ("M", 10**5), ("bn", 10**8)]))
            for _ in range(rows)
        ]
        money = rng.choice(["$", "SEK ", "£"])
        return [n * size for n, _, size in amounts], [
            f"{money}{n / 10}{scale}".replace(".", decimal) for n, scale, _ in amounts
        ]
    if kind == "duration":
        values = [30.5] + [rng.randrange(400) / 4 for _ in range(rows - 1)]
        return values, [f"{int(v)}:{int(v % 1 * 60):02}:00" for v in values]
    if kind == "label":
        values = [rng.choice(LABELS) for _ in range(rows)]
        return values, list(values)
    if kind == "date":
        days = [30] + [rng.randrange(9000) for _ in range(rows - 1)]
        values = [dt.datetime(2000, 1, 1) + dt.timedelta(day) for day in days]
        spelling = rng.choice(DATES)
        return values, [value.strftime(spelling) for value in values]
    if kind == "whole":
        values = [rng.randrange(-999, 999) for _ in range(rows)]
        return values, [str(value) for value in values]
    values = [rng.randrange(-(10**8), 10**8) / 100 for _ in range(rows)]
    group = rng.choice(["", " ", "\xa0", "'", "," if decimal == "." else "."])
    decorated, negative = rng.choice(["{}", "${}", "{} €", "{}%"]), rng.choice(["-{}", "({})", "−{}"])
    cells = [decorated.format(f"{abs(v):,.2f}".translate({44: group, 46: decimal})) for v in values]
    return values, [negative.format(cell) if v < 0 else cell for v, cell in zip(values, cells, strict=True)]


def random_file(rng):
    rows, decimal = rng.choice([1, 2, 5, 40]), rng.choice(".,")
    columns = {
        f"{rng.choice(['Size', 'Unit cost', '名称'])} {'abcdefg'[i]}": random_column(rng, rows, decimal)
        for i in range(rng.randint(2, 7))
    }
    for values, cells in list(columns.values())[1:]:
        for row in range(1, rows):
            if rng.random() < 0.1:
                values[row], cells[row] = None, rng.choice(["", "N/A", "?", "-"])
    lines = [list(columns), *zip(*(cells for _, cells in columns.values()), strict=True)]
    lines = rng.choice([[], [["Yearly report"], []], [["# exported"]]]) + lines
    lines += rng.choice([[], [[], []], [[], ["Source: our own survey"]]])
    dialect = {"delimiter": rng.choice(",;\t|"), "quoting": rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])}
    csv.writer(text := io.StringIO(), lineterminator=rng.choice(["\n", "\r\n"]), **dialect).writerows(lines)
    data = text.getvalue().encode(rng.choice(["utf-8-sig", "utf-16"]))
    return data, {name: values for name, (values, _) in columns.items()}


def test_random_tables_read_back():
    for seed in seeds(200):
        data, expected = random_file(random.Random(seed))
        table = read(data).table
        assert table.astype(object).where(table.notna(), None).to_dict("list") == expected, seed


def quirky_file(rng):
    """A report with several of the quirks of rows, headers and cells at once, and its right reading."""
    groups = [[rng.randrange(100, 9000) for _ in range(rng.randint(3, 6))] for _ in range(rng.randint(2, 5))]
    ditto, subtotal = rng.choice([None, '"']), rng.choice([None, "{} total", "Osasumma"])
    separator, expected, lines = rng.choice(",;\t"), [], []
    for number, amounts in enumerate(groups):
        for k, amount in enumerate(amounts):
            region, paid = f"R{number}", ("Yes", "No")[len(expected) % 2]
            depth = None if len(expected) > 3 and rng.random() < 0.2 else rng.randrange(500) / 10
            item, written = rng.choice(
                [("box", "box"), ('12" pipe', '12" pipe'), (f"a{separator}b", f"a\\{separator}b")]
            )
            said = paid if len(expected) < 2 else rng.choice([paid, paid[0]])
            lines.append(
                [ditto if ditto and k else region, written, said, amount, -9999 if depth is None else depth]
            )
            expected.append([region, item, paid, amount, depth])
        lines += [[subtotal.format(region), "", "", sum(amounts), ""]] if subtotal else []
    lines += rng.choice(
        [[], [[rng.choice(["Total", "Koko vuosi", "합계"]), "", "", sum(map(sum, groups)), ""]]]
    )
    lines += rng.choice([[], [[], ["Day", "Kind", "Paid", "Users"], ["2024-01-01", "x", "y", 5]]])
    title = rng.choice([[], [["Table 7: Sales", " by region", " and item"]], [["Sales"], []]])
    header = [["", "", "", "Load", "Load"], ["Region", "Item", "Paid", "mass", "depth"]]
    return "\n".join(separator.join(map(str, line)) for line in title + header + lines).encode(), expected


def test_quirky_reports_read_back():
    for seed in seeds(100):
        data, expected = quirky_file(random.Random(seed))
        table = read(data).table
        assert list(table) == ["Region", "Item", "Paid", "Load mass", "Load depth"], seed
        assert table.astype(object).where(table.notna(), None).to_numpy().tolist() == expected, seed


def mangle(rng, data):
    data = bytearray(data)
    for _ in range(rng.randint(1, 6)):
        at = rng.randrange(len(data) + 1)
        pieces = [
            b"",
            rng.randbytes(1),
            b'"',
            b"\n",
            b"\r",
            b",",
            b"  ",
            b"#",
            b"9" * 20,
            b"Total",
            data[:at][-30:],
        ]
        data[at : at + rng.choice([0, 1, 1, 20])] = rng.choice(pieces)
    return bytes(data)


def mangled_text(rng):
    data = rng.choice([random_file, quirky_file])(rng)[0]
    text = data.decode("utf-16" if data.startswith(b"\xff") else "utf-8-sig")
    return mangle(rng, text.replace("\t", rng.choice(["\t", "  "])).encode())


def mangled_workbook(rng):
    book = openpyxl.Workbook()
    for row in (["a", "b", "c"], [1.5, dt.date(2024, 1, 2), "x"], [2, True, "#N/A"]):
        book.active.append(row)
    book.save(whole := io.BytesIO())
    # Mangle inside the archive, or its checksums would turn away every file at the door.
    victim = rng.choice(["sheet1.xml", "sheet1.xml", "workbook.xml", "styles.xml", "sharedStrings.xml"])
    with zipfile.ZipFile(whole) as source, zipfile.ZipFile(file := io.BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(
                name, mangle(rng, source.read(name)) if name.endswith(victim) else source.read(name)
            )
    return file.getvalue() if rng.random() < 0.8 else mangle(rng, file.getvalue())


def mangled_parquet(rng):
    data = bytearray(pd.DataFrame(random_file(rng)[1]).to_parquet(compression=None))
    data[rng.randrange(len(data))] = rng.randrange(256)
    return bytes(data) if rng.random() < 0.8 else mangle(rng, data)


@pytest.mark.parametrize(
    ("mangled", "count"), [(mangled_text, 250), (mangled_workbook, 100), (mangled_parquet, 100)]
)
def test_mangled_files_give_a_table_or_an_input_error(mangled, count):
    outcomes = set()
    for seed in seeds(count):
        rng = random.Random(seed)
        data = mangled(rng)
        options = rng.choice([{}, {}, {"keep_all": True}, {"header_row": seed % 4}, {"separator": " "}])
        try:
            reading = read(data, **options)
        except InputError:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert reading.cells().shape == reading.table.shape, seed
            assert reading.table.columns.is_unique, seed
    assert outcomes == {"read", "refused"}
