"""A user's unfitted estimator, of which we fit a clone on the prior part."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pacsvm.certificates.claims.allocation import Level
from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.claims.guarantees import AtLevel
from pacsvm.certificates.claims.results import FixedSequence
from pacsvm.certificates.request import Request
from pacsvm.certificates.requirements import requirements_of
from pacsvm.certificates.sources.evidence import bound_evidence, empty_evidence, smallest_part
from pacsvm.certificates.sources.fit import ASSUMPTIONS
from pacsvm.certificates.sources.fit_threshold import fit_goal
from pacsvm.certificates.sources.partition import Partition, check_size, divide
from pacsvm.certificates.sources.source import Evaluation
from pacsvm.certificates.thresholds.goal import ThresholdGoal
from pacsvm.certificates.thresholds.starts import Pilot, needs_a_pilot, plan_sequence
from pacsvm.core.arrays import Integers
from pacsvm.core.findings import warning
from pacsvm.core.progress import Progress
from pacsvm.core.seeds import seed_from, stream
from pacsvm.core.wording import quoted
from pacsvm.data.dataset import Dataset
from pacsvm.models.batches import DEPENDS_ON_THE_BATCH, depends_on_the_batch
from pacsvm.models.transformers import fresh_copy, is_fitted, parts_of, take
from pacsvm.models.wrapped import Wrapped, fit_with_groups, usual_threshold

PILOT_ONE_IN = 3  # of the prior part, scored by a clone that is fitted on the rest of it
_WAS_FITTED = warning(
    "already_fitted",
    "The estimator was fitted already. That fit was discarded, and a clone was fitted on the prior "
    "part. If its settings were tuned on these rows, the bound does not hold: pass the search "
    "itself, unfitted.",
)


@dataclass(frozen=True, eq=False)
class UsersEstimator:
    estimator: Any
    prior_share: float

    def examine(self, dataset: Dataset, request: Request, progress: Progress) -> Evaluation:
        seed = seed_from(request.seed, bool(request.require))
        request = request.model_copy(update={"seed": seed})
        check_size(dataset)
        partition = divide(dataset, seed, self.prior_share)
        prior, bound = partition.prior_part, partition.bound_part
        if len(found := np.unique(partition.truth[prior])) < 2:
            held = f"only one class ({quoted(partition.labels[found].tolist())})"
            raise ValueError(
                f"the prior part holds {held if len(found) else 'no class'} in its {len(prior):,} "
                "rows; label more rows of the others, or raise prior_share"
            )
        empty = empty_evidence(dataset, request, partition.plain_labels)
        requirements_of(request, empty)  # so that a mistyped one is refused before the work

        wrapped = self._fitted(dataset, partition, prior, seed)
        goal = _goal(request, empty, partition, wrapped.estimator)
        X = take(dataset.X, bound)
        evidence = bound_evidence(dataset, request, partition, wrapped.answers(X))
        evidence, walk = replace(evidence, known_classes=partition.known_classes), None
        if goal is not None:
            evidence = replace(evidence, scores=wrapped.scores(X, goal.rule.above))
            walk = self._walk(dataset, request, partition, goal, seed)

        findings = list(ASSUMPTIONS)
        if is_fitted(self.estimator):
            findings.append(_WAS_FITTED)
        if depends_on_the_batch(wrapped.estimator, X, partition.labels[evidence.answers]):
            findings.append(DEPENDS_ON_THE_BATCH)
        return Evaluation(
            request=request,
            partition=partition,
            method="holdout",
            evidence=evidence,
            guarantee=AtLevel(
                covers=f"the {type(self.estimator).__name__} trained on the prior part",
                theorem="hold-out bound",
                level=Level.whole(request.delta),
            ),
            findings=findings,
            rule=None if goal is None else goal.rule,
            walk=walk,
            holdout_answers=evidence.answers if goal is None else None,
            fitted=wrapped,
            made_of=(" ".join(repr(self.estimator).split()),),
        )

    def _fitted(self, dataset: Dataset, partition: Partition, rows: Integers, seed: int) -> Wrapped:
        fresh = fresh_copy(self.estimator, stream(seed, "prior"), "estimator")
        groups = None if dataset.groups is None else dataset.groups[rows]
        fit_with_groups(fresh, take(dataset.X, rows), dataset.y[rows], groups)
        return Wrapped(fresh, partition.labels)

    def _walk(
        self,
        dataset: Dataset,
        request: Request,
        partition: Partition,
        goal: ThresholdGoal,
        seed: int,
    ) -> FixedSequence | None:
        if goal.claim is None:
            return None
        pilot, prior = None, partition.prior_part
        if needs_a_pilot(goal.claim, dataset.groups is not None):
            units = np.arange(len(prior)) if partition.groups is None else partition.groups[prior]
            is_held = units % PILOT_ONE_IN == 0
            learnt_from = prior[~is_held]
            if len(np.unique(partition.truth[learnt_from])) < 2:
                learnt_from = prior  # any scores of the prior part give a valid start
            stand_in, rows = self._fitted(dataset, partition, learnt_from, seed), prior[is_held]
            X = take(dataset.X, rows)
            evidence = replace(
                empty_evidence(dataset, request, partition.plain_labels),
                truth=partition.truth[rows],
                answers=stand_in.answers(X),
                groups=partition.groups_of(rows),
                scores=stand_in.scores(X, goal.rule.above),
            )
            pilot = Pilot(evidence, smallest_part(dataset, partition))
        return plan_sequence(goal.claim, goal.limit, goal.rule, pilot, request.delta)


def _goal(
    request: Request, empty: Evidence, partition: Partition, estimator: Any
) -> ThresholdGoal | None:
    """Without scores, a requirement is tested on the answers as they are."""
    goal, usual = fit_goal(request, empty, partition.known_classes), usual_threshold(estimator)
    if usual is None and request.abstain is not None:
        raise ValueError("abstain needs an estimator with predict_proba or decision_function")
    shapes = [getattr(part, "decision_function_shape", None) for part in parts_of(estimator)]
    is_pairwise = "ovo" in shapes and not hasattr(estimator, "predict_proba")
    if request.abstain is not None and is_pairwise and partition.known_classes > 2:
        raise ValueError('abstain needs a score for each class: set decision_function_shape="ovr"')
    if goal is None or usual is None:
        return None
    usual = 0.0 if goal.rule.above is None else usual
    return replace(goal, rule=replace(goal.rule, default=usual, step=None))
