"""Every limit on input, for the API and the app alike. docs/limits.md lists them."""

from gbviz.errors import InputError

FILE_BYTES = 200 * 2**20
UNPACKED_BYTES = 1024 * 2**20  # of a workbook or Parquet file
ROWS = 2_000_000
COLUMNS = 2_000
CELLS = 100_000_000
ROUNDS = 10_000
KNOTS = 100
WORK = 100_000_000_000  # rows × features × rounds


def check_file_size(size: int) -> None:
    if size > FILE_BYTES:
        raise InputError(
            f"The file is {size / 2**20:,.0f} MB and the limit is {FILE_BYTES // 2**20} MB. "
            "Keep fewer rows or columns."
        )


def check_shape(rows: int, columns: int) -> None:
    for count, limit, what in (
        (columns, COLUMNS, "columns"),
        (rows, ROWS, "rows"),
        (rows * columns, CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"The table has more than {limit:,} {what}, which is the limit. Keep fewer.")
