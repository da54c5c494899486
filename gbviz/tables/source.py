"""From a path, bytes or an open file to bytes, and their file type."""

import os
import re
from pathlib import Path
from typing import BinaryIO, Literal, NoReturn

from gbviz import limits
from gbviz.errors import InputError

type Source = str | os.PathLike | bytes | BinaryIO

WAY_OUT = "Save the table as CSV, Excel (.xlsx) or Parquet."
COPY_IT = "If there is a table in it, copy the table and paste it into a spreadsheet."
_UNPACK = "Unpack it, and choose the table inside."
_OTHER_FILES = {
    rb"%PDF-": ("a PDF", COPY_IT),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": ("an image", "Ask for the table as CSV or Excel (.xlsx)."),
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|\x28\xb5\x2f\xfd": ("a compressed archive", _UNPACK),
    rb"SQLite format 3": ("a database", "Export one of its tables as CSV or Parquet."),
}
_OTHER_TEXTS = {
    rb"""\s*(?:\{\s*(?:"[^"\n]*"\s*:|\}\s*$)|\[\s*(?:[\[{]|\]\s*$))""": ("JSON", WAY_OUT),
    rb"(?i)\s*<(?:!doctype|\?xml|html|head>|body>|table[ >]|meta |div[ >])": (
        "a web page or XML",
        "If a spreadsheet program opens it, save it from there as .xlsx or CSV.",
    ),
    rb"\{\\rtf": ("a rich text document", COPY_IT),
}
# By the name of a part that they have.
_OTHER_ARCHIVES = {
    rb"word/": ("a Word document", COPY_IT),
    rb"ppt/": ("a presentation", COPY_IT),
    rb"application/vnd.oasis.opendocument.(?!spreadsheet)": ("a text document or a presentation", COPY_IT),
    rb"Index/": ("an Apple Numbers, Pages or Keynote file", "Export the table to Excel or CSV."),
}


def load(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        data = _load_path(Path(source))
    elif isinstance(source, bytes | bytearray | memoryview):
        data = bytes(source)
    elif hasattr(source, "read"):
        data = _load_stream(source)
    else:
        raise InputError(f"Cannot read a {type(source).__name__}. Give a path, bytes or an open file.")
    limits.check_file_size(len(data))
    return data


def file_type(data: bytes) -> Literal["workbook", "parquet", "text"]:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "workbook"
    if data.startswith(b"PAR1\x15") or (data.startswith(b"PAR1") and data.endswith(b"\0PAR1")):
        return "parquet"
    _refuse(data, _OTHER_FILES)
    return "text"


def refuse_other_text(text: bytes) -> None:
    _refuse(text, _OTHER_TEXTS)


def refuse_archive(parts: list[bytes]) -> NoReturn:
    """Say what a zip file is that holds no workbook, from its stated type and the names of its parts."""
    for part in parts:
        _refuse(part, _OTHER_ARCHIVES)
    raise InputError(f"This file is a zip archive, not a table. {_UNPACK}")


def _refuse(data: bytes, signatures: dict[bytes, tuple[str, str]]) -> None:
    for signature, (what, advice) in signatures.items():
        if re.match(signature, data[:4096]):
            raise InputError(f"This file is {what}, not a table. {advice}")


def _load_path(path: Path) -> bytes:
    try:
        path = path.expanduser()
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give the path of a file in it.")
        limits.check_file_size(path.stat().st_size)
        with path.open("rb") as file:
            return _load_stream(file)
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError(
            f"There is no file {str(path)[:200]}. Give the path of a file on this computer."
        ) from None
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"Cannot open {str(path)[:200]!r}: {cause}. Check the path and its permissions."
        ) from None


def _load_stream(file: BinaryIO) -> bytes:
    try:
        if file.seekable():
            file.seek(0)  # an upload's buffer is spent after one read
        data: bytes | str = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot read the file: {error}. Open it in binary mode, or give its path."
        ) from None
    if isinstance(data, str):
        raise InputError('The file is open as text. Open it in binary mode ("rb"), or give its path.')
    return data
