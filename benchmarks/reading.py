"""Time the reader against pandas.read_csv: `python -m benchmarks.reading [MEGABYTES]`."""

import io
import sys
import time
import warnings
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from benchmarks.common import seconds
from gbviz.tables.read import read

CLEAN_ROWS_PER_MB = 14_000
MESSY_ROWS_PER_MB = 13_300
TOWNS = ["Oslo", "Lima", "New York", "Zürich", "Cairo", "Perth"]


def clean_table(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    table = pd.DataFrame({f"x{i}": rng.normal(500, 150, rows).round(3) for i in range(5)})
    table["count"] = rng.integers(0, 100_000, rows)
    table["amount"] = rng.uniform(1000, 99_999, rows).round(2)
    table["town"] = rng.choice(TOWNS, rows)
    return table.assign(day=rng.choice(pd.date_range("2015-01-01", periods=3000).strftime("%Y-%m-%d"), rows))


def written(table: pd.DataFrame, separator: str = ",") -> bytes:
    options = csv.WriteOptions(include_header=False, delimiter=separator, quoting_style="none")
    csv.write_csv(pa.Table.from_pandas(table), file := io.BytesIO(), options)
    return f"{separator.join(table.columns)}\n".encode() + file.getvalue()


def messy_file(rows: int) -> bytes:
    """Windows-1252, a title and a footer, decimal commas, currency, missing markers and day-first dates."""
    table = clean_table(rows)
    for name in table.select_dtypes(float):
        table[name] = pd.array(pc.replace_substring(pa.array(table[name]).cast("string"), ".", ","), "str")
    table["amount"] = table["amount"].str.replace(r"^(\d+)(\d{3})", r"\1.\2", regex=True) + " €"
    table["x0"] += "%"
    table.loc[::50, "x1"] = "n/a"
    table.loc[::7, "town"] = table["town"][::7].str.upper()
    table["day"] = table["day"].str.replace(r"(\d+)-(\d+)-(\d+)", r"\3/\2/\1", regex=True)
    return f"Sales report\n\n{written(table, ';').decode()}\nSource: made up\n".encode("cp1252")


def by_pandas(data: bytes, options: dict[str, Any]) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore"):
        return pd.read_csv(io.BytesIO(data), **options)


def main(megabytes: float = 100) -> None:
    dialect = {"sep": ";", "decimal": ",", "skiprows": 2, "encoding": "cp1252"}
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2000)).round(3)).add_prefix("x")
    cases: list[tuple[str, bytes, dict[str, Any]]] = [
        ("Clean", written(clean_table(int(megabytes * CLEAN_ROWS_PER_MB))), {}),
        ("Messy (pandas is told the dialect)", messy_file(int(megabytes * MESSY_ROWS_PER_MB)), dialect),
        ("Small", written(clean_table(1000)), {}),
        ("Wide", written(wide), {}),
    ]
    print("| File | MB | Rows × columns | gbviz (s) | pandas.read_csv (s) | Ratio |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, data, options in cases:
        rows, columns = read(data).table.shape
        ours, theirs = (
            seconds(work, 3, time.perf_counter)
            for work in (partial(read, data), partial(by_pandas, data, options))
        )
        size = f"{len(data) / 1e6:.1f} | {rows:,} × {columns:,}"
        print(f"| {name} | {size} | {ours:.3f} | {theirs:.3f} | {ours / theirs:.1f} |")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
