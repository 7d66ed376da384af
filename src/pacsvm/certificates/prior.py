"""What the prior part alone decides: the kernel, C, the SVM f₀ and the temperature."""

import math
from dataclasses import dataclass, replace

import numpy as np

from pacsvm.certificates.progress import Progress, silent
from pacsvm.core.arrays import Floats, Matrix, is_sparse
from pacsvm.core.bounds import kl_inverse
from pacsvm.core.kernels import Kernel
from pacsvm.core.machine import KernelMachine, count_errors
from pacsvm.core.solver import fit_machine, solve

COSTS = (0.3, 1.0, 10.0, 100.0)
WIDTHS = (0.1, 0.3, 1.0, 3.0)  # γ times the total variance, which standardising makes the width
FOLDS, VALIDATED_ROWS = 3, 1000
ITERATIONS_PER_ROW = 100  # any f₀ gives a valid bound, so the solver may stop early


@dataclass(frozen=True, eq=False)
class Prior:
    machine: KernelMachine
    cost: float
    error: float  # cross-validated, and clipped to [1/(2n), ½]

    def temperature(self, count: int, delta: float) -> float:
        """The λ that would be best if the bound part's error equalled the cross-validated one."""
        risk = min(kl_inverse(self.error, (0.7 - math.log(delta)) / count), 1 - 1e-9)
        return math.log(risk * (1 - self.error) / (self.error * (1 - risk)))


def fit_prior(rows: Matrix, signs: Floats, kernel_name: str, progress: Progress = silent) -> Prior:
    """The rows must be in random order. Rows too poor to cross-validate get fixed parameters."""
    unit = 1 / (_total_variance(rows) or 1)
    kernel, cost, error = Kernel(kernel_name, unit, coef0=1.0), 1.0, 0.5
    some_rows, some_signs = rows[:VALIDATED_ROWS], signs[:VALIDATED_ROWS]
    if rows.shape[1] and min(np.sum(some_signs > 0), np.sum(some_signs < 0)) >= FOLDS:
        widths = (1.0,) if kernel_name == "linear" else WIDTHS
        scores = {}
        for done, width in enumerate(widths):
            progress("Choosing the kernel", done / len(widths))
            candidate = replace(kernel, gamma=width * unit)
            gram = candidate.matrix(some_rows, some_rows)
            for candidate_cost, margins in zip(COSTS, _validate(gram, some_signs), strict=True):
                scores[candidate, candidate_cost] = _soft_errors(margins), count_errors(margins)
        kernel, cost = min(scores, key=scores.__getitem__)
        error = min(max(scores[kernel, cost][1], 0.5) / len(some_signs), 0.5)
    progress("Training the SVM", 0)
    return Prior(train(rows, signs, kernel, cost), cost, error)


def train(rows: Matrix, signs: Floats, kernel: Kernel, cost: float) -> KernelMachine:
    """An SVM, or the constant majority classifier where there is nothing to separate."""
    if rows.shape[1] == 0 or len(set(signs)) < 2:
        return KernelMachine(kernel, rows[:0], np.zeros(0), 1.0 if signs.sum() >= 0 else -1.0)
    return fit_machine(rows, signs, kernel, C=cost, max_iter=ITERATIONS_PER_ROW * len(signs))


def _validate(gram: Floats, signs: Floats) -> Floats:
    """Each row's margin under each cost, from the folds that leave it out."""
    margins = np.empty((len(COSTS), len(signs)))
    # Dealing each class in turn puts both classes in every fold.
    folds = np.argsort(np.argsort(signs, kind="stable")) % FOLDS
    for fold in range(FOLDS):
        held, used = folds == fold, folds != fold
        training, testing = gram[np.ix_(used, used)], gram[np.ix_(held, used)]
        for place, cost in enumerate(COSTS):
            limit = ITERATIONS_PER_ROW * len(training)
            svm = solve(training, signs[used], kernel="precomputed", C=cost, max_iter=limit)
            values = testing[:, svm.support_] @ svm.dual_coef_[0] + svm.intercept_[0]
            margins[place, held] = signs[held] * values
    return margins


def _soft_errors(margins: Floats) -> float:
    """A row near the boundary counts as part of an error, which makes the choice less noisy."""
    width = 0.1 * np.abs(margins).mean() or 1.0
    return float(np.sum(1 - np.tanh(margins / width)) / 2)


def _total_variance(rows: Matrix) -> float:
    if is_sparse(rows):
        return float(max(rows.data @ rows.data / rows.shape[0] - np.sum(rows.mean(axis=0) ** 2), 0))
    return float(rows.var(axis=0).sum())
