"""The settings of one case of the study, and its results."""

from dataclasses import dataclass

from pacsvm.paper.diagnostics import Mixing
from pacsvm.paper.estimates import TableRow

DEFAULT, SIZE = "default", "size"


@dataclass(frozen=True)
class Settings:
    kernel: str
    cost: float
    gamma: float | str
    coef0: float
    degree: int
    rho: float
    bandwidth: float | str
    draws: int
    runs: int
    delta: float
    seed: int


@dataclass(frozen=True, kw_only=True)
class Finding(TableRow):
    """One method on one data set, with one setting moved from its default."""

    dataset: str
    setting: str
    value: str
    support_vectors: int
    runs: int
    test_error: float | None = None
    ess: float | None = None
    rhat: float | None = None

    @property
    def is_unmixed(self) -> bool:
        return Mixing(self.dataset, self.method, None, self.ess, self.rhat).is_unmixed
