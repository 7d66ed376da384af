"""Bound every claim with its allocation, and hold it against its requirement."""

from dataclasses import replace

from pacsvm.certificates.claims.bounding import claims_of, with_limit
from pacsvm.certificates.claims.guarantees import AtLevel, VoteBound
from pacsvm.certificates.claims.metrics import ERROR, metric_of
from pacsvm.certificates.claims.results import Claim
from pacsvm.certificates.requirements import Requirements
from pacsvm.certificates.thresholds.selection import Selection


def judged_claims(
    guarantee: AtLevel | VoteBound, selection: Selection, requirements: Requirements
) -> list[Claim]:
    """The error comes first. What is observed is always so on all the rows of the bound part."""
    metrics, limits, default = requirements.metrics, requirements.limits, selection.default
    if isinstance(guarantee, VoteBound):
        (error,) = claims_of([ERROR], selection.evidence, None)
        return [with_limit(replace(error, bound=guarantee.value), limits.get(ERROR.name))]
    claims = claims_of(metrics, default.evidence, default.level)
    bounds = {(claim.name, claim.subgroup): claim.bound for claim in claims}
    for name, allocation in selection.by_claim.items():
        for claim in claims_of([metric_of(name)], allocation.evidence, allocation.level):
            if claim.name == name:
                is_accepted = selection.has_accepted(name)
                bounds[name, claim.subgroup] = limits[name] if is_accepted else claim.bound
    if default.evidence is not selection.evidence:
        claims = claims_of(metrics, selection.evidence, None)
    return [
        with_limit(replace(claim, bound=bounds[claim.name, claim.subgroup]), limits.get(claim.name))
        for claim in claims
    ]
