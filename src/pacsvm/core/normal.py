"""Φ for jobs that last under a second, of which importing SciPy's would take a quarter."""

import math
from functools import cache

import numpy as np

from pacsvm.core.arrays import Floats

_PER_UNIT, _REACH = 1024, 8  # nodes; beyond them Φ is 0 or 1 to 1e-15


@cache
def _nodes() -> tuple[Floats, Floats]:
    """Φ and its density at each node."""
    nodes = np.arange(-_REACH * _PER_UNIT, _REACH * _PER_UNIT + 1) / _PER_UNIT
    values = np.array([math.erfc(-node / math.sqrt(2)) / 2 for node in nodes.tolist()])
    return values, np.exp(-(nodes**2) / 2) / math.sqrt(2 * math.pi)


def normal_cdf(points: Floats) -> Floats:
    """Within 1e-11, by Taylor's series to second order around the nearest node."""
    clipped = np.clip(points, -_REACH, _REACH)
    scaled = np.rint(clipped * _PER_UNIT)
    places, nearest = scaled.astype(np.intp) + _REACH * _PER_UNIT, scaled / _PER_UNIT
    (values, densities), steps = _nodes(), clipped - nearest
    cdf: Floats = values.take(places) + densities.take(places) * steps * (1 - nearest * steps / 2)
    return cdf
