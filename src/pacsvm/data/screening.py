"""One look at the rows: a hash that identifies them, their repeats, and what deserves a warning."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse

from pacsvm.core.arrays import Array, Integers, blocks, dense, is_sparse
from pacsvm.core.features import Features
from pacsvm.core.wording import counted, listing, quoted
from pacsvm.data.names import are_dates, names_a_time

if TYPE_CHECKING:
    from pacsvm.data.dataset import Dataset

NOTABLE_REPEATS, RARE_CLASS, TINY_CLASS = 0.05, 0.2, 2  # RARE_CLASS is of an even share
FEWEST_FOR_A_COPY = 20  # with fewer rows, a column can match the label by chance


@dataclass(frozen=True, eq=False)
class Screening:
    data_hash: str
    distinct: Integers  # the rows that repeat no earlier one
    repeated_share: float  # not counting repeats within a group
    warnings: tuple[str, ...]


def screen(dataset: "Dataset") -> Screening:
    digests, groups = row_digests(dataset.features), dataset.group_codes
    codes = pd.factorize(dataset.codes)[0]  # as they first occur, so that spelling does not count
    keys = pd.factorize(digests[:, :8].copy().view(np.uint64)[:, 0] + codes.astype(np.uint64))[0]
    distinct = np.flatnonzero(~pd.Series(keys).duplicated())
    count = len(keys) if groups is None else len(pd.unique(groups * len(keys) + keys))
    repeats = 0 if dataset.predicted is not None else count - len(distinct)

    warnings = [*_class_warnings(dataset), *_time_warnings(dataset)]
    if dataset.predicted is None:
        warnings = [*_column_warnings(dataset.features, codes), *warnings]
    if repeats > NOTABLE_REPEATS * count:
        warnings.append(
            f"{repeats:,} of {count:,} rows are duplicates of an earlier row. Natural repeats are "
            "fine; copied or oversampled rows make the bound falsely tight."
        )
    return Screening(_data_hash(digests, codes, groups), distinct, repeats / count, tuple(warnings))


def row_digests(features: Features) -> Array:
    """Sixteen bytes a row. Equal rows have equal digests, whether they are sparse or dense."""
    numbers, digests = features.numbers, bytearray()
    for block in blocks(len(features), 100 if is_sparse(numbers) else numbers.shape[1]):
        part = sparse.csr_array(numbers[block])
        values = np.where(np.isnan(part.data), np.nan, part.data)  # one bit pattern for NaN
        cells = np.column_stack([part.indices, values]).astype("<f8").tobytes()
        edges = (16 * part.indptr.astype(np.int64)).tolist()
        for row, texts in enumerate(features.texts[block].tolist()):
            content = cells[edges[row] : edges[row + 1]] + ascii(texts).encode()
            digests += hashlib.blake2b(content, digest_size=16).digest()
    return np.frombuffer(digests, np.uint8).reshape(-1, 16)


def _data_hash(digests: Array, codes: Integers, groups: Integers | None) -> str:
    """Part of the saved format: the same rows must keep their hash."""
    digest = hashlib.sha256(np.column_stack([digests, codes == 0]).tobytes())
    for more in (codes if codes.max() > 1 else None, groups):
        digest.update(b"" if more is None else more.astype("<i8").tobytes())
    return digest.hexdigest()


def _class_warnings(dataset: "Dataset") -> Iterator[str]:
    counts, labels = np.bincount(dataset.codes), dataset.classes.tolist()
    if len(tiny := np.flatnonzero(counts <= TINY_CLASS)):
        rows = np.flatnonzero(counts[dataset.codes] <= TINY_CLASS)
        places = (f"{labels[dataset.codes[row]]!r} ({dataset.place(int(row))})" for row in rows)
        yield (
            f"Of the {len(labels):,} classes, {len(tiny):,} with only a row or two may be a typo: "
            f"{listing(places, 12)}."
        )
    if counts.min() < RARE_CLASS * counts.mean():
        yield (
            f"The classes are imbalanced: the minority, {labels[counts.argmin()]!r}, has "
            f"{counts.min():,} of {counted(counts.sum(), 'row')}. The overall bound says little "
            "about that class."
        )


def _time_warnings(dataset: "Dataset") -> Iterator[str]:
    if names := [name for name, values in dataset.named_columns.items() if _is_time(name, values)]:
        yield (
            f"Column {quoted(names)} holds dates or times. Rows in time order are not independent, "
            "and the bound does not cover a future that drifts away from them."
        )


def _is_time(name: str, values: Any) -> bool:
    if values.dtype.kind not in "biuf":
        return values.dtype.kind == "M" or are_dates(values[:200].dropna().astype(str).tolist())
    # Seconds since 1970, or 20261231. Smaller numbers may well be durations.
    return names_a_time(name) and bool(values[:200].dropna().gt(19_000_000).all())


def _column_warnings(features: Features, codes: Integers) -> Iterator[str]:
    schema, numbers, counts = features.schema, features.numbers, np.bincount(codes)
    candidates = np.arange(numbers.shape[1])
    if is_sparse(numbers):  # a column that copies the label is zero in one class at most
        filled = np.bincount(numbers.indices, minlength=numbers.shape[1])
        candidates = np.flatnonzero(np.isin(filled, [len(codes), *(len(codes) - counts)]))
    firsts = np.flatnonzero(~pd.Series(codes).duplicated())
    constant: list[str] = []
    copies: list[str] = []
    for block in blocks(len(candidates), len(codes), cells=20_000_000):
        chosen = candidates[block] if is_sparse(numbers) else block
        is_constant, is_copy = _classify(dense(numbers[:, chosen]), codes, firsts)
        constant += map(schema.number_name, candidates[block][is_constant])
        copies += map(schema.number_name, candidates[block][is_copy])
    for column, texts in zip(schema.text_columns, features.texts.T, strict=True):
        is_constant, is_copy = _classify(pd.factorize(texts)[0][:, None], codes, firsts)
        constant += [schema.name(column)] * int(is_constant[0])
        copies += [schema.name(column)] * int(is_copy[0])

    if constant:
        yield f"Constant, and so of no use: {_columns(constant)}."
    if copies and len(codes) >= FEWEST_FOR_A_COPY:
        yield (
            f"A copy of the label: {_columns(copies)}. The bound holds only for future rows that "
            "give the label away too."
        )


def _classify(columns: Array, codes: Integers, firsts: Integers) -> tuple[Array, Array]:
    """Which columns have one value, and which have a value of its own for each class."""
    each = columns[firsts]
    follows = (columns == each[codes]).all(axis=0)
    steps = np.diff(np.sort(each, axis=0), axis=0) != 0
    return follows & ~steps.any(axis=0), follows & steps.all(axis=0)


def _columns(names: Sequence[str]) -> str:
    return f"column{'s' * (len(names) > 1)} {listing(names)}"
