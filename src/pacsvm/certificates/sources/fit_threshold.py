"""The threshold of a classifier that is fitted on the prior part."""

from dataclasses import replace

import numpy as np

from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.request import Request
from pacsvm.certificates.thresholds.goal import ThresholdGoal, goal_of
from pacsvm.certificates.thresholds.rule import ThresholdRule
from pacsvm.core.arrays import Floats
from pacsvm.data.labels import class_named
from pacsvm.models.threshold import leads

STEP = 2.0**-18


def fit_goal(
    request: Request, empty_evidence: Evidence, known_classes: int
) -> ThresholdGoal | None:
    if request.abstain is not None:
        goal = goal_of(request, empty_evidence, ThresholdRule(above=None, default=0.0, step=STEP))
        if goal is None:
            raise ValueError(
                "--abstain needs to know when: give --require error=LIMIT, or fix a --threshold"
            )
        return goal
    if known_classes == 2 and len(empty_evidence.labels) >= 2:
        named = (
            None
            if request.positive is None
            else class_named(request.positive, empty_evidence.labels[:2])
        )
        positive = max(0, 1, key=empty_evidence.sorted_classes.index) if named is None else named
        return goal_of(
            request, empty_evidence, ThresholdRule(positive, 1 - positive, default=0.0, step=STEP)
        )
    if request.threshold is not None:
        raise ValueError(
            "--threshold needs two classes, or --abstain; --positive sets one against the rest"
        )
    return None


def scored(evidence: Evidence, scores: Floats, rule: ThresholdRule) -> Evidence:
    """With the answers and the leads that a column of scores for each class gives."""
    return replace(evidence, answers=np.argmax(scores, axis=1), scores=leads(scores, rule.above))
