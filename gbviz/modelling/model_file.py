"""The model as JSON. docs/model-format.md describes the format."""

import json
import os
import uuid
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from gbviz import limits
from gbviz.boosting.learners.records import (
    basis_from_record,
    basis_record,
    from_record,
    numbers,
    require,
    to_record,
)
from gbviz.boosting.losses import LOSSES
from gbviz.boosting.settings import Settings
from gbviz.errors import InputError
from gbviz.modelling.features import MAX_LEVELS, Feature
from gbviz.modelling.model import Model
from gbviz.modelling.target import Target
from gbviz.tables.formats import ColumnFormat

FORMAT = "gbviz-model"
VERSION = 1


def to_json(model: Model) -> str:
    bases = {weak.feature: weak.basis for weak in model.learners if hasattr(weak, "basis")}
    record = {
        "format": FORMAT,
        "version": VERSION,
        "target": asdict(model.target),
        "settings": asdict(model.settings),
        "loss_parameters": asdict(model.loss),
        "features": [
            {**asdict(column), "basis": basis_record(bases[j]) if j in bases else None}
            for j, column in enumerate(model.columns)
        ],
        "start": model.start,
        "rounds": [
            {"step": step, **to_record(weak)} for step, weak in zip(model.steps, model.learners, strict=True)
        ],
        "train_errors": model.train_errors,
        "validation_errors": model.validation_errors,
        "stopped": model.stopped,
    }
    return json.dumps(record, allow_nan=False, separators=(",", ":"))


def save(model: Model, path: str | os.PathLike[str]) -> None:
    """Write beside `path`, then rename, so that a failure leaves whatever was there."""
    draft = Path(path).parent / f".{uuid.uuid4().hex}.tmp"
    try:
        with draft.open("x", encoding="utf-8") as file:
            file.write(to_json(model))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(f"Could not save to {path}: {error.strerror}. Pick another place.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def load(path: str | os.PathLike[str]) -> Model:
    try:
        if Path(path).stat().st_size > limits.MODEL_BYTES:
            raise InputError(f"{path} is too large to be a gbviz model. Check the path.")
        return from_json(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"Could not open {path}: {error.strerror}. Check the path.") from error


def from_json(text: bytes | str) -> Model:
    try:
        record = json.loads(text)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise InputError("This is not a gbviz model file, or it was cut short. Save the model again.")
    version = record.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"This model is in format version {version}, from a newer gbviz. Upgrade gbviz to open it."
        )
    try:
        require(version == VERSION)
        with np.errstate(all="raise", under="ignore"):
            return _model(record)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError("This model file is damaged. Save the model again, or use another copy.") from error


def _model(record: dict[str, Any]) -> Model:
    settings = Settings.checked(record["settings"])
    target = Target(**record["target"])
    loss = LOSSES[settings.loss](**{k: float(numbers(v, ())) for k, v in record["loss_parameters"].items()})
    require(isinstance(target.name, str) and isinstance(record["stopped"], str | None))
    for label in (target.positive, target.negative):
        require(isinstance(label, str) if loss.for_classes else label is None)
    rounds = record["rounds"]
    require(0 < len(record["features"]) <= limits.COLUMNS and len(rounds) <= limits.ROUNDS)
    columns = tuple(_feature(entry) for entry in record["features"])
    described = [(j, entry["basis"]) for j, entry in enumerate(record["features"]) if entry["basis"]]
    limits.check_coefficients(sum(len(entry["average"]) - 1 for _, entry in described))
    bases = {j: basis_from_record(entry, columns[j]) for j, entry in described}
    learners = [from_record(entry, columns, bases) for entry in rounds]
    require(
        len({(weak.feature, type(weak)) for weak in learners}) == len({weak.feature for weak in learners})
    )
    held_out = record["validation_errors"]
    return Model(
        target,
        columns,
        settings,
        loss,
        float(numbers(record["start"], ())),
        numbers([entry["step"] for entry in rounds], (len(rounds),)).tolist(),
        learners,
        numbers(record["train_errors"], (len(rounds) + 1,), 1e300).tolist(),
        numbers(held_out, (len(rounds) + 1,), 1e300).tolist() if held_out != [] else [],
        record["stopped"],
    )


def _feature(entry: dict[str, Any]) -> Feature:
    format = ColumnFormat(**entry["format"])
    levels, pooled = tuple(entry["levels"]), tuple(entry["pooled"])
    require(format.kind in ("number", "date", "category") and format.decimal in (".", ",", None))
    require(isinstance(format.day_first, bool | None) and isinstance(entry["has_missing"], bool))
    require(all(isinstance(text, str) for text in (entry["name"], *levels, *pooled)))
    require(bool(pooled) <= len(levels) <= MAX_LEVELS)
    low, high = numbers([entry["low"], entry["high"]], (2,)).tolist()
    return Feature(entry["name"], format, entry["has_missing"], low, high, levels, pooled)
