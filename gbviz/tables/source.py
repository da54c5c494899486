"""From a path, bytes or an open file to bytes, their file type, and their text."""

import codecs
import os
import re
from pathlib import Path
from typing import BinaryIO, Literal

import charset_normalizer

from gbviz import limits
from gbviz.errors import InputError

Source = str | os.PathLike | bytes | BinaryIO

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "gb18030": "Chinese (GBK)",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp950": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (EUC-KR)",
}
# The candidates, each with a handicap on the "mess" that the library measures. Valid UTF-8 is hardly ever an
# accident, whereas Western text such as "°C" is often valid GB18030, though not in its common core, GB2312.
_HANDICAPS = {"ascii": -99, "utf_8": -99, "utf_16": 0, "gb2312": -0.01, "cp1252": 0, "gb18030": 0.05}
_SUPERSETS = {"ascii": "utf-8", "gb2312": "gb18030"}

WAY_OUT = "Save the table as CSV, Excel (.xlsx) or Parquet."
_OTHER_FILES = {
    "a PDF": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a compressed archive, to be unpacked first": rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|\x28\xb5\x2f\xfd",
    "a database": rb"SQLite format 3",
}
_OTHER_TEXTS = {
    "JSON": rb"""\s*(?:\{\s*(?:"[^"\n]*"\s*:|\}\s*$)|\[\s*(?:[\[{]|\]\s*$))""",
    "a web page or XML": rb"(?i)\s*<(?:!doctype|\?xml|html|head>|body>|table[ >]|meta |div[ >])",
    "a rich text document": rb"\{\\rtf",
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


def decode(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding that it was in."""
    if encoding is None:
        readings = charset_normalizer.from_bytes(
            data, cp_isolation=list(_HANDICAPS), threshold=10, preemptive_behaviour=False
        )
        ranked = [
            (one.chaos + _HANDICAPS[name], name) for one in readings for name in one.could_be_from_charset
        ]
        if not ranked:
            raise InputError(f"This file is not text in a usual encoding. Choose its encoding. {WAY_OUT}")
        encoding = _SUPERSETS.get(best := min(ranked)[1], best)
    try:
        name = codecs.lookup(encoding).name
        decoded = data.decode(name)
        text = data if name == "utf-8" else decoded.encode()
    except UnicodeError:
        raise InputError(f"The file is not in the encoding {encoding}. Choose another encoding.") from None
    except (LookupError, TypeError, ValueError):
        raise InputError(f"There is no encoding {encoding!r}. Use one of {', '.join(ENCODINGS)}.") from None
    text = text.removeprefix(codecs.BOM_UTF8)
    _refuse(text, _OTHER_TEXTS)
    start = text[:4096]
    if len(re.findall(rb"[\x01-\x08\x0e-\x19]|[^\0]\0(?=[^\0]\0)", start)) > len(start) / 50 + 1:
        raise InputError(f"This is a binary file, or text whose encoding has to be chosen. {WAY_OUT}")
    return text, name


def _refuse(data: bytes, signatures: dict[str, bytes]) -> None:
    for what, signature in signatures.items():
        if re.match(signature, data[:4096]):
            raise InputError(f"This file is {what}, not a table. {WAY_OUT}")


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
