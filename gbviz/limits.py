"""Every limit on input, for the API and the app alike. docs/limits.md lists them."""

from gbviz.errors import InputError

FILE_BYTES = 200 * 2**20
UNPACKED_BYTES = 1024 * 2**20  # of a workbook or Parquet file
MODEL_BYTES = 512 * 2**20  # 10,000 of the deepest trees fit well within this
WORK_INDEX_BYTES = 32 * 2**20  # of the choices in saved work, apart from its tables
ROWS = 2_000_000
COLUMNS = 2_000
CELLS = 100_000_000
ROUNDS = 10_000
KNOTS = 100
WORK = 100_000_000_000  # rows × features × classes × rounds
SCORES = 20_000_000  # rows × classes
STORED = 20_000_000  # the numbers in all rounds, were the largest learner to win each of them
PAIRS = 40
LEVELS = 5_000  # of a category; rarer ones share a level
COEFFICIENTS = 100_000  # of all curves together: about features × knots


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


def check_work(rows: int, features: int, outputs: int, rounds: int) -> None:
    """There are several outputs only with several classes."""
    if rows * outputs > SCORES:
        raise InputError(
            f"Rows × classes is {rows * outputs:,} and the limit is {SCORES:,}. "
            "Keep fewer, or predict one class against the rest."
        )
    if (a_round := rows * features * outputs) * rounds > WORK:
        raise InputError(
            f"Rows × features{' × classes' if outputs > 1 else ''} × rounds is {a_round * rounds:,} and the "
            f"limit is {WORK:,}. Use at most {WORK // a_round:,} rounds, or fewer features."
        )


def check_stored(a_round: int, rounds: int) -> None:
    if a_round * rounds > STORED:
        raise InputError(
            f"With so many levels or classes a round may store {a_round:,} numbers, and the limit for a run "
            f"is {STORED:,}. Use at most {STORED // a_round:,} rounds, or leave out the largest category."
        )


def check_coefficients(count: int) -> None:
    if count > COEFFICIENTS:
        raise InputError(
            f"The features' curves need {count:,} coefficients and the limit is {COEFFICIENTS:,}. "
            "Use fewer knots or fewer features."
        )
