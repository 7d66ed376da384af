"""Columns that say that a file does not mean what it is taken for."""

import re
import shlex
from collections.abc import Iterator

import numpy as np
import pandas as pd

from pacsvm.certificates.guards.table import Table
from pacsvm.core.arrays import Array, Integers, Mask
from pacsvm.core.findings import Finding, doubt
from pacsvm.data.cells import TextColumn, cited
from pacsvm.data.names import PATH, words_of
from pacsvm.data.screening import constants_and_copies

_TRAINING = re.compile(r"(?<![a-z])(train(ing|val)?|trn|in ?sample|seen)(?![a-z])")
_TESTING = re.compile(
    r"(?<![a-z])(test(ing)?|tst|val(id(ation)?)?|dev|eval(uation)?|(hold|held) ?out|unseen)"
    r"(?![a-z])"
)
_SPLIT_NAME = re.compile(
    r"(.* )?(split|set|subset|dataset|partition|fold|phase|usage|sample)( .*)?"
)
_TRAINING_FLAG = re.compile(
    r"((is|was|in|for|from|used|seen|during) )*(train(ing|ed)?|in ?sample)"
    r"( (set|data|row|flag|mask|split|on))?"
)
_TESTING_FLAG = re.compile(
    r"(is|in) (test|val\w*|eval)( set)?|(is |in )?(hold|held) ?out|test (set|mask)"
)
_COUNT_NAME = re.compile(
    r"n|counts?|cnt|freq(uency)?|occurrences|(n|num|number of) ?(cases|rows|obs|samples)"
)
_YES, _NO = {"1", "true", "yes", "y", "t"}, {"0", "false", "no", "n", "f"}
MOST_VALUES, FEWEST_ROWS = 20, 20  # of whole numbers that are codes; and for a leak
IMPURE = 0.02  # of the errors of guessing, which a column that gives the label away may leave


def training_marks(table: Table) -> Iterator[Finding]:
    """For a model that was fitted elsewhere. Our own fit makes its own split."""
    for column in _categories(table):
        name, values = column.name, column.categories
        values = values[:: max(1, len(values) // 300)].tolist()  # of a path or a key, some will do
        is_training = _marks_training(words_of(name), list(map(words_of, values)))
        if name == PATH:  # where no train is a vehicle
            is_training = np.array([bool(_TRAINING.search(words_of(one))) for one in values])
        if is_training.any():
            others = [value for value, marks in zip(values, is_training, strict=True) if not marks]
            others.sort(key=lambda value: "test" not in value.lower())
            remedy = "Certify only rows that the model never saw"
            if others and len(values) <= MOST_VALUES:
                remedy = f"Select the others, as with --where {shlex.quote(f'{name}={others[0]}')}"
            yield doubt(
                "training_rows", f"column {cited(name)} marks training rows. {remedy}.", name
            )


def _marks_training(name: str, values: list[str]) -> Mask:
    if _TRAINING_FLAG.fullmatch(name) and set(values) <= _YES | _NO:
        return np.isin(values, list(_YES))
    if _TESTING_FLAG.fullmatch(name) and set(values) <= _YES | _NO:
        return np.isin(values, list(_NO))
    is_training, is_testing = (
        np.array([bool(words.search(value)) for value in values], dtype=bool)
        for words in (_TRAINING, _TESTING)
    )
    # A train may be a vehicle, so it takes a telling name, or only tests beside it.
    is_named = _SPLIT_NAME.fullmatch(name) and len(values) <= MOST_VALUES
    is_split = (is_testing & ~is_training).any() and np.mean(is_training | is_testing) > 0.7
    return np.asarray(is_training & bool(is_named or is_split))


def count_columns(table: Table, groups: TextColumn | None) -> Iterator[Finding]:
    """Whole numbers that are named as counts, or that stand beside each cell of a table once."""

    def is_named(name: str) -> bool:
        return table.predicted is not None and bool(_COUNT_NAME.fullmatch(words_of(name)))

    names = [  # a count that the user has called a category, or a group
        column.name
        for column in filter(None, [*table.cells.texts, groups])
        if is_named(column.name) and column.categories.str.isdecimal().all()
    ]
    for place, values in table.whole_columns.items():
        name = table.cells.number_name(place)
        is_a_counter = len(values) >= FEWEST_ROWS and np.all(np.diff(values) == 1)
        if values.min() >= 0 and values.max() > 1 and not is_a_counter:
            is_a_cell = place not in table.counters and _lists_each_cell_once(table, place)
            names += [name] if is_named(name) or is_a_cell else []
    for name in names:
        remedy = f"If so, give --count {shlex.quote(name)}"
        if name in table.cells.stated_categories or (groups is not None and name == groups.name):
            remedy += ", in place of the option that names it now"
        if table.predicted is None:
            remedy = "If so, write a line for each case"
        text = f"column {cited(name)} may hold how many cases each line stands for. {remedy}."
        yield doubt("counts", text, name)


def _lists_each_cell_once(table: Table, count: int) -> bool:
    """Independent rows would repeat a combination, if they filled so many of the possible ones."""
    cells = table.cells
    if len(table) > 100_000 or cells.numbers.shape[1] + len(cells.texts) > 10:
        return False
    if table.predicted is None and table.is_fractional.any():  # measurements, and so no cells
        return False
    columns: list[Array] = [table.classes, *(column.codes for column in cells.texts)]
    columns += [values for place, values in table.whole_columns.items() if place != count]
    columns += [] if table.predicted is None else [table.predicted]
    frame = pd.DataFrame(dict(enumerate(columns)))
    sizes = frame.nunique(dropna=False)
    pairs, possible = len(frame) * (len(frame) - 1) / 2, sizes.astype(float).prod()
    is_full = len(frame) == possible or pairs > 9 * possible
    return bool(sizes.max() < len(frame) and is_full and not frame.duplicated().any())


def leaks(table: Table) -> Iterator[Finding]:
    """Features whose every value belongs to one class, or very nearly."""
    if len(table) < FEWEST_ROWS:
        return
    names = constants_and_copies(table.cells, table.classes)[1]
    for column in _categories(table):
        if (
            column.is_feature
            and column.name not in names
            and _decides_the_class(column.codes, table)
        ):
            names.append(column.name)
    for name in names:
        yield doubt(
            "leak",
            f"column {cited(name)} gives the label away. If it is not known when a prediction is "
            f"needed, leave it out (--drop {shlex.quote(table.cells.drop_key(name))}).",
            name,
        )


def _decides_the_class(codes: Integers, table: Table) -> bool:
    """By the commonest class of the other units with the same value."""
    rows = np.arange(0, len(table), max(1, len(table) // 20_000))
    values, labels = pd.factorize(codes[rows])[0], table.classes[rows]
    classes = int(labels.max()) + 1
    cells = values * classes + labels
    if table.groups is not None:  # a group counts once in each cell
        units = pd.factorize(table.groups[rows])[0]
        cells = np.unique(cells * len(rows) + units) // len(rows)
    filled, counts = np.unique(cells, return_counts=True)
    commonest = np.zeros(values.max() + 1, dtype=np.int64)
    np.maximum.at(commonest, filled // classes, counts)
    errors = len(cells) - commonest.sum() + np.sum(np.bincount(cells // classes) == 1) / 2
    guessing = len(cells) - np.bincount(cells % classes).max()
    return bool(guessing >= FEWEST_ROWS / 2 and errors <= IMPURE * guessing)


def _categories(table: Table) -> Iterator[TextColumn]:
    """Each column of text or of few whole numbers."""
    cells, prose = table.cells, table.cells.prose
    yield from (column for column in cells.texts if column not in prose)
    for place, values in table.whole_columns.items():
        if len(pd.unique(values[:2000])) <= MOST_VALUES:
            codes, found = pd.factorize(values)
            texts = pd.Index([f"{value:g}" for value in found], dtype=str)
            yield TextColumn(cells.number_name(place), codes, texts, place < cells.features)
