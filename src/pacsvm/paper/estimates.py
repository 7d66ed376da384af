"""KL, Q_S and Q_D: the rows of Tables III and IV."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pacsvm.core.arrays import Floats
from pacsvm.core.bounds import theorem1_bound
from pacsvm.paper.model import Model


@dataclass(frozen=True)
class Row:
    """Means and variances over the runs. A row without numbers has a ``note`` that says why."""

    method: str
    kl: float | None = None
    kl_var: float | None = None
    qs: float | None = None
    qd_paper: float | None = None
    qd_paper_var: float | None = None
    qd_theorem: float | None = None
    qd_theorem_var: float | None = None
    note: str = ""


def normal_logpdf(draws: Floats, mean: Floats | float) -> Floats:
    offsets = draws - mean
    squares = np.einsum("ij,ij->i", offsets, offsets)
    log_density: Floats = -(squares + draws.shape[1] * math.log(2 * math.pi)) / 2
    return log_density


def sampled_kl(draws: Floats, log_density: Floats) -> float:
    """Eq. (20): the mean of ln q − ln p over the draws, with the prior p = N(0, I)."""
    return float(np.mean(log_density - normal_logpdf(draws, 0.0)))


def sampled_row(
    method: str, model: Model, runs: Iterable[tuple[Floats, Floats | None]], delta: float
) -> Row:
    """Each run is its draws and their log density, or None where q is taken to be N(α, I)."""
    results = []
    for draws, log_density in runs:
        if log_density is None:
            log_density = normal_logpdf(draws, model.weights)
        kl = sampled_kl(draws, log_density)
        qs = float(np.mean(1 - model.accuracy(draws)))
        bounds = [theorem1_bound(qs, kl, n, delta) for n in (len(draws), len(model.signs))]
        results.append([kl, qs, *bounds])
    kl, qs, paper, theorem = np.mean(results, axis=0).tolist()
    kl_var, _, paper_var, theorem_var = np.var(results, axis=0, ddof=1).tolist()
    return Row(method, kl, kl_var, qs, paper, paper_var, theorem, theorem_var)


def empty_row(method: str, model: Model, limit: int) -> Row:
    reason = f"{len(model.weights)} support vectors exceed the configured limit of {limit}"
    return Row(method, note=reason)
