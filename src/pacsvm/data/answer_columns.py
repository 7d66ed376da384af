"""A file's columns of predictions, scores, a rival's answers and subgroups."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pacsvm.core.arrays import Floats, Integers, Mask
from pacsvm.core.wording import quote
from pacsvm.data.answers import (
    EXPECTED,
    Subgroups,
    answers_of,
    finite_scores,
    pass_word,
    rival_is_right,
    subgroups_of,
)
from pacsvm.data.columns import Typing, type_columns
from pacsvm.data.labels import class_named
from pacsvm.data.names import LABEL_NAMES, fold, names_the_truth
from pacsvm.data.numerals import is_missing, is_number
from pacsvm.data.options import ReadingOptions
from pacsvm.data.raw_table import Column, RawTable
from pacsvm.data.refusal import Problem
from pacsvm.data.roles import LIKELY_CLASSES, Labelled, Roles, gap_in


@dataclass(frozen=True, eq=False)
class AnswerColumns:
    predicted: Integers | None = None
    scores: Floats | None = None
    score_type: type[np.floating] = np.float64
    rival_is_right: Mask | None = None
    subgroups: Subgroups | None = None
    warnings: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def read_answers(
    table: RawTable, roles: Roles, labelled: Labelled, options: ReadingOptions
) -> AnswerColumns:
    found = AnswerColumns()
    fields: dict[str, Any] = {}
    readers = {
        "predicted": (roles.predicted, _answers),
        "rival_is_right": (roles.against, _rival),
        "scores": (roles.score, _scores),
        "subgroups": (roles.by, _subgroups),
    }
    for name, (place, read) in readers.items():
        if place is not None:
            column = table.columns[place].filled(len(table.lines))
            result = gap_in(table, column, "", None) or read(table, column, labelled, options)
            if isinstance(result, Problem):
                found.problems.append(result)
            else:
                fields[name] = result[0]
                found.warnings.extend(result[1])
    kind = pa.null() if roles.score is None else table.columns[roles.score].cells.type
    if pa.types.is_floating(kind):
        fields["score_type"] = kind.to_pandas_dtype()
    return replace(found, **fields)


Read = tuple[Any, list[str]] | Problem


def _answers(table: RawTable, column: Column, labelled: Labelled, options: ReadingOptions) -> Read:
    codes, spellings = column.coded
    if table.names[-1] == EXPECTED and class_named(str(labelled.y[0]), spellings) is None:
        return np.ones_like(codes), []  # every row failed
    try:
        return answers_of(spellings, codes, labelled.places, options.abstain)
    except ValueError as error:
        return Problem(f"column {column.name!r}: {error}")


def _rival(table: RawTable, column: Column, labelled: Labelled, options: ReadingOptions) -> Read:
    found = _answers(table, column, labelled, options)
    if isinstance(found, Problem):
        return found
    gaps = [cell for cell in column.coded[1] if is_missing(cell) and cell != options.abstain]
    try:
        has_gaps = any(class_named(cell, list(labelled.places)) is None for cell in gaps)
        is_right = rival_is_right(found[0], labelled.codes, has_gaps)
    except ValueError as error:
        return Problem(f"column {column.name!r}: {error}")
    return is_right, [f"For the rival: {text}" for text in found[1]]


def _scores(table: RawTable, column: Column, labelled: Labelled, options: ReadingOptions) -> Read:
    is_percent = pa.types.is_string(column.cells.type) and _are_percentages(column)
    if is_percent:
        column = replace(column, cells=pc.utf8_rtrim(column.cells, "% \xa0"))
    typed = type_columns(table, [replace(column, is_text=None)], Typing(options.decimal, True))
    values = typed.X.iloc[:, 0] if isinstance(typed.X, pd.DataFrame) and typed.X.size else None
    if values is not None and values.dtype.kind == "f" and not values.isna().any():
        if typed.problems:
            problem = typed.problems[0]
            return Problem(problem.text) if problem.option == "--drop" else problem
        scores = finite_scores(values.to_numpy())
        if is_percent:  # rounded, so that 19.7% is the very number 0.197
            return np.round(scores / 100, 14), [
                "The scores are percentages, so 20% is read as 0.2."
            ]
        return scores, []
    cell = next((c for c in column.coded[1] if is_missing(c) or not is_number(c)), None)
    if cell is None:
        return Problem(f"column {column.name!r}: the scores mix decimal points and commas")
    place = table.place(column, column.first(cell))
    if is_number(cell.rstrip("% \xa0")):
        return Problem(f"{place}: the score {quote(cell)} is a percentage, and others are not")
    what = "is missing" if is_missing(cell) else f"{quote(cell)} is no number"
    return Problem(f"{place}: the score {what}; every row needs one")


def _are_percentages(column: Column) -> bool:
    """All of them, but for any gap, which gets its own message."""
    if not column.cells[0].as_py().endswith("%"):
        return False
    return all(cell.endswith("%") or is_missing(cell) for cell in column.coded[1])


def _subgroups(
    table: RawTable, column: Column, labelled: Labelled, options: ReadingOptions
) -> Read:
    stated = {table.names[table.find(key, "--categorical")] for key in options.categorical}
    is_stated = column.name in stated
    try:
        return subgroups_of(
            column.coded[1], column.coded[0], column.name, is_stated or column.is_verbatim
        )
    except ValueError as error:
        return Problem(str(error))


def with_expected_results(table: RawTable, options: ReadingOptions) -> RawTable:
    """A column of passes and fails needs no labels beside it: every row should have passed."""
    if options.predicted is None or options.label is not None or options.score is not None:
        return table
    results = table.columns[table.find(options.predicted, "--predicted")]
    if len(results.coded[1]) > LIKELY_CLASSES or not (
        word := pass_word(results.coded[1], options.positive)
    ):
        return table
    keys = (options.by, options.group, options.against, options.predicted, *options.drop)
    taken = {table.find(key, "the column") for key in keys if key is not None}
    for column in (column for place, column in enumerate(table.columns) if place not in taken):
        values = pc.unique(column.texts[:2000]).to_pylist()
        is_named = column.role == "label" or fold(column.name) in LABEL_NAMES
        is_alike = set(map(fold, values)) & set(map(fold, results.coded[1]))
        is_likely = options.positive is not None and len(values) <= LIKELY_CLASSES
        if is_named or names_the_truth(column.name) or is_alike or is_likely:
            return table
    cells = pa.array([word]).take(np.zeros(len(table.lines), dtype=np.int32))
    note = f"There is no label column, so every row counts as right if it is {quote(word)}."
    expected = Column(EXPECTED, cells, role="label")
    return replace(table, columns=[*table.columns, expected], warnings=[*table.warnings, note])
