"""Check what the user says about the rows against the traces that a model leaves."""

from collections import Counter

import numpy as np
from scipy import sparse
from scipy.special import bdtrc

from pacsvm.core.arrays import Array, Matrix, dense, is_sparse
from pacsvm.core.features import as_features
from pacsvm.core.kernels import Kernel
from pacsvm.core.screening import row_digests

_PRECISION = 1e-6  # svm-train keeps eight digits of a support vector, and svm-scale six
_CANDIDATES = 200
_LEVEL = 1e-3


def among(vectors: Matrix, rows: Matrix) -> Array:
    """Whether each vector is one of the rows, up to rounding."""
    if is_sparse(vectors) != is_sparse(rows):
        vectors, rows = sparse.csr_array(vectors), sparse.csr_array(rows)
    # Equal rows have nearly equal projections, which leaves few candidates to compare in full.
    units = dense(abs(rows).max(axis=0)).ravel()
    direction = np.random.default_rng(0).uniform(1, 2, len(units)) / np.where(units > 0, units, 1)
    keys = rows @ direction
    order = np.argsort(keys)
    centres, slack = vectors @ direction, _PRECISION * (abs(vectors) @ direction)
    firsts = np.searchsorted(keys[order], centres - slack)
    lasts = np.minimum(np.searchsorted(keys[order], centres + slack, "right"), firsts + _CANDIDATES)
    found = np.zeros(vectors.shape[0], dtype=bool)
    for place in np.flatnonzero(lasts > firsts):
        candidates = rows[order[firsts[place] : lasts[place]]]
        copies = vectors[np.full(candidates.shape[0], place)]
        differs = abs(candidates - copies) > _PRECISION * abs(copies)
        found[place] = (differs.sum(axis=1) == 0).any()
    return found


def check_unseen(support: Matrix, rows: Matrix) -> list[str]:
    """Refuse if more support vectors are among the rows than natural repeats would put there."""
    hits, vectors = int(among(support, rows).sum()), support.shape[0]
    if not hits:
        return []
    # A fresh row repeats one of these about as often as they repeat each other (Good–Turing).
    # Support vectors are not a random sample, so each is allowed two such chances.
    counts = Counter(row_digests(as_features(rows)))
    chance = 1 - (sum(count == 1 for count in counts.values()) / rows.shape[0]) ** 2
    overlap = f"{hits:,} of the model's {vectors:,} support vectors are among the rows"
    if bdtrc(hits - 1, vectors, chance) < _LEVEL:
        raise ValueError(f"{overlap}, more than repeats explain: these rows are not unseen")
    return [f"{overlap}. Repeats in the data can explain that, but check that the rows are unseen."]


def training_doubts(support: Matrix, rows: Matrix) -> list[str]:
    """Signs that the model's inputs went through a step that was fitted to them."""
    doubts = []
    if absent := int((~among(support, rows)).sum()):
        doubts.append(
            f"{absent:,} of the model's {support.shape[0]:,} support vectors are not found among "
            "the rows; it may have been trained on a scaled copy, or on other data."
        )
    if _look_scaled(rows):
        doubts.append(
            "every column has the same range or spread, as after svm-scale or a scaler that was "
            "fitted on these rows."
        )
    return doubts


def gamma_warnings(kernel: Kernel, rows: Matrix) -> list[str]:
    """A γ given as a number can still have been computed from the rows."""
    variance = (rows * rows).mean() - rows.mean() ** 2
    if kernel.name == "linear" or abs(kernel.gamma * rows.shape[1] * variance - 1) > _PRECISION:
        return []
    return [
        'The model\'s γ equals the one that gamma="scale" computes from these rows. If that is '
        "where it came from, the kernel was not listed beforehand, and the bound is an estimate."
    ]


def _look_scaled(rows: Matrix) -> bool:
    lows, highs = dense(rows.min(axis=0)).ravel(), dense(rows.max(axis=0)).ravel()
    varies = highs > lows
    values = rows.data if is_sparse(rows) else rows
    if not varies.any() or np.isin(values, [-1, 0, 1]).all():
        return False
    means = np.ravel(rows.mean(axis=0))[varies]
    squares = np.ravel((rows * rows).mean(axis=0))[varies]
    is_standard = np.allclose(means, 0, atol=1e-4) and np.allclose(
        squares, 1, atol=1e-3 + 1 / rows.shape[0]
    )
    reaches = np.maximum(-lows, highs)[varies]
    return is_standard or np.allclose(reaches, 1, rtol=_PRECISION, atol=0)
