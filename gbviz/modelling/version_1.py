"""Model files of format version 1, rewritten as version 2."""

from typing import Any

import numpy as np

from gbviz.boosting.terms.sigmoids import PARAMETERS

UNSEEN_BIT = 255


def from_version_1(old: dict[str, Any]) -> dict[str, Any]:
    target, features, errors = old["target"], old["features"], old["validation_errors"]
    classes = [] if target["positive"] is None else [target["positive"], target["negative"]]
    with_basis = [j for j, feature in enumerate(features) if feature["basis"]]
    return old | {
        "target": {"name": target["name"], "positive": target["positive"], "classes": classes},
        "features": [feature | {"parts": []} for feature in features],
        "bases": [_basis(j, features[j]) for j in with_basis],
        "start": [old["start"]],
        "rounds": [_round(entry, features, with_basis) for entry in old["rounds"]],
        "validation_spreads": [],
        "best_round": int(np.argmin(errors)) if errors else None,
        "findings": {"verdict": None, "importance": None, "ranges": None, "bands": []},
    }


def _basis(j: int, feature: dict[str, Any]) -> dict[str, Any]:
    slots = list(range(len(feature["levels"]))) if feature["format"]["kind"] == "category" else None
    return feature["basis"] | {
        "input": j,
        "has_missing": feature["has_missing"],
        "period": 0,
        "look_back": 0,
        "slots": slots,
    }


def _round(old: dict[str, Any], features: list[dict[str, Any]], with_basis: list[int]) -> dict[str, Any]:
    if old["kind"] == "tree":
        return old | {"nodes": [_node(node, features) for node in old["nodes"]]}
    if old["kind"] == "sigmoid":
        return old | {"input": old["feature"]} | {name: [old[name]] for name in PARAMETERS}
    feature = features[old["feature"]]
    kind = "levels" if feature["levels"] else "line" if feature["basis"]["extrapolates"] else old["kind"]
    return old | {
        "kind": kind,
        "basis": with_basis.index(old["feature"]),
        "coefficients": [old["coefficients"]],
    }


def _node(old: dict[str, Any], features: list[dict[str, Any]]) -> dict[str, Any]:
    node = old | {"value": [old["value"]], "weight": old["rows"], "input": old.get("feature")}
    if "right_levels" in old:
        bits = np.unpackbits(np.frombuffer(bytes.fromhex(old["right_levels"]), np.uint8), bitorder="little")
        sides = [*bits[: len(features[old["feature"]]["levels"])], bits[UNSEEN_BIT]]
        node["right_levels"] = np.packbits(sides, bitorder="little").tobytes().hex()
    return node
