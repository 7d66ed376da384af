"""Plain MCMC. It loops over Python floats, which is quicker than loading a compiler in each job."""

import math
from operator import sub

import numpy as np

from pacsvm.core.arrays import Floats, blocks
from pacsvm.paper.svm import PaperSvm


def draw(
    model: PaperSvm, count: int, rho: float, rng: np.random.Generator, start: Floats | None = None
) -> Floats:
    """Metropolis with target N(α, I), eq. (14)–(15)."""
    dimension = len(model.weights)
    steps = rng.standard_normal((count, dimension)) * (2.38 / math.sqrt(dimension))
    allowances = 2 * rng.standard_exponential(count)  # −2 ln U
    moved = np.zeros(count, dtype=bool)
    start = model.weights if start is None else start
    offset = tuple((start - model.weights).tolist())
    energy = math.hypot(*offset) ** 2
    for block in blocks(count, dimension, cells=100_000):
        backs = zip(*(-steps[block]).T.tolist(), strict=True)  # as tuples, which math.dist wants
        moves = zip(backs, allowances[block].tolist(), strict=True)
        for time, (back, allowance) in enumerate(moves, block.start):
            proposed_energy = math.dist(offset, back) ** 2  # most proposals need not be built
            if proposed_energy - energy < allowance:
                offset, energy = tuple(map(sub, offset, back)), proposed_energy
                moved[time] = True
    return start + np.cumsum(steps * moved[:, None], axis=0)
