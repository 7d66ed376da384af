"""The kernel machine f(x) = Σ wᵢ·k(xᵢ, x) + b, eq. (7) and (11)."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pacsvm.core.arrays import Floats, Matrix, blocks
from pacsvm.core.kernels import Kernel


@dataclass(frozen=True, eq=False)
class KernelMachine:
    kernel: Kernel
    support: Matrix
    weights: Floats
    intercept: float

    def decision(self, rows: Matrix) -> Floats:
        values = np.empty(rows.shape[0])
        for block in blocks(len(values), len(self.weights)):
            values[block] = self.kernel.matrix(rows[block], self.support) @ self.weights
        return values + self.intercept

    def negated(self) -> Self:
        return replace(self, weights=-self.weights, intercept=-self.intercept)


def count_errors(margins: Floats) -> int:
    """A row is correct only if y·f(x) > 0, so zero and NaN are errors."""
    return len(margins) - int(np.count_nonzero(margins > 0))
