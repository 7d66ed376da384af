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
        means = unit_means(values, rows, evidence)
        observed, bound = float(means.mean()) if len(rows) else None, None
        if level is not None:
            bound = metric.from_loss(inequality(_losses(metric, means), level))
        claims.append(Claim(name=name, rows=len(rows), observed=observed, bound=bound))
    return claims


def reversed_metric(metric: Metric) -> Metric:
    """The same mean, bounded from the other side."""
    return replace(metric, lower_is_better=not metric.lower_is_better)


def unit_means(values: Array, rows: Integers, evidence: Evidence) -> Floats:
    """Of these rows, a value for each independent unit: a row's own, or a group's mean."""
    if evidence.groups is None:
        return values[rows].astype(np.float64)
    groups = evidence.groups[rows]
    if 20 * len(groups) < groups.max(initial=0):  # a small subgroup, among very many groups
        groups = np.unique(groups, return_inverse=True)[1]
    sizes = np.bincount(groups)
    means: Floats = np.bincount(groups, values[rows])[sizes > 0] / sizes[sizes > 0]
    return means


def _losses(metric: Metric, means: Floats) -> Floats:
    losses: Floats = metric.as_loss(means)
    if not np.all((losses >= 0) & (losses <= 1)):
        raise ValueError(f"no bound: {metric.name} has values outside its range {metric.range}")
    return losses


def _inequality_for(metric: Metric, values: Array, evidence: Evidence) -> Inequality:
    """It goes by the type of the values, and never by what they turn out to be."""
    if evidence.groups is not None:
        return betting
    if values.dtype == bool:
        return binomial
    return metric.inequality or hoeffding
