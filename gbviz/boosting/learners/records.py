"""Fitted learners as JSON values. Reading checks every index, since compiled code does not."""

from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any

import numpy as np

from gbviz import limits
from gbviz.boosting.learners.base import Weak
from gbviz.boosting.learners.basis import POWERS, Basis
from gbviz.boosting.learners.curves import Curve
from gbviz.boosting.learners.sigmoids import Sigmoid
from gbviz.boosting.learners.trees import NODE, Tree
from gbviz.modelling.features import Feature


def require(condition: Any) -> None:
    if not condition:
        raise ValueError("inconsistent model file")


def numbers(values: Any, shape: tuple[int, ...], largest: float = 1e150) -> np.ndarray:
    array = np.array(values)
    require(array.dtype.kind in "if" and array.shape == shape and (np.abs(array) <= largest).all())
    return array.astype(float)


def basis_record(basis: Basis) -> dict[str, Any]:
    return {
        "knots": basis.knots.tolist(),
        "degree": basis.degree,
        "extrapolates": basis.extrapolates,
        "average": basis.average.tolist(),
    }


def basis_from_record(record: dict[str, Any], column: Feature) -> Basis:
    knots, degree = numbers(record["knots"], (len(record["knots"]),)), record["degree"]
    require(type(degree) is int and 0 <= degree < POWERS and (np.diff(knots) >= 0).all())
    if column.is_category:
        require(degree == len(knots) == 0)
    else:
        require(2 <= len(knots) - 2 * degree <= limits.KNOTS + 2)
    basis = Basis(column, knots, degree, bool(record["extrapolates"]))
    require((np.diff(basis.breaks) > 0).all())
    basis.set_average(numbers(record["average"], (basis.size,)))
    return basis


def to_record(weak: Weak) -> dict[str, Any]:
    if isinstance(weak, Curve):
        return {"kind": "curve", "feature": weak.feature, "coefficients": weak.coefficients.tolist()}
    if isinstance(weak, Sigmoid):
        return {"kind": "sigmoid", **asdict(weak)}
    assert isinstance(weak, Tree)
    return {"kind": "tree", "nodes": [_node_record(weak, at) for at in range(len(weak.nodes))]}


def from_record(record: dict[str, Any], columns: Sequence[Feature], bases: dict[int, Basis]) -> Weak:
    if record["kind"] == "tree":
        return _tree(record["nodes"], columns)
    feature = _index(record["feature"], 0, len(columns))
    if record["kind"] == "curve":
        return Curve(feature, bases[feature], numbers(record["coefficients"], (bases[feature].size,)))
    require(record["kind"] == "sigmoid" and record["scale"] > 0)
    names = [field.name for field in fields(Sigmoid)[1:]]
    return Sigmoid(feature, *numbers([record[name] for name in names], (len(names),)).tolist())


def _index(value: Any, low: int, high: int) -> int:
    require(type(value) is int and low <= value < high)
    return value


def _node_record(tree: Tree, at: int) -> dict[str, Any]:
    threshold, value, gain, rows, feature, left, missing_right, is_category, levels = tree.nodes[at].item()
    record = {"value": value, "rows": rows}
    if left == at:
        return record
    record |= {"feature": feature, "left": left, "gain": gain, "missing_right": missing_right}
    if is_category:
        return record | {"right_levels": levels.tobytes().hex()}
    return record | {"threshold": threshold if threshold < np.inf else None}


def _tree(records: list[dict[str, Any]], columns: Sequence[Feature]) -> Tree:
    require(3 <= len(records) < 128 and "left" in records[0])
    nodes, no_levels = [], np.zeros(32, np.uint8)
    for at, record in enumerate(records):
        value, rows = record["value"] + 0.0, _index(record["rows"], 1, 2**32)
        if "left" not in record:
            nodes.append((np.inf, value, 0.0, rows, 0, at, False, False, no_levels))
            continue
        feature = _index(record["feature"], 0, len(columns))
        left = _index(record["left"], at + 1, len(records) - 1)
        threshold, levels = np.inf, no_levels
        if is_category := columns[feature].is_category:
            levels = np.frombuffer(bytes.fromhex(record["right_levels"]), np.uint8).reshape(32)
        elif record["threshold"] is not None:
            threshold = record["threshold"] + 0.0
        require(0 < record["gain"] < np.inf and isinstance(record["missing_right"], bool))
        missing_right = record["missing_right"]
        nodes.append(
            (threshold, value, record["gain"], rows, feature, left, missing_right, is_category, levels)
        )
    tree = Tree(np.array(nodes, NODE))
    numbers(tree.nodes["value"], (len(nodes),))
    require(not np.isnan(tree.nodes["threshold"]).any())
    return tree
