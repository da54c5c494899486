"""A file of any type as named columns that have no types yet."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from gbviz.errors import InputError
from gbviz.tables.delimited import read_delimited
from gbviz.tables.encodings import decode
from gbviz.tables.layout import Untyped, find_table, name_columns
from gbviz.tables.parquet import read_parquet
from gbviz.tables.source import file_type, refuse_other_text
from gbviz.tables.workbook import read_workbook

_END_OF_FILE = b"\x1a"  # as DOS programs mark it


def open_file(
    data: bytes,
    sheet: str | None,
    separator: str | None,
    header_row: int | None,
    encoding: str | None,
    expected: Collection[str],
    keep_all: bool,
) -> Untyped:
    kind = file_type(data)
    if kind == "parquet":
        table = read_parquet(data)
        if table.empty:
            raise InputError("The Parquet file holds an empty table. Choose one that has rows.")
        named, notes = name_columns(list(table.columns), table.isna().all().tolist(), keep_all)
        return Untyped({name: table.iloc[:, k] for name, k in named.items()}, np.arange(len(table)), notes)
    if kind == "workbook":
        grid, sheets, sheet = read_workbook(data, sheet)
        return replace(find_table(grid, header_row, expected, keep_all), sheets=sheets, sheet=sheet)
    text, encoding, assumption = decode(data.removesuffix(_END_OF_FILE), encoding)
    refuse_other_text(text)
    grid, separator = read_delimited(text, separator)
    found = find_table(grid, header_row, expected, keep_all)
    return replace(found, separator=separator, encoding=encoding, assumption=assumption)
