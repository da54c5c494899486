"""Labels to the levels of a category."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gbviz.tables.cells import contains, matches
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.labels import label_key, same_answers
from gbviz.tables.notes import listed, quoted
from gbviz.tables.parsed import Parsed

RESPELT = "Spellings of one label merged"
_FEW = 12


def read_category(labels: pa.Array, codes: np.ndarray, missing: np.ndarray, told: ColumnFormat) -> Parsed:
    """Row i holds labels[codes[i]], and `labels` are in order of first appearance.

    Spellings of one label become one level, which takes the commonest of them. Y and Yes do too,
    unless `told` says that these are labels, or which of them to merge.
    """
    kept = np.flatnonzero(~missing)
    counts = np.bincount(codes, minlength=len(labels))[kept]
    spellings = labels.take(kept)
    if matches(spellings, r"-?\d+(?:\.\d+)?").all():  # 3.0 in a file is the label of the number 3
        spellings = pc.replace_substring_regex(spellings, r"\.0+$", "")
    level = (spellings if told.as_written else _keys(spellings)).dictionary_encode().indices.to_numpy()
    by_count = np.lexsort((-counts, level))
    names = spellings.take(by_count[np.diff(level[by_count], prepend=-1) > 0])

    remarks = {}
    renamed = pc.not_equal(spellings, names.take(level)).to_numpy(zero_copy_only=False)
    if renamed.any():
        first = int(renamed.argmax())
        example = f"{quoted(spellings[first].as_py())} into {quoted(names[level[first]].as_py())}"
        more = f" and {renamed.sum() - 1:,} more" if renamed.sum() > 1 else ""
        remarks[RESPELT] = example + more
    merged = told.merged
    if merged is None and told.kind is None and not told.as_written and len(names) <= _FEW:
        merged = same_answers(names.to_pylist()) or None
    if merged:
        names, moved, done = _merge(names, merged, str if told.as_written else label_key)
        level = moved[level]
        if done:
            remarks["Labels merged"] = listed(
                [f"{quoted(label)} into {quoted(into)}" for label, into in done]
            )
    level_of = np.full(len(labels), -1, dtype=np.int32)
    level_of[kept] = level
    values = pd.Categorical.from_codes(level_of[codes], pd.Index(pd.array(names, dtype="str")))
    return Parsed(values, ColumnFormat("category", merged=merged, as_written=told.as_written), remarks)


def _merge(
    names: pa.Array, merged: tuple[tuple[str, str], ...], key_of: Callable[[str], str]
) -> tuple[pa.Array, np.ndarray, list[tuple[str, str]]]:
    """The names that are left, where each of the old ones went, and the pairs that applied."""
    into = {key_of(label): other for label, other in merged}
    old = names.to_pylist()
    spelt = {key_of(name): name for name in old}
    new = [spelt.get(key_of(into[key]), into[key]) if key in into else name for key, name in spelt.items()]
    encoded = pa.array(new, pa.string()).dictionary_encode()
    done = [(name, other) for name, other in zip(old, new, strict=True) if name != other]
    return encoded.dictionary, encoded.indices.to_numpy(), done


def _keys(labels: pa.Array) -> pa.Array:
    """`label_key` of every label. For plain ASCII that is lower case, which spares a million calls."""
    odd = contains(labels, r"[^ -~]|  |\.$")
    keys = pa.array([label_key(label) for label in labels.filter(odd).to_pylist()], labels.type)
    return pc.replace_with_mask(pc.ascii_lower(labels), odd, keys)
