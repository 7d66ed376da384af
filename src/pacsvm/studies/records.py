"""The studies' single results and their summaries."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtrc

LEVEL = 0.001
PAPER, LEAKY = "paper's convention", "leaky mcmc"  # the two that are not certificates


@dataclass(frozen=True)
class Trial:
    distribution: str
    method: str
    delta: float
    bound: float
    risk: float


@dataclass(frozen=True)
class Coverage:
    distribution: str
    method: str
    delta: float
    trials: int
    misses: int
    miss_rate: float
    p_value: float  # one-sided, of a miss rate of at most δ
    verdict: str
    median_bound: float
    median_risk: float


@dataclass(frozen=True)
class Measurement:
    dataset: str
    method: str
    bound: float
    randomised_bound: float | None
    test_error: float


@dataclass(frozen=True)
class Tightness:
    """Means over the splits."""

    dataset: str
    method: str
    splits: int
    bound: float
    bound_sd: float | None
    randomised_bound: float | None
    test_error: float

    @property
    def headline(self) -> float:
        """What compares with the published bounds, which are on randomised classifiers."""
        return self.bound if self.randomised_bound is None else self.randomised_bound


def summarise_coverage(trials: Iterable[Trial]) -> list[Coverage]:
    groups = defaultdict(list)
    for trial in trials:
        groups[trial.distribution, trial.method, trial.delta].append((trial.bound, trial.risk))
    summaries = []
    for (distribution, method, delta), pairs in groups.items():
        count, misses = len(pairs), sum(bound < risk for bound, risk in pairs)
        p_value = float(bdtrc(misses - 1, count, delta)) if misses else 1.0
        verdict = "fails" if p_value < LEVEL else "holds"
        counts = count, misses, misses / count, p_value, verdict
        summaries.append(
            Coverage(distribution, method, delta, *counts, *np.median(pairs, axis=0).tolist())
        )
    return summaries


def summarise_tightness(measurements: Iterable[Measurement]) -> list[Tightness]:
    groups = defaultdict(list)
    for measurement in measurements:
        groups[measurement.dataset, measurement.method].append(measurement)
    summaries = []
    for (dataset, method), group in groups.items():
        bounds = [one.bound for one in group]
        randomised = [one.randomised_bound for one in group if one.randomised_bound is not None]
        summaries.append(
            Tightness(
                dataset=dataset,
                method=method,
                splits=len(group),
                bound=float(np.mean(bounds)),
                bound_sd=float(np.std(bounds, ddof=1)) if len(group) > 1 else None,
                randomised_bound=float(np.mean(randomised)) if randomised else None,
                test_error=float(np.mean([one.test_error for one in group])),
            )
        )
    return summaries
