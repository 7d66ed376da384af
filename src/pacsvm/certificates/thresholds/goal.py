"""Whether a request sets a threshold, and which requirement moves it."""

from dataclasses import dataclass

from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.claims.metrics import ERROR, class_in, metric_of
from pacsvm.certificates.request import Request
from pacsvm.certificates.requirements import requirements_of
from pacsvm.certificates.thresholds.rule import ThresholdRule


@dataclass(frozen=True)
class ThresholdGoal:
    rule: ThresholdRule
    claim: str | None = None  # None if the user has fixed the threshold
    limit: float = 0.0


def goal_of(
    request: Request, empty_evidence: Evidence, rule: ThresholdRule
) -> ThresholdGoal | None:
    """None if nothing in the request turns this rule."""
    if request.threshold is not None:
        return ThresholdGoal(rule)
    for name, limit in requirements_of(request, empty_evidence).limits.items():
        if not metric_of(name).chooses_threshold:
            continue
        if rule.above is None:
            turns_it = name == ERROR.name
        else:
            is_on_a_class = metric_of(name).class_of is not None
            turns_it = is_on_a_class and class_in(name, empty_evidence) in (rule.above, rule.below)
        if turns_it:
            return ThresholdGoal(rule, name, limit)
    return None
