"""Signs that the rows undercut a certificate's assumptions, and a hash that identifies them."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from pacsvm.core.arrays import Array, blocks, dense, is_sparse
from pacsvm.core.features import Features

NOTABLE_REPEATS, RARE_CLASS = 0.05, 0.1
FEWEST_FOR_A_COPY = 20  # with fewer rows, a column can match the label by chance


@dataclass(frozen=True)
class Screening:
    data_hash: str
    repeated_share: float
    majority_error: float
    warnings: tuple[str, ...]


def screen(features: Features, positive: Array) -> Screening:
    """``positive`` marks the rows of one class."""
    digests = [
        digest + bytes([label])
        for digest, label in zip(row_digests(features), positive.tolist(), strict=True)
    ]
    count = len(digests)
    repeats = count - len(set(digests))
    minority = int(min(positive.sum(), count - positive.sum()))
    warnings = list(_column_warnings(features, positive))
    if repeats > NOTABLE_REPEATS * count:
        warnings.append(
            f"{repeats:,} of {count:,} rows are duplicates of an earlier row. Natural repeats are "
            "fine; copied or oversampled rows make the bound falsely tight."
        )
    if minority < RARE_CLASS * count:
        warnings.append(
            f"The classes are imbalanced: the minority has {minority:,} of {count:,} rows. The "
            "bound is on the overall error, and says little about that class."
        )
    data_hash = hashlib.sha256(b"".join(digests)).hexdigest()
    return Screening(data_hash, repeats / count, minority / count, tuple(warnings))


def row_digests(features: Features) -> Iterator[bytes]:
    """Equal rows have equal digests, whether they are stored sparse or dense."""
    numbers = features.numbers
    for block in blocks(len(features), 100 if is_sparse(numbers) else numbers.shape[1]):
        part = sparse.csr_array(numbers[block])
        values = np.where(np.isnan(part.data), np.nan, part.data)  # one bit pattern for NaN
        cells = np.column_stack([part.indices, values]).astype("<f8").tobytes()
        edges = (16 * part.indptr.astype(np.int64)).tolist()
        for row, texts in enumerate(features.texts[block].tolist()):
            content = cells[edges[row] : edges[row + 1]] + ascii(texts).encode()
            yield hashlib.blake2b(content, digest_size=16).digest()


def _column_warnings(features: Features, positive: Array) -> Iterator[str]:
    schema, numbers = features.schema, features.numbers
    candidates = np.arange(numbers.shape[1])
    if is_sparse(numbers):  # a column that copies the label is non-zero throughout one class
        filled = np.bincount(numbers.indices, minlength=numbers.shape[1])
        candidates = np.flatnonzero(
            np.isin(filled, [positive.sum(), (~positive).sum(), len(positive)])
        )
    constant: list[str] = []
    copies: list[str] = []
    for block in blocks(len(candidates), len(positive)):
        is_constant, is_copy = _classify(dense(numbers[:, candidates[block]]), positive)
        constant += map(schema.number_name, candidates[block][is_constant])
        copies += map(schema.number_name, candidates[block][is_copy])
    for column, texts in zip(schema.text_columns, features.texts.T, strict=True):
        is_constant, is_copy = _classify(pd.factorize(texts)[0][:, None], positive)
        constant += [schema.name(column)] * int(is_constant[0])
        copies += [schema.name(column)] * int(is_copy[0])

    if constant:
        yield f"Constant, and so of no use: {_columns(constant)}."
    if copies and len(positive) >= FEWEST_FOR_A_COPY:
        yield (
            f"A copy of the label: {_columns(copies)}. The bound holds only for future rows that "
            "give the label away too."
        )


def _classify(columns: Array, positive: Array) -> tuple[Array, Array]:
    """Which columns have one value, and which have one value for each class."""
    is_constant = (columns == columns[0]).all(axis=0)
    follows = [(part == part[:1]).all(axis=0) for part in (columns[positive], columns[~positive])]
    return is_constant, follows[0] & follows[1] & ~is_constant


def _columns(names: Sequence[str]) -> str:
    return f"column{'s' * (len(names) > 1)} {listing(names)}"


def listing(items: Sequence[str], most: int = 6) -> str:
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest
