"""The error and the precisions of a population whose classes have stated shares.

Each is a function of the classes' recalls (docs/proofs.md, "Claims").
"""

from dataclasses import replace

import numpy as np

from pacsvm.certificates.claims.allocation import Level, bonferroni
from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.claims.means import claims_on, reversed_metric
from pacsvm.certificates.claims.metrics import ERROR, PRECISION, RECALL, Metric, class_in
from pacsvm.certificates.claims.results import Claim
from pacsvm.core.arrays import Floats

_ALLOWANCE = 1e-12  # for rounding


def error_from(shares: Floats, recalls: Floats) -> float:
    """A share past the recalls is of a class without rows, whose recall may be 0."""
    return float(np.clip(shares.sum() - shares[: len(recalls)] @ recalls + _ALLOWANCE, 0, 1))


def precisions_from(shares: Floats, recalls: Floats) -> Floats:
    """At the least: every miss of another class is taken to be a wrong answer of this one."""
    hits = shares[: len(recalls)] * recalls
    others = shares.sum() - hits.sum() - (shares[: len(recalls)] - hits)
    precisions: Floats = hits / (hits + np.maximum(others, 0) + _ALLOWANCE * hits + 1e-300)
    return precisions


def for_each_class(evidence: Evidence, level: Level | None) -> Level | None:
    assert evidence.prevalence is not None
    return None if level is None else bonferroni(level, len(evidence.prevalence))


def population_claims(metric: Metric, evidence: Evidence, each: Level | None) -> list[Claim]:
    """The claims on the error or the precisions, with each class's recall bounded at ``each``."""
    shares, claims = evidence.prevalence, claims_on(metric, evidence, None)
    assert shares is not None
    recalls = by_class(RECALL, evidence, each)
    if metric is ERROR:
        observed = error_from(shares, by_class(RECALL, evidence, None))
        bound = None if each is None else error_from(shares, recalls)
        return [replace(claims[0], observed=observed, bound=bound)]
    assert metric is PRECISION
    # What is observed needs no worst case: each row is weighted by its class's share.
    weights = shares[evidence.truth] / np.bincount(evidence.truth, evidence.counts)[evidence.truth]
    weights *= 1 if evidence.counts is None else evidence.counts
    least, found = precisions_from(shares, recalls), []
    answered = metric.rows_by_claim(evidence).values()
    for place, claim, rows in zip(evidence.sorted_classes, claims, answered, strict=True):
        total, right = weights[rows].sum(), weights[rows][evidence.truth[rows] == place].sum()
        bound = None if each is None else float(least[place])
        found.append(replace(claim, observed=float(right / total) if total else None, bound=bound))
    return found


def best_case_in_the_population(name: str, evidence: Evidence, level: Level) -> float:
    """A lower bound on the error, or an upper bound on a precision."""
    assert evidence.prevalence is not None
    each, shares = for_each_class(evidence, level), evidence.prevalence[: len(evidence.labels)]
    recalls = by_class(reversed_metric(RECALL), evidence, each)
    if name == ERROR.name:
        return error_from(shares, recalls)
    # Only an answer of this class is a false alarm. Another class's other misses are not.
    place = class_in(name, evidence)
    given_the_class = replace(RECALL, values=lambda rows: rows.answers == place)
    false_alarms = np.delete(shares * by_class(given_the_class, evidence, each), place).sum()
    hits = shares[place] * recalls[place]
    return float(hits / (hits + false_alarms)) if false_alarms > 0 else 1.0


def by_class(metric: Metric, evidence: Evidence, level: Level | None) -> Floats:
    """Each class's bound, by its place among the labels; without a level, what is observed."""
    values = np.empty(len(evidence.labels))
    values[evidence.sorted_classes] = [
        (claim.observed if level is None else claim.bound) or 0.0
        for claim in claims_on(metric, evidence, level)
    ]
    return values
