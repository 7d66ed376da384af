"""Set the threshold, make every claim at the level that this leaves it, and check the limits."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from pacsvm.certificates.claims.allocation import Level, for_threshold
from pacsvm.certificates.claims.bounding import claims_of, class_rates
from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.claims.rates import RECALL, rate_of
from pacsvm.certificates.claims.results import MOST_STARTS, Claim, ClassRates, Walk
from pacsvm.certificates.requirements.demands import Demands
from pacsvm.certificates.requirements.dial import Dial, slope_of
from pacsvm.certificates.requirements.walks import walk_to_the_end


@dataclass(frozen=True, eq=False)
class Ground:
    """What a claim's bound is computed from."""

    evidence: Evidence
    level: Level | None


@dataclass(frozen=True, eq=False)
class Standing:
    """The classifier as it is certified, and the grounds for its claims."""

    evidence: Evidence
    usual: Ground
    own: Mapping[str, Ground] = field(default_factory=dict)  # of the claims that have another
    threshold: float | None = None
    shown: str | None = None  # the claim that a walk has shown
    choices: int | None = None  # of thresholds, among which the bound part chose
    walks_level: Level | None = None  # of each start

    def ground(self, name: str) -> Ground:
        return self.own.get(name, self.usual)


def as_it_is(evidence: Evidence, level: Level | None, threshold: float | None = None) -> Standing:
    return Standing(evidence, Ground(evidence, level), threshold=threshold)


def after_a_walk(
    walk: Walk, dial: Dial, demands: Demands, evidence: Evidence, level: Level
) -> Standing:
    """docs/proofs.md, under "A threshold", has the reason for each share of the level."""
    others = [name for name in demands.limits if name != walk.claim]
    is_of_rows = rate_of(walk.claim) is RECALL and evidence.groups is None
    choices = 1 + (len(evidence.truth) + MOST_STARTS if evidence.groups is None else len(walk.grid))
    levels = for_threshold(
        level,
        starts=len(walk.starts),
        thresholds=choices,
        has_others=bool(others),
        needs_fallback=not is_of_rows
        or (evidence.subgroups is not None and dial.usual is not None),
    )
    end = walk_to_the_end(walk, demands.limits[walk.claim], dial, evidence, levels.each_start)
    if end is not None:
        threshold = end.threshold
    elif dial.usual is not None:
        threshold = dial.usual
    else:
        threshold = slope_of(walk.claim, dial, evidence).threshold(walk.starts[0])
    final = tested = dial.set_to(threshold, evidence)
    if end is not None and end.row is not None:
        tested = final[np.delete(np.arange(len(final.truth)), end.row)]

    own = {name: Ground(tested, levels.required) for name in others}
    own[walk.claim] = Ground(final, levels.fallback)
    for name in RECALL.names(evidence) if is_of_rows else []:
        if name not in demands.limits:  # the walk has not looked at the other class's rows
            own[name] = Ground(final, level)
        elif others == [name]:
            own[name] = Ground(final, levels.required_unpaid)
    usual, shown = Ground(tested, levels.unrequired), None if end is None else walk.claim
    return Standing(final, usual, own, threshold, shown, choices, levels.each_start)


def judged_claims(standing: Standing, demands: Demands) -> list[Claim]:
    """What is observed is always so on all the rows."""
    bounded = claims_of(demands.rates, standing.usual.evidence, standing.usual.level)
    bounds = {(claim.name, claim.subgroup): claim.bound for claim in bounded}
    for name, ground in standing.own.items():
        found = claims_of([rate_of(name)], ground.evidence, ground.level)
        bounds |= {(name, claim.subgroup): claim.bound for claim in found if claim.name == name}
    is_whole = standing.usual.evidence is standing.evidence
    claims = []
    for claim in bounded if is_whole else claims_of(demands.rates, standing.evidence, None):
        limit = demands.limits.get(claim.name)
        bound = limit if claim.name == standing.shown else bounds[claim.name, claim.subgroup]
        claims.append(with_limit(replace(claim, bound=bound), limit))
    return claims


def with_limit(claim: Claim, limit: float | None) -> Claim:
    if limit is None:
        return claim
    is_met = claim.bound is not None and rate_of(claim.name).meets(claim.bound, limit)
    return replace(claim, limit=limit, met=is_met and claim.rows > 0)


def judged_classes(standing: Standing) -> list[ClassRates]:
    return class_rates(standing.evidence, standing.usual.evidence, standing.usual.level)
