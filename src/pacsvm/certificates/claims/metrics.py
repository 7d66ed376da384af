"""What can be claimed. A metric is the mean of a bounded value over some of the rows.

To add one, put a ``Metric`` into ``METRICS``. It is claimed whenever a requirement names it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.claims.inequalities import Inequality, paired
from pacsvm.core.arrays import Array, Integers, Mask, rows_by_code


def _every_row(evidence: Evidence) -> Mask:
    return np.ones(len(evidence.truth), dtype=bool)


@dataclass(frozen=True, kw_only=True)
class Metric:
    """A row's value, whether it counts, and its class must each depend on that row alone."""

    name: str
    meaning: str  # with {} for the class
    values: Callable[[Evidence], Array]  # booleans get the exact binomial bound
    among: Callable[[Evidence], Mask] = _every_row
    range: tuple[float, float] = (0, 1)  # of the values that could occur, not of those that did
    lower_is_better: bool
    class_of: Callable[[Evidence], Integers] | None = None  # gives each class a claim on its rows
    # Only where docs/proofs.md has a fixed-sequence test for it.
    chooses_threshold: bool = False
    is_always_claimed: bool = False
    applies: Callable[[Evidence], bool] = lambda evidence: True
    needs: str = ""  # for it to apply
    inequality: Inequality | None = None  # without groups, in the place of the general one

    def names(self, evidence: Evidence) -> list[str]:
        """The names of its claims, such as recall:ill and recall:well."""
        if self.class_of is None:
            return [self.name]
        return [f"{self.name}:{evidence.labels[c]}" for c in evidence.sorted_classes]

    def rows_by_claim(self, evidence: Evidence) -> dict[str, Integers]:
        rows = np.flatnonzero(self.among(evidence))
        if self.class_of is None:
            return {self.name: rows}
        parts = rows_by_code(self.class_of(evidence)[rows], len(evidence.labels))
        found = (rows[parts[c]] for c in evidence.sorted_classes)
        return dict(zip(self.names(evidence), found, strict=True))

    def meets(self, value: float, limit: float) -> bool:
        return value <= limit if self.lower_is_better else value >= limit

    @property
    def best_and_worst(self) -> tuple[float, float]:
        low, high = self.range
        return (low, high) if self.lower_is_better else (high, low)

    def as_loss(self, values: Any) -> Any:
        """Scale values so that the best is 0 and the worst is 1."""
        best, worst = self.best_and_worst
        return (np.asarray(values, dtype=np.float64) - best) / (worst - best) + 0.0

    def from_loss(self, loss: float) -> float:
        best, worst = self.best_and_worst
        return best + loss * (worst - best)


ERROR = Metric(
    name="error",
    meaning="the share of answers that are wrong",
    values=lambda evidence: ~evidence.is_right,
    among=lambda evidence: evidence.is_answered,
    lower_is_better=True,
    chooses_threshold=True,
    is_always_claimed=True,
)
RECALL = Metric(
    name="recall",
    meaning="the share of {} cases that are found",
    values=lambda evidence: evidence.is_right,
    among=lambda evidence: evidence.is_answered,
    lower_is_better=False,
    class_of=lambda evidence: evidence.truth,
    chooses_threshold=True,
    is_always_claimed=True,
)
PRECISION = Metric(
    name="precision",
    meaning="the share of {} answers that are right",
    values=lambda evidence: evidence.is_right,
    among=lambda evidence: evidence.is_answered,
    lower_is_better=False,
    class_of=lambda evidence: evidence.answers,
    chooses_threshold=True,
    is_always_claimed=True,
    applies=lambda evidence: not evidence.is_of_one_class,
    needs="rows of more than one class",
)
ANSWERED = Metric(
    name="answered",
    meaning="the share of cases that get an answer",
    values=lambda evidence: evidence.is_answered,
    lower_is_better=False,
    is_always_claimed=True,
    applies=lambda evidence: evidence.may_abstain,
    needs="--abstain",
)
GAIN = Metric(
    name="gain",
    meaning="the rival's error less this model's",
    values=lambda evidence: 1.0 * evidence.is_right - np.asarray(evidence.rival_is_right),
    range=(-1, 1),
    lower_is_better=False,
    is_always_claimed=True,
    applies=lambda evidence: evidence.rival_is_right is not None,
    needs="--against",
    inequality=paired,
)
METRICS = {metric.name: metric for metric in (ERROR, RECALL, PRECISION, ANSWERED, GAIN)}


def metric_of(claim_name: str) -> Metric:
    return METRICS[claim_name.partition(":")[0]]


def class_in(claim_name: str, evidence: Evidence) -> int:
    """The place among the labels of the class that a claim is about."""
    return list(map(str, evidence.labels)).index(claim_name.partition(":")[2])
