"""From metrics, the evidence and a level to claims: overall, by subgroup and by class."""

from collections.abc import Sequence
from dataclasses import replace

from pacsvm.certificates.claims.allocation import Level, for_all_classes
from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.claims.inequalities import betting_shows
from pacsvm.certificates.claims.means import claims_on, reversed_metric, unit_means
from pacsvm.certificates.claims.metrics import ERROR, PRECISION, RECALL, Metric, class_in, metric_of
from pacsvm.certificates.claims.prevalence import (
    best_case_in_the_population,
    by_class,
    for_each_class,
    population_claims,
    precisions_from,
)
from pacsvm.certificates.claims.results import Claim, ClassRates


def claims_of(metrics: Sequence[Metric], evidence: Evidence, level: Level | None) -> list[Claim]:
    """On all the rows, and then in each subgroup. Each holds by itself at the level."""
    claims = []
    for subgroup, part in evidence.parts():
        for metric in metrics:
            if not is_reweighted(metric, evidence):
                claims += [replace(c, subgroup=subgroup) for c in claims_on(metric, part, level)]
            elif subgroup is None:  # a subgroup's shares of the classes are not known
                claims += population_claims(metric, part, for_each_class(part, level))
    return claims


def is_reweighted(metric: Metric, evidence: Evidence) -> bool:
    """Whether a stated prevalence changes the metric. It leaves a recall as it is."""
    return evidence.prevalence is not None and metric is not RECALL


def error_bound(evidence: Evidence, level: Level) -> float:
    bound = claims_of([ERROR], replace(evidence, subgroups=None), level)[0].bound
    assert bound is not None
    return bound


def shows(name: str, limit: float, evidence: Evidence, level: Level) -> bool:
    """Whether this claim's bound, on all of these rows, meets the limit."""
    metric = metric_of(name)
    if evidence.groups is None:
        claims = claims_of([metric], replace(evidence, subgroups=None), level)
        return bool(with_limit(next(c for c in claims if c.name == name), limit).met)
    rows = metric.rows_by_claim(evidence)[name]
    losses = metric.as_loss(unit_means(metric.values(evidence), rows, evidence)[0])
    return len(rows) > 0 and betting_shows(float(metric.as_loss(limit)), losses, level)


def with_limit(claim: Claim, limit: float | None) -> Claim:
    """The claim, with whether it meets a requirement. One that no row tests never does."""
    if limit is None:
        return claim
    is_met = claim.bound is not None and metric_of(claim.name).meets(claim.bound, limit)
    return replace(claim, limit=limit, met=is_met and claim.rows > 0)


def class_rates(evidence: Evidence, tested: Evidence, level: Level | None) -> list[ClassRates]:
    """Every class's recall and precision, with bounds from ``tested`` that hold all together."""
    each = None if level is None else for_all_classes(level, tested.class_count)
    precision = claims_on if evidence.prevalence is None else population_claims
    recalls = zip(claims_on(RECALL, evidence, None), claims_on(RECALL, tested, each), strict=True)
    precisions = zip(
        precision(PRECISION, evidence, None), precision(PRECISION, tested, each), strict=True
    )
    has_precision = PRECISION.applies(evidence)
    return [
        ClassRates(
            label=evidence.labels[place],
            rows=recall.rows,
            recall=recall.observed,
            recall_bound=of_recall.bound,
            predicted=precision.rows,
            precision=precision.observed if has_precision else None,
            precision_bound=of_precision.bound if has_precision else None,
        )
        for place, (recall, of_recall), (precision, of_precision) in zip(
            evidence.sorted_classes, recalls, precisions, strict=True
        )
    ]


def best_case(name: str, evidence: Evidence, level: Level) -> float:
    """A bound on the claim's other side, on all of these rows. It can refute a requirement."""
    metric = metric_of(name)
    if is_reweighted(metric, evidence):
        return best_case_in_the_population(name, evidence, level)
    found = next(c for c in claims_on(reversed_metric(metric), evidence, level) if c.name == name)
    assert found.bound is not None
    return found.bound


def bound_on_endless_rows(claim: Claim, evidence: Evidence) -> float | None:
    """What the claim's bound would come to, if the observed rates are the true ones."""
    if evidence.prevalence is None or metric_of(claim.name) is not PRECISION:
        return claim.observed
    recalls = by_class(RECALL, evidence, None)
    return float(precisions_from(evidence.prevalence, recalls)[class_in(claim.name, evidence)])


def inequality_name(evidence: Evidence) -> str:
    return "Clopper–Pearson" if evidence.groups is None else "Waudby-Smith and Ramdas's betting"
