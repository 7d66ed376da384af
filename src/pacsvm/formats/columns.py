"""Decide whether each column holds numbers or text, and refuse what is in doubt."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from pacsvm.core.arrays import Array, Floats
from pacsvm.formats.limits import check_limit
from pacsvm.formats.numerals import MARKS, are_quantities, is_missing, parse_column, parse_number
from pacsvm.formats.sheet import Column, Sheet

WIDE = 500  # a sparse file with more columns than this stays sparse


def feature_matrix(
    sheet: Sheet, columns: Sequence[Column], decimal: str | None, impute: bool
) -> Any:
    """A data frame, or a sparse matrix for a wide sparse file of numbers."""
    count = len(sheet.lines)
    if len(columns) > WIDE and all(_is_sparse_number(column) for column in columns):
        columns = [replace(column, is_text=False) for column in columns]
        values = np.concatenate(_interpret(sheet, columns, decimal, impute))
        rows = np.concatenate([np.array(column.rows, dtype=np.int64) for column in columns])
        starts = np.cumsum([0, *(len(column.cells) for column in columns)])
        return sparse.csc_array((values, rows, starts), shape=(count, len(columns))).tocsr()
    check_limit("cells", count * len(columns))
    columns = [replace(column, cells=column.filled(count), rows=None) for column in columns]
    arrays = _interpret(sheet, columns, decimal, impute)
    return pd.DataFrame({c.name: array for c, array in zip(columns, arrays, strict=True)})


def _is_sparse_number(column: Column) -> bool:
    if column.rows is None or column.default != "0":
        return False
    return not column.is_text or set(column.cells) <= {"0", "1"}


def _interpret(
    sheet: Sheet, columns: Sequence[Column], decimal: str | None, impute: bool
) -> list[Array]:
    marks = MARKS if decimal is None else (decimal,)
    readings = [{} if column.is_text else _readings(column, marks) for column in columns]
    evident = {mark for reading in readings if len(reading) == 1 for mark in reading}
    arrays: list[Array] = []
    for column, reading in zip(columns, readings, strict=True):
        if reading:
            values = _choose(sheet, column, reading, evident)
            _check_values(sheet, column, values, impute)
            arrays.append(values)
        else:
            if not column.is_text:
                _check_text(sheet, column, marks)
            arrays.append(np.array(column.cells, dtype=object))
    return arrays


def _readings(column: Column, marks: Sequence[str]) -> dict[str, Floats]:
    parsed = {mark: parse_column(column.cells, mark) for mark in marks}
    return {mark: values for mark, values in parsed.items() if values is not None}


def _choose(
    sheet: Sheet, column: Column, reading: dict[str, Floats], evident: Collection[str]
) -> Floats:
    """Settle 1.234 and 1,234 by the other columns, but never in favour of thousands."""
    first, *others = reading.values()
    if not others or np.array_equal(first, others[0], equal_nan=True):
        return first
    cell = int(np.argmax(np.abs(first - others[0]) > 0))
    written = {mark for mark in MARKS for text in column.cells if mark in text}
    assumed = set(evident) or (set() if sheet.separator == ";" else {"."})
    if len(written) == 1 and written == assumed:
        return reading[written.pop()]
    raise ValueError(
        f"{sheet.place(column, cell)}: {column.cells[cell]!r} may be {first[cell]:g} or "
        f"{others[0][cell]:g}; name the decimal mark with --decimal . or --decimal ,"
    )


def _check_values(sheet: Sheet, column: Column, values: Floats, impute: bool) -> None:
    bad = np.isinf(values) if impute else ~np.isfinite(values)
    if bad.any():
        cell = int(bad.argmax())
        place, text = sheet.place(column, cell), column.cells[cell]
        if np.isinf(values[cell]):
            raise ValueError(f"{place}: {text!r} is too large a number")
        raise ValueError(
            f"{place}: a number is missing ({repr(text) if text else 'the cell is empty'}); "
            "certify with --impute to fill in such gaps"
        )


def _check_text(sheet: Sheet, column: Column, marks: Sequence[str]) -> None:
    present = [cell for cell in dict.fromkeys(column.cells) if not is_missing(cell)]
    numbers = max(({c for c in present if parse_number(c, m) is not None} for m in marks), key=len)
    words = [cell for cell in present if cell not in numbers]
    if column.is_text is False:
        place = sheet.place(column, column.cells.index(words[0]))
        raise ValueError(f"{place}: {words[0]!r} is not a number, as the column should hold")
    if numbers:
        word, number = words[0], next(cell for cell in present if cell in numbers)
        cell = column.cells.index(word if len(words) <= len(numbers) else number)
        could_be_header = cell == 0 and not sheet.has_header
        raise ValueError(
            f"{sheet.place(column, cell)}: the column mixes numbers ({number!r}) and text "
            f"({word!r}); correct it, or use --categorical or --drop"
            + ("; if the line is a header, use --header" if could_be_header else "")
        )
    if are_quantities(words):
        raise ValueError(
            f"{sheet.place(column, column.cells.index(words[0]))}: values like {words[0]!r} are "
            "numbers with other signs attached; remove those, or use --categorical or --drop"
        )
