"""A source's outcome and the guards' findings, put together as a record."""

from dataclasses import replace

import pacsvm
from pacsvm.certificates.claims.allocation import Level
from pacsvm.certificates.claims.bounding import (
    claims_of,
    error_bound,
    inequality_for,
    majority_error,
)
from pacsvm.certificates.claims.guarantees import AtLevel
from pacsvm.certificates.claims.rates import ERROR
from pacsvm.certificates.claims.results import Claim
from pacsvm.certificates.guards.chance import chance_notes
from pacsvm.certificates.guards.findings import Findings
from pacsvm.certificates.record.certificate import FORMAT, Certificate
from pacsvm.certificates.record.sentences import ESTIMATE, shortcomings
from pacsvm.certificates.requirements.conditions import precision_notes
from pacsvm.certificates.requirements.demands import Demands
from pacsvm.certificates.requirements.dial import LOWEST
from pacsvm.certificates.requirements.judging import (
    Standing,
    judged_claims,
    judged_classes,
    with_limit,
)
from pacsvm.certificates.requirements.shortfalls import (
    Setting,
    shortfalls,
    shortfalls_after_a_walk,
    shortfalls_of_an_estimate,
)
from pacsvm.certificates.sources.source import Outcome
from pacsvm.certificates.store.classifiers import classifier_hash
from pacsvm.certificates.store.seals import sealed
from pacsvm.core.wording import quote
from pacsvm.data.dataset import Dataset


def build_certificate(
    dataset: Dataset, outcome: Outcome, standing: Standing, demands: Demands, findings: Findings
) -> Certificate:
    request, partition, basis = outcome.request, outcome.partition, outcome.basis
    if isinstance(basis, AtLevel):
        claims, randomised = judged_claims(standing, demands), None
        theorem = _theorem(basis, standing)
        terms = {"errors": standing.evidence.errors, **basis.terms}
    else:
        observed = claims_of([ERROR], standing.evidence, None)[0]
        claims = [with_limit(replace(observed, bound=basis.value), demands.limits.get(ERROR.name))]
        randomised, theorem, terms = basis.randomised, f"twice {basis.theorem}", dict(basis.terms)
    error, shares = claims[0], standing.evidence.prevalence
    assert error.bound is not None
    are_met = all(claim.met is not False for claim in claims)

    certificate = Certificate(
        bound=error.bound,
        randomised_bound=randomised,
        delta=request.delta,
        kind="estimate" if findings.doubts else "certificate",
        method=outcome.method,
        covers=_covers(outcome, standing),
        theorem=theorem,
        terms=terms,
        rows=len(partition.truth),
        prior_rows=len(partition.prior_part),
        bound_rows=len(partition.bound_part),
        seed=request.seed,
        data_hash=dataset.data_hash,
        holdout_bound=_holdout_bound(outcome),
        majority_error=majority_error(partition.truth, partition.groups)
        if shares is None
        else float(1 - shares.max()),
        assumptions=findings.assumptions,
        warnings=findings.warnings,
        version=pacsvm.__version__,
        observed_error=error.observed,
        groups=None if partition.groups is None else int(partition.groups.max()) + 1,
        per_class=tuple(judged_classes(standing)),
        request=request.for_the_record(),
        classifier_hash=classifier_hash(outcome.classifier) if outcome.classifier else None,
        format=FORMAT,
        title=request.title,
        threshold=standing.threshold,
        passed=are_met and not findings.doubts if demands.limits else None,
        claims=tuple(claims),
        walk=outcome.walk,
        prior_share=partition.share,
    )
    reasons = [f"{ESTIMATE} {doubt}" for doubt in findings.doubts]
    warnings = (
        *reasons,
        *_unmet(outcome, standing, claims, certificate),
        *shortcomings(certificate),
        *chance_notes(standing.evidence, claims),
        *precision_notes(outcome, standing.threshold),
        *findings.warnings,
        *dataset.warnings,
    )
    return sealed(replace(certificate, warnings=warnings))


def _covers(outcome: Outcome, standing: Standing) -> str:
    covers, dial, threshold = outcome.basis.covers, outcome.dial, standing.threshold
    if dial is not None and dial.above is not None:
        labels = [*map(quote, outcome.evidence.labels), "the other class"]
        if threshold is not None and abs(threshold) == -LOWEST:
            only = dial.above if threshold < 0 else dial.below
            return f"the rule that always answers {labels[only]}"
        assert threshold is not None
        return f"{covers} when it answers {labels[dial.above]} from a score of {threshold!r} up"
    if dial is not None and threshold != LOWEST:
        rule = f"says {quote(outcome.request.abstain)} below a confidence of {threshold!r}"
        return f"the answers that {covers} gives when it {rule}"
    return f"the answers that {covers} gives" if outcome.evidence.may_abstain else covers


def _theorem(basis: AtLevel, standing: Standing) -> str:
    theorem = f"{inequality_for(standing.evidence)} {basis.theorem}"
    if standing.evidence.prevalence is not None:
        theorem += ", from each class's recall"
    if standing.shown == ERROR.name:
        return f"{theorem}, in a fixed sequence of tests"
    if standing.choices is not None:
        return f"{theorem}, at a level that pays for the choice of the threshold"
    return theorem


def _unmet(
    outcome: Outcome, standing: Standing, claims: list[Claim], certificate: Certificate
) -> list[str]:
    setting = Setting(
        units=certificate.groups or certificate.rows,
        is_fitted_here=certificate.source in ("fit", "estimator"),
        may_abstain=certificate.may_abstain,
    )
    if certificate.kind != "certificate":
        return shortfalls_of_an_estimate(claims, setting)
    walk, dial = outcome.walk, outcome.dial
    if walk is None or dial is None:
        return shortfalls(claims, standing, setting)
    return shortfalls_after_a_walk(claims, standing, walk, dial, outcome.evidence, setting)


def _holdout_bound(outcome: Outcome) -> float | None:
    if outcome.holdout_answers is None:
        return None
    evidence = replace(outcome.evidence, answers=outcome.holdout_answers)
    return error_bound(evidence, Level.whole(outcome.request.delta))
