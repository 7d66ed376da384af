"""The three positive semi-definite kernels, on dense or sparse rows."""

from dataclasses import dataclass

import numpy as np

from pacsvm.core.arrays import Floats, Matrix, dense, is_sparse

KERNEL_NAMES = ("rbf", "linear", "poly")


@dataclass(frozen=True)
class Kernel:
    """exp(−γ|x − z|²), γ·x·z or (γ·x·z + coef0)^degree.

    An imported model may also have LIBSVM's sigmoid, which is not positive semi-definite.
    """

    name: str
    gamma: float = 1.0
    coef0: float = 0.0
    degree: int = 3

    def matrix(self, left: Matrix, right: Matrix) -> Floats:
        if self.name != "rbf":
            return self._of_products(dense(left @ right.T))
        if not is_sparse(left) and not is_sparse(right) and len(right):
            centre = right.mean(axis=0)  # far from the origin, the expansion below would cancel
            left, right = left - centre, right - centre
        exponent = dense(left @ right.T)
        exponent *= 2
        exponent -= _squared_norms(left)[:, None]
        exponent -= _squared_norms(right)
        exponent *= self.gamma
        np.minimum(exponent, 0, out=exponent)
        return np.exp(exponent, out=exponent)

    def diagonal(self, rows: Matrix) -> Floats:
        if self.name == "rbf":
            return np.ones(rows.shape[0])
        return self._of_products(_squared_norms(rows))

    def _of_products(self, products: Floats) -> Floats:
        if self.name == "linear":
            return self.gamma * products
        if self.name == "sigmoid":
            return np.tanh(self.gamma * products + self.coef0)
        return (self.gamma * products + self.coef0) ** self.degree


def _squared_norms(rows: Matrix) -> Floats:
    if is_sparse(rows):
        return np.asarray(rows.multiply(rows).sum(axis=1), dtype=np.float64).ravel()
    norms: Floats = np.einsum("ij,ij->i", rows, rows)
    return norms
