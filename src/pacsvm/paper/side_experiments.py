"""The side experiments behind the audit."""

from dataclasses import dataclass

import numpy as np

from pacsvm.core.arrays import Floats
from pacsvm.paper.exact_kl import exact_run
from pacsvm.paper.samplers.refined import accuracy_chain
from pacsvm.paper.svm import PaperSvm


@dataclass(frozen=True, eq=False)
class SideExperiments:
    walk_steps: Floats
    walk_distances: Floats  # of the literal random walk from α, after those numbers of steps
    exact_kls: Floats  # of method F's runs
    exact_errors: Floats  # their Q_S


def run_side_experiments(
    model: PaperSvm, draws: int, runs: int, rng: np.random.Generator
) -> SideExperiments:
    # Algorithm 1 read literally: a symmetric unit step, which is the proposal at ρ = 1.
    noise = rng.standard_normal((draws, len(model.weights)))
    walk = accuracy_chain(model, 1.0, noise, rng.random(draws), model.weights)
    steps = np.unique(np.geomspace(1, draws, 200).round().astype(int))
    distances = np.linalg.norm(walk[steps - 1] - model.weights, axis=1)
    exact = np.array([(r.kl, r.error) for r in (exact_run(model, draws, rng) for _ in range(runs))])
    return SideExperiments(steps.astype(float), distances, exact[:, 0], exact[:, 1])
