"""A file of rows to predict, read into the columns that a classifier expects."""

from dataclasses import replace
from typing import Any

import numpy as np

from pacsvm.core.classifier import with_width
from pacsvm.core.features import Schema
from pacsvm.formats.atomic import PathLike
from pacsvm.formats.columns import feature_matrix
from pacsvm.formats.libsvm import SparseRows, usual_but_absent
from pacsvm.formats.sheet import LABEL_NAMES, Column, Sheet, fold, unique_names
from pacsvm.formats.sources import Dialect, read_source
from pacsvm.formats.text import naming


def read_features(path: PathLike, schema: Schema, dialect: Dialect, impute: bool) -> Any:
    """Labels and other extra columns are ignored."""
    with naming(path):
        source = read_source(path, dialect, schema.names or (), impute)
        if isinstance(source, SparseRows):
            return _sparse_features(source, schema)
        names = schema.names or unique_names([""] * schema.width)
        columns = [
            replace(column, name=names[place], is_text=place in schema.text_columns)
            for place, column in enumerate(_matching_columns(source, schema))
        ]
        return feature_matrix(source, columns, dialect.decimal, impute)


def _sparse_features(rows: SparseRows, schema: Schema) -> Any:
    base = rows.base if schema.index_base is None else schema.index_base
    if rows.base < base:
        raise ValueError("the file uses index 0, but the classifier's indices start at 1")
    matrix = rows.matrix[:, base:]
    extra = usual_but_absent(matrix, np.arange(schema.width))
    if extra is not None or (schema.index_base is None and matrix.shape[1] > schema.width):
        raise ValueError(
            f"the file's indices reach {rows.matrix.shape[1] - 1}, but the classifier's run from "
            f"{base} to {schema.width - 1 + base}"
        )
    return with_width(matrix, max(matrix.shape[1], schema.width))


def _matching_columns(sheet: Sheet, schema: Schema) -> list[Column]:
    columns, names, original = list(sheet.columns), schema.names, schema.file_columns
    had_header = names is not None and original != tuple(unique_names([""] * len(original or ())))
    if names is not None and had_header and sheet.has_header:
        by_name = {fold(column.name): column for column in columns} | {c.name: c for c in columns}
        if absent := [name for name in names if name not in by_name and fold(name) not in by_name]:
            raise ValueError(f"the classifier needs column {absent[0]!r}, which the file lacks")
        return [by_name.get(name) or by_name[fold(name)] for name in names]
    if names is not None and original is not None and len(columns) == len(original):
        by_name = dict(zip(original, columns, strict=True))
        return [by_name[name] for name in names]
    if original is None and len(columns) == schema.width + 1:
        named = [place for place, name in enumerate(sheet.names) if fold(name) in LABEL_NAMES]
        del columns[named[0] if named else -1]
    if len(columns) != schema.width or any(fold(column.name) in LABEL_NAMES for column in columns):
        raise ValueError(
            f"the file's {len(sheet.columns)} columns do not match the classifier's "
            f"{schema.width} features"
        )
    return columns
