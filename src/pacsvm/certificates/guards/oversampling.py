"""Rows that were made from other rows: by SMOTE, or as jittered copies."""

import numpy as np
from scipy import sparse

from pacsvm.certificates.guards.neighbours import column_units, in_units, nearest
from pacsvm.core.arrays import Array, Floats, Integers, Matrix, dense, is_sparse, ranks_within

PROBES, NEIGHBOURS, CLUMP = 300, 20, 60
FEWEST_ROWS, FEWEST_PROBES, FEWEST_COLUMNS = 40, 15, 3
_SIMPLE_FRACTIONS = np.unique([k / n for n in range(1, 11) for k in range(n + 1)])


def oversampling(numbers: Matrix, classes: Integers) -> str | None:
    """What gives it away. The rows must be distinct, and each from a group of its own."""
    if len(classes) < FEWEST_ROWS or numbers.shape[1] < FEWEST_COLUMNS:
        return None
    numbers = _finite_and_compact(numbers)
    units, sizes = column_units(numbers), np.bincount(classes)
    order = np.random.default_rng(0).permutation(len(classes))
    probes = np.union1d(
        order[:PROBES], order[ranks_within(classes[order]) < PROBES // len(sizes) // 3]
    )

    between, jittered, in_line = np.zeros((3, len(probes)), dtype=bool)
    for label in np.unique(classes[probes]):
        own, rows = (
            np.flatnonzero(classes[probes] == label),
            in_units(numbers[classes == label], units),
        )
        points = in_units(numbers[probes[own]], units)
        distances, found = nearest(points, rows, CLUMP + 2)
        for place, probe in enumerate(own):
            is_other = distances[place] > 0
            near = rows[found[place, is_other][:NEIGHBOURS]]
            offsets, used = _offsets(near, points[[place]])
            between[probe] = _lies_between(offsets / units[used])
            in_line[probe] = _are_in_line(offsets)
            jittered[probe] = _is_jittered(distances[place, is_other], offsets, sizes[label])

    # Where every class lies along a curve, both signs arise by nature.
    if _class_shares(in_line, classes[probes]).min() > 0.7:
        return None
    is_common = between.mean() > 0.03 or _class_shares(between, classes[probes]).max() > 0.1
    if between.sum() >= 5 and is_common:
        share = f"{between.mean():.0%}"
        return f"{share} of sampled rows lie between two of their class, as after SMOTE"
    if jittered.mean() > 0.4 or _class_shares(jittered, classes[probes]).max() > 0.6:
        return f"{jittered.mean():.0%} of sampled rows have a near twin, as jittered copies do"
    return None


def _finite_and_compact(numbers: Matrix) -> Matrix:
    if not is_sparse(numbers):
        return numbers if np.isfinite(numbers).all() else np.nan_to_num(numbers)
    used, columns = np.unique(numbers.indices, return_inverse=True)
    shape = numbers.shape[0], max(1, len(used))
    compact = sparse.csr_array((np.nan_to_num(numbers.data), columns, numbers.indptr), shape)
    return compact if shape[1] > 100 else dense(compact)


def _class_shares(flags: Array, classes: Integers) -> Floats:
    counts = np.bincount(classes)
    enough = counts >= FEWEST_PROBES
    return np.bincount(classes, flags)[enough] / counts[enough] if enough.any() else np.zeros(1)


def _offsets(near: Matrix, point: Matrix) -> tuple[Floats, Integers | slice]:
    """From the point to its neighbours, in the columns that any of them uses."""
    used = np.union1d(near.indices, point.indices) if is_sparse(near) else slice(None)
    return dense(near[:, used]) - dense(point[:, used]), used


def _lies_between(given: Floats) -> bool:
    """On the segment between two neighbours, and not at a fraction that a grid would give."""
    # Each column in its local units: a long tail would otherwise shrink it out of sight.
    offsets = given / np.maximum(np.abs(given).max(axis=0, initial=0), 1e-300)
    products = offsets @ offsets.T
    lengths = np.sqrt(products.diagonal())
    opposite = products < -0.995 * np.outer(lengths, lengths)
    for first, second in zip(*np.nonzero(np.triu(opposite)), strict=True):
        start, segment = offsets[first], offsets[second] - offsets[first]
        length = np.linalg.norm(segment)
        share, columns = -start @ segment / length**2, np.sum(np.abs(segment) > length / 100)
        # Chance comes close to a line more easily in few dimensions.
        slack = 0.0005 if columns <= 3 else 0.004 if columns == 4 else 0.012
        is_on_it = np.linalg.norm(start + share * segment) < slack * length
        is_simple = np.abs(share - _SIMPLE_FRACTIONS).min() < 0.002 or not 0.05 < share < 0.95
        if (
            columns >= FEWEST_COLUMNS
            and is_on_it
            and not (is_simple or _are_counts(given[[first, second]]))
        ):
            return True
    return False


def _are_in_line(offsets: Floats) -> bool:
    products = offsets @ offsets.T
    return bool(np.sum(products**2) > 0.9 * np.trace(products) ** 2)


def _are_counts(ends: Floats) -> bool:
    """Whole numbers in exact proportion, as a length and an area can be. Rounding gives none."""
    whole = ends[:, np.all((np.abs(ends - ends.round()) < 1e-6) & (ends != 0), axis=0)]
    ratios = np.sort(whole[0] / whole[1])
    return bool(np.any(np.diff(ratios) < 1e-9))


def _is_jittered(distances: Floats, offsets: Floats, class_size: int) -> bool:
    """It has a twin far closer than its fifteenth neighbour, or is in one of many clumps."""
    if len(distances) < 15 or np.sum(np.abs(offsets[0]) > distances[0] / 100) < FEWEST_COLUMNS:
        return False
    clump = distances[: max(2, class_size // 4)]
    return bool(10 * distances[0] < distances[14] or np.any(3 * clump[:-1] < clump[1:]))
