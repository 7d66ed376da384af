"""The comparison's single results, and their means."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Measurement:
    dataset: str
    method: str
    bound: float
    randomised_bound: float | None
    test_error: float
    svc_bound: float
    boosting_bound: float | None
    svc_error: float


@dataclass(frozen=True)
class Tightness:
    mean: Measurement
    splits: int
    bound_sd: float | None

    @property
    def headline(self) -> float:
        """What compares with the published bounds, which are on randomised classifiers."""
        return self.mean.randomised_bound or self.mean.bound


def summarise_tightness(measurements: Iterable[Measurement]) -> list[Tightness]:
    groups = defaultdict(list)
    for measurement in measurements:
        groups[measurement.dataset, measurement.method].append(measurement)
    summaries = []
    for names, group in groups.items():
        columns = list(zip(*(vars(one).values() for one in group), strict=True))[len(names) :]
        means = [None if None in column else float(np.mean(column)) for column in columns]
        spread = float(np.std(columns[0], ddof=1)) if len(group) > 1 else None
        summaries.append(Tightness(Measurement(*names, *means), len(group), spread))  # type: ignore[arg-type]
    return summaries
