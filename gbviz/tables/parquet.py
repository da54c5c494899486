"""A Parquet file as a DataFrame, within the limits."""

import re

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from gbviz import limits
from gbviz.errors import InputError
from gbviz.tables.workbook import check_unpacked_size


def read_parquet(data: bytes) -> pd.DataFrame:
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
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
        # pandas saves its unnamed row numbers as a column.
        kept = [i for i, name in enumerate(table.column_names) if not re.match(r"__index_level_\d+__", name)]
        table = table.select(kept).replace_schema_metadata()
        return table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get, date_as_object=False)
    except InputError:
        raise
    except Exception as error:  # damage shows as almost any kind of error
        raise InputError("The Parquet file is damaged or encrypted. Export it again.") from error
