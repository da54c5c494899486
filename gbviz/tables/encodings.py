"""Bytes to text. Outside Unicode the encoding is a guess, which the user is asked to confirm."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass

import chardet

from gbviz import limits
from gbviz.errors import InputError
from gbviz.tables.notes import listed, quoted
from gbviz.tables.source import WAY_OUT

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
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "mac-roman": "Western European (Mac)",
}
# The others are only offered. As candidates they took 4 in 10 short Western files for their own.
_GUESSED = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "ascii", "cp1252", "gb18030", "cp949"]
_PLAIN_BYTES = bytes(range(128))


@dataclass(frozen=True)
class Assumption:
    """An encoding that was guessed, and a few of the words that depend on it."""

    encoding: str
    words: tuple[bytes, ...]

    @property
    def message(self) -> str:
        return (
            f"The file does not say how its letters are encoded. {ENCODINGS[self.encoding]} was assumed, "
            f"which gives {self.readings[self.encoding]}."
        )

    @property
    def readings(self) -> dict[str, str]:
        """The words in each encoding that can read them."""
        readings = {}
        for encoding in [self.encoding, *(name for name in ENCODINGS if not name.startswith("utf"))]:
            with suppress(UnicodeError):
                readings[encoding] = listed([quoted(word.decode(encoding), 24) for word in self.words])
        return readings


def decode(data: bytes, encoding: str | None) -> tuple[bytes, str, Assumption | None]:
    """The text as UTF-8, the encoding that it was in, and whether that is in doubt."""
    used = encoding
    if used is None:
        used = chardet.detect(data, max_bytes=limits.FILE_BYTES, include_encodings=_GUESSED)["encoding"]
    if used is None:
        raise InputError(f"This is a binary file, or text whose encoding has to be chosen. {WAY_OUT}")
    try:
        name = codecs.lookup(used).name.removesuffix("-sig").replace("ascii", "utf-8")
        decoded = data.decode(name)
        text = data if name == "utf-8" else decoded.encode()
    except UnicodeError:
        raise InputError(f"The file is not in the encoding {used}. Choose another encoding.") from None
    except LookupError, TypeError, ValueError:
        raise InputError(f"There is no encoding {used!r}. Use one of {', '.join(ENCODINGS)}.") from None
    words = _words(data) if encoding is None and not name.startswith("utf") else ()
    return text.removeprefix(codecs.BOM_UTF8), name, Assumption(name, words) if words else None


def _words(data: bytes) -> tuple[bytes, ...]:
    """The first few cells that are not ASCII. No separator or quote is half of a character."""
    start = len(data) - len(data.lstrip(_PLAIN_BYTES))
    piece = data[data.rfind(b"\n", 0, start) + 1 : start + 2**16]
    cells = re.split(rb'[\t\r\n,;"]+', piece if start + 2**16 < len(data) else piece + b"\n")[:-1]
    return tuple(dict.fromkeys(cell for cell in cells if not cell.isascii()))[:3]
