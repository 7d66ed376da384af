"""The side experiments behind the audit."""

import math
from dataclasses import dataclass

import numpy as np

from pacsvm.core.arrays import Floats
from pacsvm.paper.estimates import normal_logpdf
from pacsvm.paper.model import Model
from pacsvm.paper.samplers import accuracy_chain, independent

IMPORTANCE_BATCHES = 20


@dataclass(frozen=True, eq=False)
class Evidence:
    walk_steps: Floats
    walk_distances: Floats  # of the literal random walk from α, after those numbers of steps
    true_kl: float  # of the refined chain's stationary law
    true_kl_error: float  # one standard error


def gather_evidence(model: Model, draws: int, rng: np.random.Generator) -> Evidence:
    # Algorithm 1 read literally: a symmetric unit step, which is the proposal at ρ = 1.
    noise = rng.standard_normal((draws, len(model.weights)))
    walk = accuracy_chain(model, 1.0, noise, rng.random(draws))
    steps = np.unique(np.geomspace(1, draws, 200).round().astype(int))
    distances = np.linalg.norm(walk[steps - 1] - model.weights, axis=1)
    batches = [_importance_kl(model, draws, rng) for _ in range(IMPORTANCE_BATCHES)]
    error = np.std(batches, ddof=1) / math.sqrt(IMPORTANCE_BATCHES)
    return Evidence(steps.astype(float), distances, float(np.mean(batches)), float(error))


def _importance_kl(model: Model, count: int, rng: np.random.Generator) -> float:
    """KL(q ‖ N(0, I)) for q ∝ Acc(a)·N(a; α, I), from weighted draws of N(α, I)."""
    draws = independent(model, count, 0.0, rng)
    accuracy = model.accuracy(draws)
    draws, ratios = draws[accuracy > 0], accuracy[accuracy > 0] / accuracy.mean()
    log_ratios = np.log(ratios) + normal_logpdf(draws, model.weights) - normal_logpdf(draws, 0.0)
    return float(ratios @ log_ratios / count)
