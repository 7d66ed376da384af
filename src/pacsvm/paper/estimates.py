"""KL, Q_S and Q_D: the rows of Tables III and IV."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from pacsvm.core.arrays import Floats
from pacsvm.paper.diagnostics import Mixing
from pacsvm.paper.svm import PaperSvm
from pacsvm.paper.theorem import theorem1_bound


@dataclass(frozen=True)
class TableRow:
    """Means and variances over the runs. A ``note`` says why they are absent, or unreliable."""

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
    method: str, model: PaperSvm, runs: Iterable[tuple[Floats, Floats | None]], delta: float
) -> TableRow:
    """Each run is its draws and their log density, or None where q is taken to be N(α, I)."""
    results = []
    for draws, log_density in runs:
        if log_density is None:
            log_density = normal_logpdf(draws, model.weights)
        results.append((sampled_kl(draws, log_density), float(np.mean(1 - model.accuracy(draws)))))
    return row_of_runs(method, results, len(draws), len(model.signs), delta)


def row_of_runs(
    method: str, runs: Iterable[tuple[float, float]], draws: int, rows: int, delta: float
) -> TableRow:
    """From each run's KL and Q_S."""
    results = [
        [kl, qs, *(theorem1_bound(qs, kl, n, delta) for n in (draws, rows))] for kl, qs in runs
    ]
    kl, qs, paper, theorem = np.mean(results, axis=0).tolist()
    kl_var, _, paper_var, theorem_var = np.var(results, axis=0, ddof=1).tolist()
    return TableRow(method, kl, kl_var, qs, paper, paper_var, theorem, theorem_var)


def flagged(rows: Iterable[TableRow], mixings: Iterable[Mixing]) -> list[TableRow]:
    """With a note on each row whose chain has not mixed."""
    flags = {mixing.method: mixing.flag for mixing in mixings}
    return [replace(row, note=row.note or flags.get(row.method, "")) for row in rows]


def empty_row(method: str, model: PaperSvm, limit: int) -> TableRow:
    reason = f"{len(model.weights)} support vectors exceed the configured limit of {limit}"
    return TableRow(method, note=reason)
