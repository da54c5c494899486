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
from gbviz.boosting.ensemble import Ensemble
from gbviz.boosting.families import FAMILIES
from gbviz.boosting.settings import Settings
from gbviz.boosting.terms import KINDS
from gbviz.boosting.terms.basis import Basis
from gbviz.boosting.terms.pairs import Product
from gbviz.boosting.terms.records import index, number, numbers, require
from gbviz.boosting.terms.weak import Shape
from gbviz.errors import InputError
from gbviz.modelling.features import Feature
from gbviz.modelling.findings import Band, Findings, Importance, SavedFindings, Verdict
from gbviz.modelling.inputs import PARTS, Input, make_inputs
from gbviz.modelling.model_parts import ModelParts
from gbviz.modelling.ranges import LEVELS, Ranges
from gbviz.modelling.spreads import Spread
from gbviz.modelling.target import Target
from gbviz.modelling.version_1 import from_version_1
from gbviz.tables.formats import ColumnFormat

FORMAT = "gbviz-model"
VERSION = 2


def to_json(model: ModelParts) -> str:
    ensemble, places, bases = model.ensemble, dict[Basis | Product, int](), []

    def shared(basis: Basis | Product) -> int:
        if basis not in places:
            bases.append(basis.record(shared))
            places[basis] = len(bases) - 1
        return places[basis]

    rounds = [
        {"step": step, "kind": weak.kind, **weak.record(shared)}
        for step, weak in zip(ensemble.steps, ensemble.learners, strict=True)
    ]
    record = {
        "format": FORMAT,
        "version": VERSION,
        "target": asdict(model.target),
        "settings": asdict(model.settings),
        "loss_parameters": asdict(model.family),
        "features": [
            {**asdict(column), "parts": [one.part for one in model.inputs if one.source == j and one.part]}
            for j, column in enumerate(model.columns)
        ],
        "bases": bases,
        "start": ensemble.start,
        "rounds": rounds,
        "train_errors": ensemble.errors,
        "validation_errors": model.validation_errors,
        "validation_spreads": model.validation_spreads,
        "best_round": model.picked_round,
        "stopped": ensemble.stopped,
        "findings": _findings_record(model.findings),
    }
    return json.dumps(record, allow_nan=False, separators=(",", ":"), default=np.ndarray.tolist)


def _findings_record(findings: Findings) -> dict[str, Any]:
    ranges = findings.ranges
    return {
        "verdict": findings.verdict and findings.verdict._asdict(),
        "importance": findings.importance and findings.importance._asdict(),
        "ranges": ranges and vars(ranges) | {"spreads": [one._asdict() for one in ranges.spreads]},
        "bands": [{"inputs": term, **band._asdict()} for term, band in findings.bands.items()],
    }


def save(model: ModelParts, path: str | os.PathLike[str]) -> None:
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


def read(path: str | os.PathLike[str]) -> bytes:
    try:
        if Path(path).stat().st_size > limits.MODEL_BYTES:
            raise InputError(f"{path} is too large to be a gbviz model. Check the path.")
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Could not open {path}: {error.strerror}. Check the path.") from error


def from_json(text: bytes | str) -> ModelParts:
    try:
        record = json.loads(text)
    except ValueError, RecursionError:
        record = None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise InputError("This is not a gbviz model file, or it was cut short. Save the model again.")
    version = record.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"This model is in format version {version}, from a newer gbviz. Upgrade gbviz to open it."
        )
    try:
        require(version in (1, VERSION))
        with np.errstate(all="raise", under="ignore"):
            return _model(from_version_1(record) if version == 1 else record)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError("This model file is damaged. Save the model again, or use another copy.") from error


def _model(record: dict[str, Any]) -> ModelParts:
    settings = Settings.checked(record["settings"])
    parameters = {
        name: None if value is None else number(value) for name, value in record["loss_parameters"].items()
    }
    family = FAMILIES[settings.loss](**parameters)
    target = Target(**record["target"] | {"classes": tuple(record["target"]["classes"])})
    require(all(isinstance(text, str) for text in (target.name, *target.classes, record["stopped"] or "")))
    require(isinstance(target.unit, str | None))
    is_number = target.positive is None and not target.classes
    require(target.positive in target.classes if family.for_classes else is_number)
    outputs = len(family.encode(np.zeros(1), 0, len(target.classes)))
    require(not family.for_classes or len(set(target.classes)) == len(target.classes) == max(outputs, 2))

    features, rounds = record["features"], record["rounds"]
    require(0 < len(features) <= limits.COLUMNS and len(rounds) <= limits.ROUNDS)
    require(
        all(
            set(entry["parts"]) <= set(PARTS if entry["format"]["kind"] == "date" else ())
            for entry in features
        )
    )
    columns = tuple(_feature(entry) for entry in features)
    inputs = make_inputs(columns, [list(dict.fromkeys(entry["parts"])) for entry in features])
    require(sum(len(entry["average"]) for entry in record["bases"]) <= 4 * limits.COEFFICIENTS)
    bases: list[Basis | Product] = []
    for entry in record["bases"]:
        if "product_of" in entry:
            bases.append(Product.from_record(entry, bases))
        else:
            bases.append(basis := Basis.from_record(entry, len(inputs)))
            require((basis.slots is not None) == bool(inputs[basis.input].levels))
    shape = Shape([one.column() for one in inputs], outputs, bases)
    ensemble = Ensemble(
        numbers(record["start"], (outputs,)),
        numbers([entry["step"] for entry in rounds], (len(rounds),)).tolist(),
        [KINDS[entry["kind"]].from_record(entry, shape) for entry in rounds],
        numbers(record["train_errors"], (len(rounds) + 1,), 1e300).tolist(),
        record["stopped"],
    )
    errors, spreads = (
        list[float]() if record[name] == [] else numbers(record[name], (len(rounds) + 1,), 1e300).tolist()
        for name in ("validation_errors", "validation_spreads")
    )
    best = None if record["best_round"] is None else index(record["best_round"], 0, len(rounds) + 1)
    findings = _findings(record["findings"], len(columns), inputs)
    return ModelParts(target, columns, inputs, settings, family, ensemble, errors, spreads, best, findings)


def _feature(entry: dict[str, Any]) -> Feature:
    format = ColumnFormat(**entry["format"])
    levels, pooled = tuple(entry["levels"]), tuple(entry["pooled"])
    require(format.kind is not None and isinstance(entry["has_missing"], bool))
    require(all(isinstance(text, str) for text in (entry["name"], *levels, *pooled)))
    require(bool(pooled) <= len(levels) <= (limits.LEVELS if format.kind == "category" else 0))
    low, high = numbers(
        [entry["low"], entry["high"]], (2,), 1e15 if format.kind == "date" else 1e150
    ).tolist()
    return Feature(entry["name"], format, entry["has_missing"], low, high, levels, pooled)


def _spread(entry: dict[str, Any], features: int) -> Spread:
    edges = numbers(entry["edges"], (-1,))
    factors = numbers(entry["factors"], (len(edges) + 2,), 1e6)
    require(factors.min() > 0)
    return Spread(index(entry["feature"], 0, features), edges, factors)


def _findings(record: dict[str, Any], features: int, inputs: tuple[Input, ...]) -> SavedFindings:
    verdict = importance = ranges = None
    if own := record["verdict"]:
        verdict = Verdict(number(own["gain"]), number(own["standard_error"]), bool(own["beats_baseline"]))
    if own := record["importance"]:
        rises, errors = (numbers(own[name], (features,)) for name in ("rises", "standard_errors"))
        importance = Importance(rises, errors, np.array(own["real"], bool).reshape(features))
    if own := record["ranges"]:
        predictions, widening = numbers(own["predictions"], (-1,)), None
        if own["widening"]:
            date, last, doubling = own["widening"]
            widening = index(date, 0, features), number(last), number(doubling)
            require(doubling >= 1)
        misses = numbers(own["misses"], (len(predictions), len(LEVELS)))
        floor, ceiling = (None if end is None else number(end) for end in (own["floor"], own.get("ceiling")))
        spreads = tuple(_spread(entry, features) for entry in own.get("spreads", ()))
        ranges = Ranges(predictions, misses, floor, ceiling, bool(own["multiplies"]), widening, spreads)
    bands = {}
    for own in record["bands"]:
        term, widths = (
            tuple(index(j, 0, len(inputs)) for j in own["inputs"]),
            numbers(own["half_widths"], (-1,)),
        )
        grid = numbers(own["grid"], (len(term), len(widths)))
        for one, values in zip((inputs[j] for j in term), grid, strict=True):
            low, high = (0, len(one.levels) - 1) if one.is_category else (one.low, one.high)
            require(((low <= values) & (values <= high)).all())
        bands[term] = Band(grid, widths)
    return SavedFindings(verdict, importance, ranges, bands)
