"""A file of labelled rows, ready to certify."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pacsvm.core.arrays import Array
from pacsvm.core.features import Schema, as_features
from pacsvm.core.screening import listing, screen
from pacsvm.formats.atomic import PathLike
from pacsvm.formats.columns import feature_matrix
from pacsvm.formats.labels import read_labels
from pacsvm.formats.libsvm import SparseRows
from pacsvm.formats.numerals import are_quantities, could_be_keys, is_missing, is_number
from pacsvm.formats.sheet import LABEL_NAMES, Column, Sheet, fold
from pacsvm.formats.sources import Dialect, read_source
from pacsvm.formats.text import naming

Columns = str | int | Sequence[str | int]
_UNNAMED = re.compile(r"column 1|unnamed: \d+(\.\d+)?")
_ID_NAME = re.compile(r"(?i:(.*[\W_])?(id|idx|index)|row|rowid|no\.?|nr\.?|#)|.*[a-z](Id|ID)")
_FEWEST_FOR_A_COUNTER = 20


@dataclass(frozen=True, eq=False)
class Dataset:
    """``X`` is a data frame, with its text not yet encoded, or a sparse matrix."""

    X: Any
    y: Array
    warnings: tuple[str, ...]
    _label: str
    _schema: Schema

    def __str__(self) -> str:
        classes, counts = np.unique(self.y, return_counts=True)
        sizes = [f"{name!r} ({n:,})" for name, n in zip(classes.tolist(), counts, strict=True)]
        return (
            f"{len(self.y):,} rows, {self.X.shape[1]:,} features, label column {self._label!r}, "
            f"classes {' and '.join(sizes)}"
        )


def read_dataset(
    path: PathLike,
    *,
    label: str | int | None = None,
    positive: str | float | None = None,
    drop: Columns = (),
    categorical: Columns = (),
    impute: bool = False,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Dataset:
    """Read CSV, TSV, xlsx, ARFF or LIBSVM data, or raise a ValueError that says what is in doubt.

    The options are those of ``pacsvm certify``; see docs/input-files.md. Columns are given by name
    or by number from 1. With ``impute``, a missing number is NaN in ``X``.
    """
    dialect = Dialect(header, separator, decimal, encoding, sheet)
    drop, categorical = ([c] if isinstance(c, str | int) else list(c) for c in (drop, categorical))
    chosen = None if positive is None else str(positive)
    with naming(path):
        source = read_source(path, dialect, [label] if isinstance(label, str) else [], impute)
        if isinstance(source, Sheet):
            dataset = _from_sheet(source, label, chosen, drop, categorical, decimal, impute)
        elif label is not None or categorical:
            raise ValueError("--label and --categorical do not apply to a LIBSVM file")
        else:
            dataset = _from_sparse_rows(source, chosen, drop)
    screening = screen(as_features(dataset.X), dataset.y == dataset.y[0])
    return replace(dataset, warnings=(*dataset.warnings, *screening.warnings))


def _from_sparse_rows(rows: SparseRows, positive: str | None, drop: Sequence[str | int]) -> Dataset:
    column = Column("label", rows.heads)
    y, warnings = read_labels(Sheet([column], rows.lines), column, positive)
    if rows.has_queries:
        warnings.append("qid is not a feature. Rows that share one may not be independent.")
    matrix = rows.matrix.copy()
    for index in drop:
        if not str(index).isdecimal() or not rows.base <= int(index) < matrix.shape[1]:
            raise ValueError(f"--drop {index!r} is not an index of this LIBSVM file")
        matrix.data[matrix.indices == int(index)] = 0
    X = matrix[:, rows.base :]
    if not X.shape[1]:
        raise ValueError("no line has an index:value pair, so there are no features")
    return Dataset(X, y, tuple(warnings), "label", Schema(X.shape[1], index_base=rows.base))


def _from_sheet(
    sheet: Sheet,
    label: str | int | None,
    positive: str | None,
    drop: Sequence[str | int],
    categorical: Sequence[str | int],
    decimal: str | None,
    impute: bool,
) -> Dataset:
    dropped = {sheet.find(column, "--drop") for column in drop}
    as_text = {sheet.find(column, "--categorical") for column in categorical}
    target = _default_label(sheet, dropped) if label is None else sheet.find(label, "--label")
    if target in dropped:
        raise ValueError(f"--drop names the label column, {sheet.names[target]!r}")
    warnings = list(sheet.warnings)
    if not sheet.has_header:
        warnings.append(
            f"No header was found, so line {sheet.lines[0]} is data, and the label is "
            f"{sheet.names[target]}."
        )

    columns = []
    for place, column in enumerate(sheet.columns):
        if place in dropped or place == target:
            continue
        if place in as_text:
            columns.append(replace(column, is_text=True))
        elif reason := _reason_to_leave_out(sheet, column):
            warnings.append(f"Left out {column.name!r}, which is {reason}.")
        else:
            _refuse_identifier(sheet, column)
            columns.append(column)
    if not columns:
        raise ValueError("there is no column besides the label; is the --separator right?")

    labels = sheet.columns[target]
    labels = replace(labels, cells=labels.filled(len(sheet.lines)), rows=None)
    y, label_warnings = read_labels(sheet, labels, positive)
    X = feature_matrix(sheet, columns, decimal, impute)
    kinds = [dtype.kind for dtype in X.dtypes] if isinstance(X, pd.DataFrame) else []
    text_columns = tuple(place for place, kind in enumerate(kinds) if kind != "f")
    names = tuple(column.name for column in columns)
    if text_columns:
        warnings.append(
            f"One-hot encoded, as text: {listing([repr(names[p]) for p in text_columns])}."
        )
    schema = Schema(len(names), names, text_columns, file_columns=tuple(sheet.names))
    return Dataset(X, y, (*warnings, *label_warnings), labels.name, schema)


def _default_label(sheet: Sheet, dropped: set[int]) -> int:
    kept = {p: name for p, name in enumerate(sheet.names) if p not in dropped}
    named = [p for p, name in kept.items() if fold(name).partition(" (column ")[0] in LABEL_NAMES]
    if len(named) > 1:
        candidates = " and ".join(repr(kept[place]) for place in named)
        raise ValueError(f"{candidates} could each be the label; choose one with --label")
    return named[0] if named else max(kept, default=0)


def _reason_to_leave_out(sheet: Sheet, column: Column) -> str | None:
    if column.rows is None and all(map(is_missing, column.cells)):
        return "empty"
    is_unnamed = sheet.has_header and _UNNAMED.fullmatch(fold(column.name))
    if is_unnamed and could_be_keys(column.cells):
        return "an unnamed index"
    return None


def _refuse_identifier(sheet: Sheet, column: Column) -> None:
    """Row numbers and keys can give away the label of a sorted file, and predict nothing."""
    levels, count = set(column.cells), len(sheet.lines)
    if len(levels) < 10 or 2 * len(levels) <= count:
        return
    if all(cell.isdecimal() and len(cell) < 30 for cell in levels):
        span = max(map(int, levels)) - min(map(int, levels)) + 1
        counts_rows = span == len(levels) == count >= _FEWEST_FOR_A_COUNTER
        is_identifier = counts_rows or bool(_ID_NAME.fullmatch(column.name))
    else:
        is_identifier = not any(map(is_number, levels)) and not are_quantities(levels)
    if is_identifier:
        raise ValueError(
            f"{sheet.place(column, 0)}: the column looks like an index or identifier, with "
            f"{len(levels):,} different values in {count:,} rows; leave it out with --drop"
        )
