"""The concepts h(x) = sign(η·f₀(x) + g(x)·u) around an SVM f₀, and a vote among them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import erf

from pacsvm.core.arrays import Floats, Matrix, blocks
from pacsvm.core.machine import KernelMachine

_EIGENVALUE_FLOOR = 1e-7  # relative; smaller ones would turn rounding into large weights


@dataclass(frozen=True, eq=False)
class ConceptSpace:
    """g(x) = (K_zz^(−1/2)·k(z, x), 1), where z are the first support vectors of f₀."""

    centre: KernelMachine
    whitener: Floats

    @classmethod
    def around(cls, centre: KernelMachine, landmarks: int) -> Self:
        vectors = centre.support[:landmarks]
        values, axes = np.linalg.eigh(centre.kernel.matrix(vectors, vectors))
        kept = values > _EIGENVALUE_FLOOR * values.max(initial=0)
        # The symmetric root does not depend on the eigenvectors' arbitrary signs.
        return cls(centre, axes[:, kept] / np.sqrt(values[kept]) @ axes[:, kept].T)

    def features(self, rows: Matrix) -> Floats:
        landmarks = self.centre.support[: len(self.whitener)]
        mapped = np.ones((rows.shape[0], len(self.whitener) + 1))
        for block in blocks(*mapped.shape):
            mapped[block, :-1] = self.centre.kernel.matrix(rows[block], landmarks) @ self.whitener
        return mapped

    def concept(self, scale: float, position: Floats) -> KernelMachine:
        """The concept (η, u) as an ordinary kernel machine."""
        weights = scale * self.centre.weights
        weights[: len(self.whitener)] += self.whitener @ position[:-1]
        intercept = float(scale * self.centre.intercept + position[-1])
        return replace(self.centre, weights=weights, intercept=intercept)


@dataclass(frozen=True, eq=False)
class Vote:
    """The majority vote of concepts with scale ηⱼ and u ~ N(uⱼ, I), mixed in the shares qⱼ."""

    space: ConceptSpace
    scales: Floats
    means: Floats
    shares: Floats

    def decision(self, rows: Matrix) -> Floats:
        """Σ qⱼ·Φ((ηⱼf₀ + g·uⱼ)/‖g‖) − ½."""
        values = np.empty(rows.shape[0])
        for block in blocks(len(values), self.means.shape[1]):
            mapped = self.space.features(rows[block])
            scores = np.outer(self.space.centre.decision(rows[block]), self.scales)
            scores += mapped @ self.means.T
            scores /= np.sqrt(2) * np.linalg.norm(mapped, axis=1, keepdims=True)
            values[block] = erf(scores) @ self.shares / 2
        return values

    def negated(self) -> Self:
        space = replace(self.space, centre=self.space.centre.negated())
        return replace(self, space=space, means=-self.means)
