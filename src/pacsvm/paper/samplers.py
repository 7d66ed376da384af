"""The samplers of methods B–E. Each maps (model, count, ρ, generator) to a (count, weights) array.

The chains loop over plain Python floats: that is quicker here than loading a compiler in every job.
"""

import math
from collections.abc import Callable
from operator import add

import numpy as np

from pacsvm.core.arrays import Floats, blocks
from pacsvm.paper.model import Model

Sampler = Callable[[Model, int, float, np.random.Generator], Floats]


def independent(model: Model, count: int, rho: float, rng: np.random.Generator) -> Floats:
    """Draws from N(α, I)."""
    return model.weights + rng.standard_normal((count, len(model.weights)))


def random_walk(model: Model, count: int, rho: float, rng: np.random.Generator) -> Floats:
    """Metropolis with target N(α, I), eq. (14)–(15), from α."""
    dimension = len(model.weights)
    steps = rng.standard_normal((count, dimension)) * (2.38 / math.sqrt(dimension))
    allowances = 2 * rng.standard_exponential(count)  # −2 ln U
    moved = np.zeros(count, dtype=bool)
    offset, energy = [0.0] * dimension, 0.0
    for block in blocks(count, dimension, cells=100_000):
        moves = zip(steps[block].tolist(), allowances[block].tolist(), strict=True)
        for time, (step, allowance) in enumerate(moves, block.start):
            proposal = list(map(add, offset, step))
            proposed_energy = math.hypot(*proposal) ** 2
            if proposed_energy - energy < allowance:
                offset, energy, moved[time] = proposal, proposed_energy, True
    return model.weights + np.cumsum(steps * moved[:, None], axis=0)


def refined(model: Model, count: int, rho: float, rng: np.random.Generator) -> Floats:
    """Algorithm 1, with a proposal that preserves N(α, I). Its law is ∝ Acc(a)·N(a; α, I)."""
    noise = rng.standard_normal((count, len(model.weights))) * math.sqrt(1 - rho**2)
    uniforms = rng.random(count)
    if rho == 0:
        return _accept_independent(model, model.weights + noise, uniforms)
    return accuracy_chain(model, rho, noise, uniforms)


def accuracy_chain(model: Model, rho: float, noise: Floats, uniforms: Floats) -> Floats:
    """From α, propose α + ρ(a − α) + noise and accept by the ratio of accuracies, eq. (16)."""
    design = model.signs[:, None] * model.gram
    floors = -model.signs * (model.gram @ model.weights + model.intercept)
    offsets = np.empty_like(noise)
    offset, correct = np.zeros_like(model.weights), np.count_nonzero(floors < 0)
    for time, uniform in enumerate(uniforms.tolist()):
        proposal = rho * offset + noise[time]
        proposed = np.count_nonzero(design @ proposal > floors)
        if uniform * correct <= proposed:
            offset, correct = proposal, proposed
        offsets[time] = offset
    return model.weights + offsets


def _accept_independent(model: Model, proposals: Floats, uniforms: Floats) -> Floats:
    """`accuracy_chain` at ρ = 0, where all the proposals can be scored beforehand."""
    states = np.vstack([model.weights, proposals])
    accuracies = model.accuracy(states).tolist()
    current, path = 0, []
    for proposal, uniform in enumerate(uniforms.tolist(), 1):
        if uniform * accuracies[current] <= accuracies[proposal]:
            current = proposal
        path.append(current)
    return states[path]


SAMPLERS: dict[str, Sampler] = {"B": independent, "C": random_walk, "D": refined, "E": refined}
