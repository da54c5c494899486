"""A whole piece of work as one file. docs/work-format.md describes the format."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from gbviz import limits
from gbviz.errors import InputError
from gbviz.modelling.spec import Example, File, Setup, Spec

FORMAT = "gbviz-work"
VERSION = 1
SUFFIX = ".gbviz"
INDEX = "gbviz-work.json"
MOST_PINS = 2
_FIRST_NAME_AT = 30  # where a zip file names its first member


class Work(NamedTuple):
    setup: Setup
    pins: tuple[Setup, ...]
    place: Mapping[str, Any]  # the view, the round and the like


def is_saved_work(file: File) -> bool:
    return file.name.lower().endswith(SUFFIX) or file.data.startswith(INDEX.encode(), _FIRST_NAME_AT)


def to_bytes(work: Work) -> bytes:
    files = list(dict.fromkeys(setup.file for setup in (work.setup, *work.pins)))

    def described(setup: Setup) -> dict[str, Any]:
        return {"table": files.index(setup.file), "spec": setup.spec.to_record()}

    index = {
        "format": FORMAT,
        "version": VERSION,
        "tables": [{"name": file.name, "example": file.example and file.example._asdict()} for file in files],
        "run": described(work.setup),
        "pins": [described(pin) for pin in work.pins],
        "place": dict(work.place),
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        archive.writestr(INDEX, json.dumps(index, indent=1, ensure_ascii=False))
        for k, file in enumerate(files):
            archive.writestr(f"tables/{k}", file.data)
    return buffer.getvalue()


def from_bytes(data: bytes) -> Work:
    limits.check_file_size(len(data))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _work_in(archive)
    except InputError:
        raise
    except zipfile.BadZipFile, zlib.error, EOFError, LookupError, RuntimeError, TypeError, ValueError:
        raise InputError(
            "This saved work is damaged or cut short. Use another copy, or save it again from Share."
        ) from None


def _work_in(archive: zipfile.ZipFile) -> Work:
    index = json.loads(_member(archive, INDEX, limits.WORK_INDEX_BYTES))
    if index["format"] != FORMAT:
        raise ValueError
    if index["version"] > VERSION:
        raise InputError("This work was saved by a newer gbviz. Upgrade gbviz to open it.")
    if max(len(index["pins"]), len(index["tables"]) - 1) > MOST_PINS:
        raise ValueError
    if not all(isinstance(table["name"], str) for table in index["tables"]):
        raise ValueError
    files = [
        File(
            table["name"],
            _member(archive, f"tables/{k}", limits.FILE_BYTES),
            Example(**table["example"]) if table["example"] else None,
        )
        for k, table in enumerate(index["tables"])
    ]
    setup, *pins = (
        Setup(files[run["table"]], Spec.from_record(run["spec"])) for run in (index["run"], *index["pins"])
    )
    return Work(setup, tuple(pins), dict(index["place"]))


def _member(archive: zipfile.ZipFile, name: str, most_bytes: int) -> bytes:
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError
    if member.file_size > most_bytes:
        raise InputError(
            f"This saved work holds {member.file_size / 2**20:,.0f} MB where the limit is "
            f"{most_bytes // 2**20} MB. Save it again with a smaller table."
        )
    with archive.open(member) as stream:
        return stream.read(most_bytes + 1)
