"""What the fuzzers share. FUZZ_CASES scales their cases, from the usual 200, and FUZZ_SEED picks others."""

import json
import os

JUNK = [None, -1, 0, 1, 3, 300, 10**30, 1e308, float("nan"), "", "x", True, [], {}, [[1]], [0.5]]


def seeds(usual):
    first = 10**6 * int(os.environ.get("FUZZ_SEED", 0))
    return range(first, first + usual * int(os.environ.get("FUZZ_CASES", 200)) // 200)


def with_junk(text, rng):
    """JSON with one value replaced or removed."""
    record = node = json.loads(text)
    while True:
        key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not isinstance(node[key], dict | list) or not node[key] or rng.random() < 0.1:
            break
        node = node[key]
    node[key] = rng.choice(JUNK)
    if rng.random() < 0.2:
        del node[key]
    return json.dumps(record)
