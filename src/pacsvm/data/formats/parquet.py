"""Parquet, whose columns come with their types."""

from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from pacsvm.data.limits import check_limit
from pacsvm.data.names import unique_names
from pacsvm.data.raw_table import Column, RawTable, text_array


def read_parquet(file: IO[bytes]) -> RawTable:
    """Its "lines" are the numbers of its rows."""
    try:
        reader = pyarrow.parquet.ParquetFile(file)
        size = reader.metadata
        check_limit("lines", size.num_rows)
        check_limit("columns", size.num_columns)
        check_limit("cells", size.num_rows * size.num_columns)
        parts = map(size.row_group, range(size.num_row_groups))
        check_limit("bytes, once unpacked", sum(part.total_byte_size for part in parts))
        table = reader.read(use_threads=False)
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"this Parquet file is damaged or cut short ({error})") from None
    if not table.num_rows:
        raise ValueError("the file has no data rows")
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    columns = [
        _column(name, cells.combine_chunks(), "ignore" if name in index else None)
        for name, cells in zip(unique_names(table.column_names), table.columns, strict=True)
    ]
    return RawTable(columns, np.arange(1, table.num_rows + 1))


def _column(name: str, cells: Any, role: str | None) -> Column:
    kind, types = cells.type, pa.types
    if types.is_integer(kind) or types.is_floating(kind):
        return Column(name, cells, False, role)
    if types.is_nested(kind) or types.is_binary(kind) or types.is_large_binary(kind):
        cells = text_array(["" if cell is None else str(cell) for cell in cells.to_pylist()])
    texts = pc.utf8_trim_whitespace(pc.fill_null(cells.cast(pa.string()), ""))
    if types.is_boolean(kind):  # as pandas writes them to a CSV file
        texts = pc.utf8_capitalize(texts)
    is_text = True if types.is_dictionary(kind) else False if types.is_decimal(kind) else None
    return Column(name, texts, is_text, role)
