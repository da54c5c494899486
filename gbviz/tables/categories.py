"""Labels to the levels of a category."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gbviz.tables.cells import contains, matches
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.labels import label_key
from gbviz.tables.notes import quoted
from gbviz.tables.parsed import Parsed


def read_category(labels: pa.Array, codes: np.ndarray, missing: np.ndarray) -> Parsed:
    """Row i holds labels[codes[i]], and `labels` are in order of first appearance.

    Spellings of one label become one level, which takes the commonest of them.
    """
    kept = np.flatnonzero(~missing)
    counts = np.bincount(codes, minlength=len(labels))[kept]
    spellings = labels.take(kept)
    if matches(spellings, r"-?\d+(?:\.\d+)?").all():  # 3.0 in a file is the label of the number 3
        spellings = pc.replace_substring_regex(spellings, r"\.0+$", "")
    level = _keys(spellings).dictionary_encode().indices.to_numpy()
    by_count = np.lexsort((-counts, level))
    names = spellings.take(by_count[np.diff(level[by_count], prepend=-1) > 0])

    remarks = {}
    renamed = pc.not_equal(spellings, names.take(level)).to_numpy(zero_copy_only=False)
    if renamed.any():
        first = int(renamed.argmax())
        example = f"{quoted(spellings[first].as_py())} into {quoted(names[level[first]].as_py())}"
        more = f" and {renamed.sum() - 1:,} more" if renamed.sum() > 1 else ""
        remarks["Spellings of one label merged"] = example + more
    level_of = np.full(len(labels), -1, dtype=np.int32)
    level_of[kept] = level
    values = pd.Categorical.from_codes(level_of[codes], pd.Index(pd.array(names, dtype="str")))
    return Parsed(values, ColumnFormat("category"), remarks)


def _keys(labels: pa.Array) -> pa.Array:
    """`label_key` of every label. For plain ASCII that is lower case, which spares a million calls."""
    odd = contains(labels, r"[^ -~]|  |\.$")
    keys = pa.array([label_key(label) for label in labels.filter(odd).to_pylist()], labels.type)
    return pc.replace_with_mask(pc.ascii_lower(labels), odd, keys)
