"""From one metric, the evidence and a level to its claims (docs/proofs.md, "Claims")."""

from dataclasses import replace

import numpy as np

from pacsvm.certificates.claims.allocation import Level
from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.claims.inequalities import Inequality, betting, binomial, hoeffding
from pacsvm.certificates.claims.metrics import Metric
from pacsvm.certificates.claims.results import Claim
from pacsvm.core.arrays import Array, Floats, Integers


def claims_on(metric: Metric, evidence: Evidence, level: Level | None) -> list[Claim]:
    """Each holds by itself at the level. Without one they are only observed."""
    values, claims = metric.values(evidence), []
    inequality = _inequality_for(metric, values, evidence)
    for name, rows in metric.rows_by_claim(evidence).items():
        means, counts = unit_means(values, rows, evidence)
        observed, bound = float(np.average(means, weights=counts)) if len(rows) else None, None
        if level is not None:
            bound = metric.from_loss(inequality(_losses(metric, means), counts, level))
        claims.append(Claim(name=name, rows=evidence.size_of(rows), observed=observed, bound=bound))
    return claims


def reversed_metric(metric: Metric) -> Metric:
    """The same mean, bounded from the other side."""
    return replace(metric, lower_is_better=not metric.lower_is_better)


def unit_means(values: Array, rows: Integers, evidence: Evidence) -> tuple[Floats, Floats]:
    """Of these rows, the value of each independent unit, and how many units have it.

    A unit is a row, with its own value; or a group, with the mean of its rows.
    """
    counts = np.ones(len(rows))
    if evidence.counts is not None:
        counts *= evidence.counts[rows]
    if evidence.groups is None:
        return values[rows].astype(np.float64), counts
    groups = evidence.groups[rows]
    if 20 * len(groups) < groups.max(initial=0):  # a small subgroup, among very many groups
        groups = np.unique(groups, return_inverse=True)[1]
    sizes = np.bincount(groups, counts)
    means = np.bincount(groups, values[rows] * counts)[sizes > 0] / sizes[sizes > 0]
    return means, np.ones(len(means))


def _losses(metric: Metric, means: Floats) -> Floats:
    losses: Floats = metric.as_loss(means)
    if not np.all((losses >= 0) & (losses <= 1)):
        raise ValueError(f"no bound: {metric.name} has values outside its range {metric.range}")
    return losses


def _inequality_for(metric: Metric, values: Array, evidence: Evidence) -> Inequality:
    """It goes by the type of the values, and never by what they turn out to be."""
    if evidence.groups is not None:
        return lambda losses, _, level: betting(losses, level)
    if values.dtype == bool:
        return binomial
    return metric.inequality or hoeffding
