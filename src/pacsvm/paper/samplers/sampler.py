"""What the workflow and the tests need to know about a sampler."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from pacsvm.core.arrays import Floats
from pacsvm.paper.svm import PaperSvm


class Draw(Protocol):
    def __call__(
        self,
        model: PaperSvm,
        count: int,
        rho: float,
        rng: np.random.Generator,
        start: Floats | None = None,
    ) -> Floats:
        """``count`` rows of weights. A chain goes on from ``start``, or else from α."""


def untilted(model: PaperSvm, draws: Floats) -> Floats:
    return np.ones(len(draws))


@dataclass(frozen=True)
class PaperSampler:
    caption: str
    draw: Draw
    is_chain: bool = True
    uses_rho: bool = False
    tilt: Callable[[PaperSvm, Floats], Floats] = untilted  # its law is ∝ tilt × N(α, I)
    estimates_density: bool = False  # otherwise the KL takes its law to be N(α, I)

    @property
    def has_feedback(self) -> bool:
        return self.tilt is not untilted
