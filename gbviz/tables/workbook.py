"""A sheet of an xlsx, xls or ods workbook as a grid of cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import python_calamine as calamine

from gbviz import limits
from gbviz.errors import InputError
from gbviz.tables.cells import Cells, Grid, check_room
from gbviz.tables.notes import listed, quoted
from gbviz.tables.sheet_repairs import (
    column_number,
    fill_merged,
    mark_percentages,
    ods_marks,
    sheet_xml,
    uncalculated_formulas,
    xlsx_percentages,
)
from gbviz.tables.source import COPY_IT, refuse_archive

_SMALL_RANGE = 5_000_000  # cells that cost little even when they are empty
_FAR_CELL = "A sheet has a cell far from the rest, and spans more than we can read. Delete that cell."


def read_workbook(data: bytes, name: str | None) -> tuple[Grid, list[str], str]:
    """The grid, the names of all sheets and the name of the one read."""
    with _damage_explained():
        is_ods = False
        if data.startswith(b"PK"):
            is_ods = b"spreadsheet" in _check_archive(data)
        elif "WordDocument".encode("utf-16-le") in data and "Workbook".encode("utf-16-le") not in data:
            raise InputError(f"This file is a Word document, not a table. {COPY_IT}")
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        if not names:
            raise InputError("The workbook has no sheet of cells. Choose another file.")
        if name is not None and name not in names:
            raise InputError(f"There is no sheet {name!r}. Choose from {listed([quoted(n) for n in names])}.")
        visible = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
        sheet = _main_sheet(book, [name] if name is not None else visible or names, not is_ods)
        last_row, last_column = sheet.end or (0, 0)
        check_room(last_row + 1, last_column + 1)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        xml = sheet_xml(data, sheet.name) if data.startswith(b"PK") else b""
        if is_ods:
            ranges, percentages = ods_marks(data, sheet.name)
        else:
            ranges, percentages = sheet.merged_cell_ranges or [], xlsx_percentages(data, xml) if xml else []
    mark_percentages(rows, percentages)
    notes = []
    if name is None and len(names) > 1:
        others = listed([quoted(other) for other in names if other != sheet.name])
        notes.append(f"Read the sheet {quoted(sheet.name)}, and not {others}.")
    if fill_merged(rows, ranges):
        notes.append("Merged cells read as the same value in each of their cells.")
    columns = [
        Cells.of([cell.value if isinstance(cell, calamine.CellError) else cell for cell in column])
        for column in zip(*rows, strict=True)
    ]
    return (
        Grid(columns, np.full(len(rows), len(columns)), notes, uncalculated_formulas(xml)),
        names,
        sheet.name,
    )


def check_unpacked_size(size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        raise InputError(
            f"The file unpacks to more than {limits.UNPACKED_BYTES // 2**20:,} MB, which is the limit. "
            "Keep fewer rows or columns."
        )


def _main_sheet(
    book: calamine.CalamineWorkbook, names: list[str], with_merged: bool
) -> calamine.CalamineSheet:
    """The first sheet, unless a later one has over twice as many filled cells: covers and notes have few."""
    sheets = (book.get_sheet_by_name(name, load_merged_cells=with_merged) for name in names)
    main = next(sheets)
    most = _filled(main) if len(names) > 1 else 0
    for sheet in sheets:
        if sheet.height * sheet.width > 2 * most and (filled := _filled(sheet)) > 2 * most:
            main, most = sheet, filled
    return main


def _filled(sheet: calamine.CalamineSheet) -> int:
    """Reckoned from the first thousand rows."""
    rows = sheet.to_python(nrows=1000)
    return sum(len(row) - row.count("") for row in rows) * sheet.height // max(len(rows), 1)


def _check_archive(data: bytes) -> bytes:
    """Gives the type that the archive states, if it does."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        check_unpacked_size(sum(part.file_size for part in parts))
        names = [part.filename for part in parts]
        kind = archive.read("mimetype") if "mimetype" in names else b""
        if b"spreadsheet" not in kind and not any(name.lower().startswith("xl/") for name in names):
            refuse_archive([kind, *(name.encode() for name in names)])
        for part in parts:
            # The stated sizes bound what zipfile unpacks, and it raises if they were false.
            with archive.open(part) as file:
                start = file.read(limits.CELLS)
                while file.read(2**24):
                    pass
            if "worksheets/" in part.filename and part.file_size < limits.CELLS:
                _check_span(start)
    return kind


def _check_span(sheet: bytes) -> None:
    """Calamine fills the whole rectangle around a sheet's cells, however few they are."""
    filled = rb'<(?:\w+:)?c r="%s"[^<>]*(?<!/)>'
    columns = set(re.findall(filled % rb"([A-Z]{1,3})\d+", sheet))
    width = max(map(column_number, columns), default=0)
    if width * 2**20 > max(_SMALL_RANGE, len(sheet)):
        height = max(map(int, re.findall(filled % rb"[A-Z]+(\d+)", sheet)), default=0)
        if width * height > max(_SMALL_RANGE, len(sheet)):  # under one byte a cell: nearly all are empty
            raise InputError(_FAR_CELL)


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except InputError, KeyboardInterrupt, SystemExit:
        raise
    except calamine.PasswordError:
        raise InputError("The workbook is encrypted. Save a copy without a password.") from None
    except BaseException as error:  # a panic in calamine is not an Exception
        if "limit exceeded" in str(error).lower():
            raise InputError(_FAR_CELL) from None
        raise InputError(
            "The workbook is damaged, encrypted or not a spreadsheet. Open it and save it again as .xlsx."
        ) from error
