"""Which other columns to propose, where the label column seems to be the wrong one."""

from collections import Counter
from collections.abc import Iterable

from pacsvm.data.labels import class_key, loosely
from pacsvm.data.names import names_an_outcome
from pacsvm.data.numerals import is_missing
from pacsvm.data.raw_table import Column

_SAMPLE = 2000
_AS_NUMBERS = {"true": "1", "false": "0"}


def columns_like(predicted: Column, columns: Iterable[Column]) -> list[str]:
    """The names of those that hold much the same values as the predictions do."""
    answers = _values(predicted)
    return [column.name for column in columns if _are_alike(_values(column), answers)]


def clear_choice(names: list[str]) -> str | None:
    """The only one, or the only one that is named as a label is."""
    if len(names) > 1:
        names = list(filter(names_an_outcome, names))
    return names[0] if len(names) == 1 else None


def share_no_value(label: Column, predicted: Column) -> bool:
    """Every way in which a prediction can spell a class is allowed for."""
    own, answers = (
        {key for cell in column.coded[1] for key in (class_key(cell), _key(cell))}
        for column in (label, predicted)
    )
    return own.isdisjoint(answers)


def _key(cell: str) -> str:
    key = loosely(cell)
    return _AS_NUMBERS.get(key, key)


def _values(column: Column) -> Counter[str]:
    """The rows of each value, in a sample from all over, since a file may be sorted by class."""
    cells = Counter(column.texts[:: max(1, len(column.texts) // _SAMPLE)].to_pylist())
    found = Counter[str]()
    for cell, rows in cells.items():
        if not is_missing(cell):
            found[_key(cell)] += rows
    return found


def _are_alike(values: Counter[str], answers: Counter[str]) -> bool:
    """Each column has the values that they share in a good part of its rows."""
    shared = values.keys() & answers.keys()
    return len(values) > 1 and all(
        3 * sum(rows[value] for value in shared) > rows.total() for rows in (values, answers)
    )
