"""One run of a sampler, drawn a piece at a time so that its memory is bounded."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pacsvm.core.arrays import Floats, blocks
from pacsvm.paper.samplers import independent
from pacsvm.paper.samplers.sampler import PaperSampler
from pacsvm.paper.svm import PaperSvm

HELD_WEIGHTS = 50  # up to this many, a run of the tables is drawn and stored whole
WATCHED_WEIGHTS = 10  # the first ones, whose traces and shapes are looked at
NORMAL_POINTS = np.linspace(-2, 2, 9)
_NORMAL_SHARES = np.array([math.erfc(-point / math.sqrt(2)) / 2 for point in NORMAL_POINTS])


@dataclass(frozen=True)
class Run:
    kl: float
    error: float  # Q_S, from 0/1 errors
    tail_error: float  # Q_S under the inferred reading
    test_error: float | None = None
    normal_gaps: Sequence[float] = ()  # between the draws' distribution functions and N(α, 1)'s


@dataclass(frozen=True)
class Thinning:
    """Keep every ``step``-th draw, and its first ``weights`` weights."""

    step: int
    weights: int


def normal_logpdf(draws: Floats, mean: Floats | float) -> Floats:
    offsets = draws - mean
    squares = np.einsum("ij,ij->i", offsets, offsets)
    log_density: Floats = -(squares + draws.shape[1] * math.log(2 * math.pi)) / 2
    return log_density


def sampled_kl(draws: Floats, log_density: Floats) -> float:
    """Eq. (20): the mean of ln q − ln p over the draws, with the prior p = N(0, I)."""
    return float(np.mean(log_density - normal_logpdf(draws, 0.0)))


def streamed_run(
    sampler: PaperSampler,
    model: PaperSvm,
    pieces: Sequence[slice],
    rho: float,
    rng: np.random.Generator,
    thinnings: Sequence[Thinning],
    tested: PaperSvm | None = None,
) -> tuple[Run, list[Floats]]:
    """The run, with q taken to be N(α, I), and the draws that each thinning keeps."""
    kl, error, tail_error, test_error = 0.0, 0.0, 0.0, 0.0
    (second_rng,) = rng.spawn(1)
    gaps = np.zeros((min(len(model.weights), WATCHED_WEIGHTS), len(NORMAL_POINTS)))
    kept: list[list[Floats]] = [[] for _ in thinnings]
    last = None
    for piece in pieces:
        draws = sampler.draw(model, piece.stop - piece.start, rho, rng, last)
        last, share = draws[-1], len(draws) / pieces[-1].stop
        kl += share * sampled_kl(draws, normal_logpdf(draws, model.weights))
        error += share * float(np.mean(1 - model.accuracy(draws)))
        without_feedback = draws
        if sampler.has_feedback:
            without_feedback = independent.draw(model, len(draws), 0.0, second_rng)
        tail_error += share * float(np.mean(model.tail_error(without_feedback)))
        if tested is not None:
            test_error += share * float(np.mean(1 - tested.accuracy(draws)))
        gaps += share * _normal_gaps(draws, model.weights)
        for parts, thinning in zip(kept, thinnings, strict=True):
            first = -piece.start % thinning.step
            parts.append(draws[first :: thinning.step, : thinning.weights].copy())
    run = Run(kl, error, tail_error, None if tested is None else test_error, gaps.ravel().tolist())
    return run, [np.vstack(parts) for parts in kept]


def tabled_run(
    sampler: PaperSampler, model: PaperSvm, count: int, rho: float, rng: np.random.Generator
) -> tuple[Run, Floats]:
    """A run behind a table like Table III, and the draws that later steps read."""
    dimension = len(model.weights)
    if dimension <= HELD_WEIGHTS:
        pieces, stored = [slice(0, count)], dimension
    else:
        pieces, stored = list(blocks(count, dimension)), WATCHED_WEIGHTS
    if sampler.estimates_density:
        stored = dimension
    elif not sampler.is_chain:
        stored = 0
    run, (draws,) = streamed_run(sampler, model, pieces, rho, rng, [Thinning(1, stored)])
    return run, draws


def _normal_gaps(draws: Floats, weights: Floats) -> Floats:
    """Each watched weight's distribution function, less that of N(α, 1)."""
    offsets = (draws[:, :WATCHED_WEIGHTS] - weights[:WATCHED_WEIGHTS]).T.copy()
    counts = [[np.count_nonzero(own <= point) for point in NORMAL_POINTS] for own in offsets]
    gaps: Floats = np.array(counts) / len(draws) - _NORMAL_SHARES
    return gaps
