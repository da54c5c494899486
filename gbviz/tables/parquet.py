"""A Parquet file as a DataFrame, within the limits."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from gbviz import limits
from gbviz.errors import InputError
from gbviz.tables.workbook import check_unpacked_size


def read_parquet(data: bytes) -> pd.DataFrame:
    try:
        file = pq.ParquetFile(pa.BufferReader(data), coerce_int96_timestamp_unit="us")
        about = file.metadata
        limits.check_shape(about.num_rows, about.num_columns)
        check_unpacked_size(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)))
        batches, size = [], 0
        # In small batches, because a value stored once may stand in every row.
        for batch in file.iter_batches(batch_size=2048, use_threads=False):
            batches.append(batch)
            size += sum(getattr(column, "indices", column).nbytes for column in batch.columns)
            check_unpacked_size(size)
        table = pa.Table.from_batches(batches, file.schema_arrow)
        table.validate(full=True)
        limits.check_shape(table.num_rows, table.num_columns)
        return _frame(table)
    except InputError:
        raise
    except Exception as error:  # damage shows as almost any kind of error
        raise InputError("The Parquet file is damaged or encrypted. Export it again.") from error


def _frame(table: pa.Table) -> pd.DataFrame:
    """The index that pandas saved comes first, unless it is only row numbers."""
    about = table.schema.pandas_metadata or {}
    periods = {
        c["field_name"]: c["numpy_type"] for c in about.get("columns", []) if "period[" in c["numpy_type"]
    }
    index, others = [], []
    for entry in about.get("index_columns", []):
        if isinstance(entry, dict) and entry["name"] is not None:  # a range is saved as its ends
            index.append(
                pd.Series(entry["start"] + entry["step"] * np.arange(len(table)), name=str(entry["name"]))
            )
    for name, stored in zip(table.column_names, table.columns, strict=True):
        column = _series(stored, periods.get(name))
        if name not in about.get("index_columns", []) and not name.startswith("__index_level_"):
            others.append(column.rename(name))
        elif not name.startswith("__index_level_"):
            index.append(column.rename(name))
        elif column.dtype.kind not in "iu":
            index.append(column.rename("Index"))
    return pd.concat(index + others, axis=1) if index or others else pd.DataFrame()


def _series(column: pa.ChunkedArray, period: str | None) -> pd.Series:
    if period:
        numbers = pa.chunked_array([getattr(chunk, "storage", chunk) for chunk in column.chunks], pa.int64())
        ordinals = numbers.fill_null(np.iinfo(np.int64).min).to_numpy()
        return pd.Series(pd.arrays.PeriodArray(ordinals, dtype=pd.api.types.pandas_dtype(period)))
    if pa.types.is_decimal(column.type):
        text = column.cast(pa.string())  # whole ones may be identifiers, too long for a float
        column = text.cast(pa.float64()) if column.type.scale else text
    elif pa.types.is_time(column.type):
        column = column.cast(pa.time64("ns")).cast(pa.int64()).cast(pa.duration("ns"))
    return column.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get, date_as_object=False)
