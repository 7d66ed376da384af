"""What can be claimed. A new rate needs only its line in ``METRICS``, and its option."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.core.arrays import Integers, Mask, rows_by_code


def _every_row(evidence: Evidence) -> Mask:
    return np.ones(len(evidence.truth), dtype=bool)


@dataclass(frozen=True, kw_only=True)
class Metric:
    """The chance of an event among some rows."""

    name: str
    meaning: str  # with {} for the class
    event: Callable[[Evidence], Mask]
    less: Callable[[Evidence], Mask] | None = None  # another event, whose chance is taken off
    among: Callable[[Evidence], Mask] = _every_row
    lower_is_better: bool
    class_of: Callable[[Evidence], Integers] | None = None  # gives each class a rate of its own
    option: str | None = None  # the request's switch that asks for it; None if it needs none
    applies: Callable[[Evidence], bool] = lambda evidence: True
    needs: str = ""  # for it to apply

    def names(self, evidence: Evidence) -> list[str]:
        if self.class_of is None:
            return [self.name]
        return [f"{self.name}:{evidence.labels[c]}" for c in evidence.sorted_classes]

    def cases(self, evidence: Evidence) -> list[tuple[str, Integers]]:
        """The name and the rows of each claim."""
        rows = np.flatnonzero(self.among(evidence))
        if self.class_of is None:
            return [(self.name, rows)]
        parts = rows_by_code(self.class_of(evidence)[rows], len(evidence.labels))
        found = (rows[parts[c]] for c in evidence.sorted_classes)
        return list(zip(self.names(evidence), found, strict=True))

    def meets(self, value: float, limit: float) -> bool:
        return value <= limit if self.lower_is_better else value >= limit


ERROR = Metric(
    name="error",
    meaning="the share of answers that are wrong",
    event=lambda evidence: ~evidence.is_right,
    among=lambda evidence: evidence.is_answered,
    lower_is_better=True,
)
RECALL = Metric(
    name="recall",
    meaning="the share of {} cases that are found",
    event=lambda evidence: evidence.is_right,
    among=lambda evidence: evidence.is_answered,
    lower_is_better=False,
    class_of=lambda evidence: evidence.truth,
)
PRECISION = Metric(
    name="precision",
    meaning="the share of {} answers that are right",
    event=lambda evidence: evidence.is_right,
    among=lambda evidence: evidence.is_answered,
    lower_is_better=False,
    class_of=lambda evidence: evidence.answers,
    applies=lambda evidence: not evidence.is_of_one_class,
    needs="rows of more than one class",
)
ANSWERED = Metric(
    name="answered",
    meaning="the share of cases that get an answer",
    event=lambda evidence: evidence.is_answered,
    lower_is_better=False,
    applies=lambda evidence: evidence.may_abstain,
    needs="--abstain",
)
GAIN = Metric(
    name="gain",
    meaning="the rival's error less this model's",
    event=lambda evidence: evidence.is_right > np.asarray(evidence.rival_is_right),
    less=lambda evidence: evidence.is_right < np.asarray(evidence.rival_is_right),
    lower_is_better=False,
    applies=lambda evidence: evidence.rival_is_right is not None,
    needs="--against",
)
METRICS = {rate.name: rate for rate in (ERROR, RECALL, PRECISION, ANSWERED, GAIN)}


def metric_of(claim_name: str) -> Metric:
    return METRICS[claim_name.partition(":")[0]]


def class_in(claim_name: str, evidence: Evidence) -> int:
    return list(map(str, evidence.labels)).index(claim_name.partition(":")[2])
