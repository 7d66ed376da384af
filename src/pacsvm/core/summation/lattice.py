"""The sums through a lattice: spread the points on it, filter each axis, and read the points back.

Spreading and reading are linear in the points. The few outside the lattice, or whose error bound
exceeds the budget, are summed directly, which is not.
"""

import math

import numpy as np

from pacsvm.core.arrays import Array, Floats, Integers, blocks
from pacsvm.core.summation.stencils import CHUNK, WIDTH, add_directly, gather, spread
from pacsvm.core.summation.window import SPACING, window

# Shares of any point's total, for the lattice and for far pairs. The rest of 1e-5 is for rounding.
LATTICE_BUDGET, DIRECT_BUDGET = 7e-6, 1e-6
# By dimension, the share of points beyond each face of the lattice. Nodes cost more in four.
TRIMMED = {3: 0.0001, 4: 0.0015}
# Past these, summing pairs is quicker or needs less memory.
FEWEST_POINTS, NODES_PER_POINT, MOST_NODES, MOST_DIRECT = 5000, 300, 100_000_000, 0.03
_BAND = 18  # rows of a filter in one matrix product
_FLOOR = 1e-14  # in place of zero, so that no product is a slow subnormal number


def lattice_sums(points: Floats, weights: Floats) -> Floats | None:
    count, dimension = points.shape
    if dimension not in TRIMMED or count < FEWEST_POINTS:
        return None
    low, high = np.quantile(points, [TRIMMED[dimension], 1 - TRIMMED[dimension]], axis=0)
    spans = ((high - low) / SPACING).astype(np.int64) + 1
    if math.prod((spans + WIDTH - 1).tolist()) > min(NODES_PER_POINT * count, MOST_NODES):
        return None

    # Points on the lattice come first: by slab, and within it by neighbourhood.
    places = (points - low) / SPACING
    cells = np.floor(places).astype(np.int64)
    outside = ((cells < 0) | (cells >= spans)).any(axis=1)
    coarse = np.clip(cells, 0, spans - 1) // ([1] + [WIDTH] * (dimension - 1))
    order = np.argsort(np.ravel_multi_index((outside, *coarse.T), (2, *spans)))
    inside = order[: count - outside.sum()]
    cells = cells[inside]
    points, weights, sums = points[order], weights[order], np.zeros(count)
    masses = weights[: len(inside)]
    sums[: len(inside)] = _transform(cells, places[inside] - cells, masses, spans + WIDTH - 1)

    trusted = np.zeros(count, dtype=bool)
    trusted[: len(inside)] = _error_bounds(cells, masses) <= LATTICE_BUDGET * sums[: len(inside)]
    targets = np.flatnonzero(~trusted)
    if len(targets) > MOST_DIRECT * count:
        return None
    columns, starts = np.ascontiguousarray(points.T), np.arange(0, count, CHUNK)
    boxes = np.minimum.reduceat(columns, starts, 1), np.maximum.reduceat(columns, starts, 1)
    reach = math.log2(weights.sum() / DIRECT_BUDGET)  # every total is at least 1
    add_directly(columns, weights, boxes, reach, targets, outside[order], trusted, sums)
    result = np.empty(count)
    result[order] = sums
    return result


def _transform(cells: Integers, fractions: Floats, weights: Floats, sizes: Integers) -> Floats:
    """The points must be sorted by their first cell."""
    windows = window().weights(fractions)
    filters = [_toeplitz(window().taps, size) for size in sizes]
    corners = np.ravel_multi_index(tuple(cells.T[1:]), sizes[1:])
    edges = np.searchsorted(cells[:, 0], np.arange(1 - WIDTH, sizes[0] + 1))
    touching = [slice(edges[number], edges[number + WIDTH]) for number in range(sizes[0])]

    shape = [1, *sizes[1:]][-3:]
    lattice = np.empty((sizes[0], math.prod(shape)), dtype=np.float32)
    slab = np.empty(shape)  # many small terms need float64
    front, back = np.empty((2, *shape), dtype=np.float32)
    for number, part in enumerate(touching):
        slab.fill(_FLOOR)
        spread(slab, number - cells[part, 0], corners[part], windows[part], weights[part])
        front[...] = slab
        np.matmul(front.reshape(-1, shape[2]), filters[-1], out=back.reshape(-1, shape[2]))
        result = lattice[number].reshape(shape)
        if len(sizes) == 3:
            _filter_banded(back, filters[1], result)
        else:
            _filter_banded(back, filters[2], front)
            _filter_banded(front.reshape(shape[0], -1), filters[1], result.reshape(shape[0], -1))
    for block in blocks(lattice.shape[1], len(lattice), cells=100_000):
        _filter_banded(lattice[:, block].copy(), filters[0], lattice[:, block])

    sums = np.zeros(len(cells))
    for number, part in enumerate(touching):
        values = lattice[number].reshape(shape)
        gather(values, number - cells[part, 0], corners[part], windows[part], sums[part])
    return sums


def _error_bounds(cells: Integers, weights: Floats) -> Array:
    """Bound each point's error from the mass in blocks of two cells a side.

    A product of factors is off by at most the sum, over the axes, of that axis's error times the
    other axes' ceilings.
    """
    sizes = cells.max(axis=0) // 2 + 1
    flat = np.ravel_multi_index(tuple(cells.T // 2), sizes)
    ceiling = np.bincount(flat, weights, sizes.prod()).astype(np.float32) + _FLOOR
    error = np.zeros_like(ceiling)
    for size in sizes:
        errors, ceilings = (
            _toeplitz(table, 2 * size).reshape(size, 2, size, 2).max(axis=(1, 3))
            for table in (window().errors, window().ceilings)
        )
        error = _filter_first_axis(error, ceilings) + _filter_first_axis(ceiling, errors)
        ceiling = _filter_first_axis(ceiling, ceilings)
    bounds: Array = error.ravel()[flat]
    return bounds


def _toeplitz(table: Floats, size: int) -> Array:
    apart = np.abs(np.subtract.outer(np.arange(size), np.arange(size)))
    matrix: Array = np.pad(table, (0, size))[apart].astype(np.float32)
    return matrix


def _filter_first_axis(values: Array, matrix: Array) -> Array:
    """That axis then becomes the last, so filtering each in turn restores their order."""
    return values.reshape(len(matrix), -1).T @ matrix


def _filter_banded(values: Array, matrix: Array, out: Array) -> None:
    """Filter the last axis but one, skipping the zeros away from the matrix's diagonal."""
    reach = len(window().taps) - 1
    for block in blocks(len(matrix), 1, cells=_BAND):
        near = slice(max(0, block.start - reach), block.stop + reach)
        np.matmul(matrix[block, near], values[..., near, :], out=out[..., block, :])
