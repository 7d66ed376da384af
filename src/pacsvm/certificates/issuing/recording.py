"""A source's evaluation and the guards' findings, put together as a record."""

from collections.abc import Sequence
from dataclasses import replace

import pacsvm
from pacsvm.certificates.claims.allocation import Level
from pacsvm.certificates.claims.bounding import (
    claims_of,
    error_bound,
    inequality_name,
    majority_error,
    with_limit,
)
from pacsvm.certificates.claims.guarantees import AtLevel
from pacsvm.certificates.claims.metrics import ERROR
from pacsvm.certificates.claims.results import Claim
from pacsvm.certificates.guards.chance import chance_notes
from pacsvm.certificates.issuing.advice import (
    Setting,
    shortfalls,
    shortfalls_after_a_walk,
    shortfalls_of_an_estimate,
)
from pacsvm.certificates.issuing.conditions import float32_notes
from pacsvm.certificates.issuing.shortcomings import shortcomings
from pacsvm.certificates.record.certificate import FORMAT, Certificate
from pacsvm.certificates.record.codes import NOT_MET
from pacsvm.certificates.record.sentences import ESTIMATE
from pacsvm.certificates.requirements import Requirements
from pacsvm.certificates.sources.source import Evaluation
from pacsvm.certificates.store.classifiers import classifier_hash
from pacsvm.certificates.store.seals import sealed
from pacsvm.certificates.thresholds.rule import LOWEST
from pacsvm.certificates.thresholds.selection import Selection, judged_claims, judged_classes
from pacsvm.core.findings import Finding, doubts_among, warning
from pacsvm.core.wording import quote
from pacsvm.data.dataset import Dataset


def build_certificate(
    dataset: Dataset,
    evaluation: Evaluation,
    selection: Selection,
    requirements: Requirements,
    findings: Sequence[Finding],
) -> Certificate:
    request, partition, guarantee = evaluation.request, evaluation.partition, evaluation.guarantee
    if isinstance(guarantee, AtLevel):
        claims, randomised = judged_claims(selection, requirements), None
        theorem = _theorem(guarantee, selection)
        terms = {"errors": selection.evidence.errors, **guarantee.terms}
    else:
        observed = claims_of([ERROR], selection.evidence, None)[0]
        claims = [
            with_limit(
                replace(observed, bound=guarantee.value), requirements.limits.get(ERROR.name)
            )
        ]
        randomised, theorem, terms = (
            guarantee.randomised,
            f"twice {guarantee.theorem}",
            dict(guarantee.terms),
        )
    doubts = doubts_among(findings)
    error, shares = claims[0], selection.evidence.prevalence
    assert error.bound is not None
    are_met = all(claim.met is not False for claim in claims)

    certificate = Certificate(
        bound=error.bound,
        randomised_bound=randomised,
        delta=request.delta,
        kind="estimate" if doubts else "certificate",
        method=evaluation.method,
        covers=_covers(evaluation, selection),
        theorem=theorem,
        terms=terms,
        rows=len(partition.truth),
        prior_rows=len(partition.prior_part),
        bound_rows=len(partition.bound_part),
        seed=request.seed,
        data_hash=dataset.data_hash,
        holdout_bound=_holdout_bound(evaluation),
        majority_error=majority_error(partition.truth, partition.groups)
        if shares is None
        else float(1 - shares.max()),
        assumptions=tuple(one.text for one in findings if one.kind == "assumption"),
        warnings=(),
        findings=tuple(findings),
        is_draw=guarantee.is_draw,
        version=pacsvm.__version__,
        observed_error=error.observed,
        groups=None if partition.groups is None else int(partition.groups.max()) + 1,
        per_class=tuple(judged_classes(selection)),
        request=request.for_the_record(),
        classifier_hash=classifier_hash(evaluation.classifier) if evaluation.classifier else None,
        format=FORMAT,
        title=request.title,
        threshold=selection.threshold,
        passed=are_met and not doubts if requirements.limits else None,
        claims=tuple(claims),
        walk=evaluation.walk,
        prior_share=partition.share,
    )
    unmet = _unmet(evaluation, selection, claims, certificate)
    found = [
        *(replace(one, text=f"{ESTIMATE} {one.text}") for one in doubts),
        *(warning(NOT_MET, f"Not met: {text}") for text in unmet),
        *shortcomings(certificate),
        *chance_notes(selection.evidence, claims),
    ]
    if evaluation.walk is not None:
        assert selection.evidence.scores is not None
        found += float32_notes(selection.evidence.scores, selection.threshold or 0)
    found += [one for one in findings if one.kind != "doubt"]
    warnings = tuple(one.text for one in found if one.kind != "assumption")
    return sealed(replace(certificate, warnings=warnings, findings=tuple(found)))


def _covers(evaluation: Evaluation, selection: Selection) -> str:
    covers, rule, threshold = evaluation.guarantee.covers, evaluation.rule, selection.threshold
    if rule is not None and rule.above is not None:
        labels = [*map(quote, evaluation.evidence.labels), "the other class"]
        if threshold is not None and abs(threshold) == -LOWEST:
            only = rule.above if threshold < 0 else rule.below
            return f"the rule that always answers {labels[only]}"
        assert threshold is not None
        return f"{covers} when it answers {labels[rule.above]} from a score of {threshold!r} up"
    if rule is not None and threshold != LOWEST:
        when = f"says {quote(evaluation.request.abstain)} below a confidence of {threshold!r}"
        return f"the answers that {covers} gives when it {when}"
    return f"the answers that {covers} gives" if evaluation.evidence.may_abstain else covers


def _theorem(guarantee: AtLevel, selection: Selection) -> str:
    theorem = f"{inequality_name(selection.evidence)} {guarantee.theorem}"
    if selection.evidence.prevalence is not None:
        theorem += ", from each class's recall"
    if selection.shown == ERROR.name:
        return f"{theorem}, in a fixed sequence of tests"
    if selection.choices is not None:
        return f"{theorem}, at a level that pays for the choice of the threshold"
    return theorem


def _unmet(
    evaluation: Evaluation, selection: Selection, claims: list[Claim], certificate: Certificate
) -> list[str]:
    setting = Setting(
        units=certificate.groups or certificate.rows,
        is_fitted_here=certificate.source in ("fit", "estimator"),
        may_abstain=certificate.may_abstain,
    )
    if certificate.kind != "certificate":
        return shortfalls_of_an_estimate(claims, setting)
    walk, rule = evaluation.walk, evaluation.rule
    if walk is None or rule is None:
        return shortfalls(claims, selection, setting)
    return shortfalls_after_a_walk(claims, selection, walk, rule, evaluation.evidence, setting)


def _holdout_bound(evaluation: Evaluation) -> float | None:
    if evaluation.holdout_answers is None:
        return None
    evidence = replace(evaluation.evidence, answers=evaluation.holdout_answers)
    return error_bound(evidence, Level.whole(evaluation.request.delta))
