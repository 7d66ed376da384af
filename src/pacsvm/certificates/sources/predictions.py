"""A model that we know only by its predictions, or by its scores."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.guards.mismatch import backwards_notes
from pacsvm.certificates.record.certificate import Certificate
from pacsvm.certificates.request import Request
from pacsvm.certificates.sources.evidence import empty_evidence, smallest_part
from pacsvm.certificates.sources.given import all_rows_test, on_unseen_rows
from pacsvm.certificates.sources.partition import plain_labels
from pacsvm.certificates.sources.source import Evaluation
from pacsvm.certificates.thresholds.goal import ThresholdGoal, goal_of
from pacsvm.certificates.thresholds.rule import ThresholdRule
from pacsvm.certificates.thresholds.starts import Pilot, needs_a_pilot, plan_sequence
from pacsvm.core.arrays import Floats
from pacsvm.core.findings import warning
from pacsvm.core.progress import Progress
from pacsvm.core.wording import quoted
from pacsvm.data.answers import positive_by_custom
from pacsvm.data.dataset import Dataset
from pacsvm.data.labels import class_named
from pacsvm.models.classifier import Classifier

_IDLE_SCORES = warning(
    "unused_scores",
    "The scores were not used, and the predictions are certified as they are. Scores need a "
    "--threshold, a requirement on one of two classes, or --abstain with a required error.",
)
_IDLE_PREDICTIONS = warning(
    "unused_predictions",
    "The predictions were not used: the threshold on the scores gives the answers.",
)


@dataclass(frozen=True)
class Predictions:
    stored: float | None = None  # see ThresholdRule

    def examine(self, dataset: Dataset, request: Request, progress: Progress) -> Evaluation:
        empty = empty_evidence(dataset, request, plain_labels(dataset.classes))
        goal = _goal(dataset, request, empty)
        if goal is not None:
            goal = replace(goal, rule=replace(goal.rule, stored=self.stored))
            return _with_a_threshold(dataset, request, empty, goal)
        assert dataset.predicted is not None
        test = all_rows_test(dataset, request, "the model behind the predictions", classes=None)
        warnings = [] if dataset.scores is None else [_IDLE_SCORES]
        return on_unseen_rows(test, dataset.predicted, warnings)

    def replay(self, record: Certificate, classifier: Classifier | None) -> Self:
        return replace(self, stored=record.threshold if record.is_before_0_4 else None)


def _goal(dataset: Dataset, request: Request, empty: Evidence) -> ThresholdGoal | None:
    if dataset.scores is None:
        if request.threshold is not None:
            raise ValueError("--threshold needs the model's scores: name them with --score")
        return None
    if request.abstain is not None:
        if dataset.predicted is None:
            raise ValueError(
                "with --abstain, --score is the confidence in each answer, so it needs --predicted"
            )
        return goal_of(request, empty, ThresholdRule(above=None))
    goal = goal_of(request, empty, ThresholdRule(above=1, below=0))
    if dataset.predicted is not None:
        if goal is None or (len(empty.labels) > 2 and request.threshold is None):
            return None
    elif goal is None and len(empty.labels) <= 2:
        raise ValueError(
            "scores need a threshold: fix one with --threshold, or have it chosen by a "
            "required recall or precision, such as --require recall:CLASS=0.9"
        )
    positive = _positive(request, empty)
    return goal_of(request, empty, ThresholdRule(above=positive, below=1 - positive))


def _positive(request: Request, empty: Evidence) -> int:
    """Beside rows of one class, the place after it stands for the other."""
    labels = empty.labels
    if len(labels) > 2:
        raise ValueError(
            f"one score can tell only two classes apart, and there are {len(labels):,}; set one "
            "against the rest with --positive"
        )
    if request.positive is None:
        place = positive_by_custom(labels)
    else:
        place = class_named(request.positive, labels)
        place = 1 if place is None and len(labels) == 1 else place
    if place is None:
        raise ValueError(f"say with --positive which class a high score means: {quoted(labels)}")
    return place


def _as_compared(scores: Floats, threshold: float, score_type: type[np.floating]) -> Floats:
    """NumPy rounds a threshold to the scores' type, so a float32 0.7 is at the threshold 0.7."""
    with np.errstate(over="ignore"):
        rounded = float(score_type(threshold))
    return np.where(scores == rounded, threshold, scores)


def _with_a_threshold(
    dataset: Dataset, request: Request, empty: Evidence, goal: ThresholdGoal
) -> Evaluation:
    scores, rule, claim = dataset.scores, goal.rule, goal.claim
    assert scores is not None
    if request.threshold is not None:
        scores = _as_compared(scores, request.threshold, dataset.score_type)
    has_pilot = claim is not None and needs_a_pilot(claim, dataset.groups is not None)
    covers = f"the model behind the {'predictions' if rule.above is None else 'scores'}"
    test = all_rows_test(dataset, request, covers, classes=None, has_pilot=has_pilot)
    partition, answers = test.partition, dataset.predicted
    if rule.above is None and answers is not None:
        evaluation = on_unseen_rows(test, answers, [])
    else:
        evaluation = on_unseen_rows(
            test, partition.truth, [] if answers is None else [_IDLE_PREDICTIONS]
        )
        answers = partition.truth  # the rule replaces them all
    evidence = replace(evaluation.evidence, scores=scores[partition.bound_part])
    if rule.above is not None:
        evidence = replace(
            evidence, known_classes=2, answers=np.full(len(evidence.truth), rule.below)
        )

    walk, pilot, rows = None, None, partition.prior_part
    if has_pilot:
        pilot_rows = replace(
            empty,
            truth=partition.truth[rows],
            answers=answers[rows],
            groups=partition.groups_of(rows),
            scores=scores[rows],
        )
        pilot = Pilot(pilot_rows, smallest_part(dataset, partition))
    if claim is not None:
        walk = plan_sequence(claim, goal.limit, rule, pilot, request.delta)
    findings = [*evaluation.findings, *backwards_notes(evidence, rule.above)]
    return replace(
        evaluation, evidence=evidence, findings=findings, holdout_answers=None, rule=rule, walk=walk
    )
