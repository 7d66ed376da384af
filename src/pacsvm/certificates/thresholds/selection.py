"""Set the threshold, make every claim at the level that this leaves it, and check the limits."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from pacsvm.certificates.claims.allocation import Level, for_threshold
from pacsvm.certificates.claims.bounding import claims_of, class_rates, with_limit
from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.claims.metrics import RECALL, metric_of
from pacsvm.certificates.claims.results import MOST_STARTS, Claim, ClassRates, FixedSequence
from pacsvm.certificates.requirements import Requirements
from pacsvm.certificates.thresholds.fixed_sequence import fixed_sequence_test
from pacsvm.certificates.thresholds.rule import ThresholdRule, signed_scores_of


@dataclass(frozen=True, eq=False)
class Allocation:
    """What a claim's bound is computed from."""

    evidence: Evidence
    level: Level | None


@dataclass(frozen=True, eq=False)
class Selection:
    """The classifier as it is certified, and the grounds for its claims."""

    evidence: Evidence
    usual: Allocation
    own: Mapping[str, Allocation] = field(default_factory=dict)  # of the claims that have another
    threshold: float | None = None
    shown: str | None = None  # the claim that a walk has shown
    choices: int | None = None  # of thresholds, among which the bound part chose
    start_level: Level | None = None  # of each start

    def ground(self, name: str) -> Allocation:
        return self.own.get(name, self.usual)


def as_it_is(evidence: Evidence, level: Level | None, threshold: float | None = None) -> Selection:
    return Selection(evidence, Allocation(evidence, level), threshold=threshold)


def after_a_walk(
    walk: FixedSequence,
    rule: ThresholdRule,
    requirements: Requirements,
    evidence: Evidence,
    level: Level,
) -> Selection:
    """docs/proofs.md, under "A threshold", has the reason for each share of the level."""
    others = [name for name in requirements.limits if name != walk.claim]
    is_of_rows = metric_of(walk.claim) is RECALL and evidence.groups is None
    choices = 1 + (len(evidence.truth) + MOST_STARTS if evidence.groups is None else len(walk.grid))
    levels = for_threshold(
        level,
        starts=len(walk.starts),
        thresholds=choices,
        has_others=bool(others),
        needs_fallback=not is_of_rows
        or (evidence.subgroups is not None and rule.default is not None),
    )
    end = fixed_sequence_test(
        walk, requirements.limits[walk.claim], rule, evidence, levels.each_start
    )
    if end is not None:
        threshold = end.threshold
    elif rule.default is not None:
        threshold = rule.default
    else:
        threshold = signed_scores_of(walk.claim, rule, evidence).threshold(walk.starts[0])
    final = tested = rule.apply(threshold, evidence)
    if end is not None and end.row is not None:
        tested = final[np.delete(np.arange(len(final.truth)), end.row)]

    own = {name: Allocation(tested, levels.required) for name in others}
    own[walk.claim] = Allocation(final, levels.fallback)
    for name in RECALL.names(evidence) if is_of_rows else []:
        if name not in requirements.limits:  # the walk has not looked at the other class's rows
            own[name] = Allocation(final, level)
        elif others == [name]:
            own[name] = Allocation(final, levels.required_unpaid)
    usual, shown = Allocation(tested, levels.unrequired), None if end is None else walk.claim
    return Selection(final, usual, own, threshold, shown, choices, levels.each_start)


def judged_claims(selection: Selection, requirements: Requirements) -> list[Claim]:
    """What is observed is always so on all the rows."""
    bounded = claims_of(requirements.metrics, selection.usual.evidence, selection.usual.level)
    bounds = {(claim.name, claim.subgroup): claim.bound for claim in bounded}
    for name, ground in selection.own.items():
        found = claims_of([metric_of(name)], ground.evidence, ground.level)
        bounds |= {(name, claim.subgroup): claim.bound for claim in found if claim.name == name}
    is_whole = selection.usual.evidence is selection.evidence
    claims = []
    for claim in bounded if is_whole else claims_of(requirements.metrics, selection.evidence, None):
        limit = requirements.limits.get(claim.name)
        bound = limit if claim.name == selection.shown else bounds[claim.name, claim.subgroup]
        claims.append(with_limit(replace(claim, bound=bound), limit))
    return claims


def judged_classes(selection: Selection) -> list[ClassRates]:
    return class_rates(selection.evidence, selection.usual.evidence, selection.usual.level)
