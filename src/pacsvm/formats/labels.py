"""Two classes from a column of labels, however they are spelt."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from pacsvm.core.arrays import Array
from pacsvm.core.features import category
from pacsvm.core.screening import listing
from pacsvm.formats.numerals import MARKS, is_missing, parse_number
from pacsvm.formats.sheet import Column, Sheet, fold


def read_labels(sheet: Sheet, column: Column, positive: str | None) -> tuple[Array, list[str]]:
    cells = column.cells
    spellings = Counter(cells)
    _check_present(sheet, column, spellings)
    classes, warnings = _classes(spellings)
    if positive is not None:
        classes = _against_the_rest(classes, positive, column.name)
    counts = Counter(map(classes.__getitem__, cells))
    if len(counts) == 1:
        raise ValueError(
            f"the label column {column.name!r} has only one class, {cells[0]!r}; two are needed"
        )
    if len(counts) > 2:
        rarest = counts.most_common()[-1][0]
        line = sheet.lines[next(row for row, cell in enumerate(cells) if classes[cell] == rarest)]
        found = listing([f"{name!r} ({count:,})" for name, count in counts.most_common()])
        raise ValueError(
            f"the label column {column.name!r} has {len(counts):,} classes: {found}; the rarest, "
            f"{rarest!r}, is first on line {line}. Correct it, set one class against the rest with "
            "--positive, or choose another column with --label"
        )
    is_text = isinstance(next(iter(counts)), str)
    return np.array([classes[cell] for cell in cells], dtype=object if is_text else None), warnings


def _check_present(sheet: Sheet, column: Column, spellings: Counter[str]) -> None:
    """Words like NA and None can name a class, when there is just one other."""
    for cell in spellings:
        could_be_a_class = cell.lower() in ("na", "null") and len(spellings) == 2
        if is_missing(cell) and cell.lower() != "none" and not could_be_a_class:
            raise ValueError(
                f"{sheet.place(column, column.cells.index(cell))}: the label is missing "
                f"({repr(cell) if cell else 'the cell is empty'}); every row needs one"
            )


def _classes(spellings: Counter[str]) -> tuple[dict[str, str | float], list[str]]:
    """The class of each spelling: +1, 1 and 1.0 are one number; Yes, yes and yes. one word."""
    numbers = {cell: number for cell in spellings if (number := _number(cell)) is not None}
    if len(numbers) == len(spellings):
        return dict(numbers), []
    if len(spellings) <= 2:
        return {cell: category(cell) for cell in spellings}, []
    usual: dict[str, str] = {}
    for cell, _ in spellings.most_common():
        usual.setdefault(_key(cell), cell)
    merged = [
        f"{cell!r} as {usual[_key(cell)]!r}" for cell in spellings if usual[_key(cell)] != cell
    ]
    warnings = [f"Read the label {listing(merged)}."] if merged else []
    return {cell: category(usual[_key(cell)]) for cell in spellings}, warnings


def _number(cell: str) -> float | None:
    for mark in MARKS:
        if (value := parse_number(cell, mark)) is not None and abs(value) < 2**53:
            return int(value) if value.is_integer() else value
    return None


def _key(cell: str) -> str:
    number = _number(cell)
    return fold(cell).removesuffix(".") if number is None else str(number)


def _against_the_rest(
    classes: dict[str, str | float], positive: str, column: str
) -> dict[str, str | float]:
    matches: Sequence[str] = [cell for cell in classes if _key(cell) == _key(positive)]
    if not matches:
        known = listing([repr(name) for name in dict.fromkeys(classes.values())], 12)
        raise ValueError(f"--positive {positive!r} is not a class of column {column!r}: {known}")
    if len(set(classes.values())) <= 2:
        return classes
    chosen = classes[matches[0]]
    return {
        cell: str(chosen) if name == chosen else f"not {chosen}" for cell, name in classes.items()
    }
