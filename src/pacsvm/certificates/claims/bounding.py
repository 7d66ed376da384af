"""From rates, evidence and a level to claims."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from pacsvm.certificates.claims.allocation import (
    Level,
    bonferroni,
    for_all_classes,
    for_paired_bound,
)
from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.claims.inequalities import betting, betting_shows, clopper_pearson
from pacsvm.certificates.claims.metrics import ERROR, PRECISION, RECALL, Metric, class_in, metric_of
from pacsvm.certificates.claims.prevalence import error_from, precisions_from
from pacsvm.certificates.claims.results import Claim, ClassRates
from pacsvm.core.arrays import Floats, Integers, Mask


def claims_of(rates: Sequence[Metric], evidence: Evidence, level: Level | None) -> list[Claim]:
    """On all the rows, and then in each subgroup.

    Each holds by itself at the level. Without one they are only observed.
    """
    claims = []
    for subgroup, part in evidence.parts():
        for rate in rates:
            if evidence.prevalence is None or rate is RECALL:
                claims += [replace(one, subgroup=subgroup) for one in _counted(rate, part, level)]
            elif subgroup is None:  # a subgroup's shares of the classes are not known
                claims += _in_the_population(rate, part, _for_each_share(part, level))
    return claims


def error_bound(evidence: Evidence, level: Level) -> float:
    bound = claims_of([ERROR], replace(evidence, subgroups=None), level)[0].bound
    assert bound is not None
    return bound


def shows(name: str, limit: float, evidence: Evidence, level: Level) -> bool:
    """Whether this claim's bound, on all of these rows, meets the limit."""
    rate = metric_of(name)
    if evidence.groups is None or rate.less is not None:
        claims = claims_of([rate], replace(evidence, subgroups=None), level)
        claim = next(claim for claim in claims if claim.name == name)
        return claim.rows > 0 and claim.bound is not None and rate.meets(claim.bound, limit)
    rows = dict(rate.cases(evidence))[name]
    losses, risk = rate.event(evidence)[rows], limit
    if not rate.lower_is_better:
        losses, risk = ~losses, 1 - limit
    by_group = _by_unit(losses, evidence.groups[rows])
    return len(rows) > 0 and betting_shows(risk, by_group, level.value, level.delta)


def class_rates(evidence: Evidence, tested: Evidence, level: Level | None) -> list[ClassRates]:
    """Every class's recall and precision, with bounds from ``tested`` that hold all together."""
    each = None if level is None else for_all_classes(level, tested.class_count)
    precision = _counted if evidence.prevalence is None else _in_the_population
    recalls = zip(_counted(RECALL, evidence, None), _counted(RECALL, tested, each), strict=True)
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


def opposite_bound(rate: Metric, name: str, evidence: Evidence, level: Level) -> float:
    """How good the rate can be at best, on all of these rows."""
    if evidence.prevalence is not None and rate is not RECALL:
        each = _for_each_share(evidence, level)
        recalls = _by_class(evidence, _counted(_opposite(RECALL), evidence, each), "bound")
        shares = evidence.prevalence[: len(recalls)]
        if rate is ERROR:
            return error_from(shares, recalls)
        # Only an answer of this class is a false alarm. Another class's other misses are not.
        place = class_in(name, evidence)
        answered_otherwise = replace(RECALL, event=lambda rows: rows.answers != place)
        at_most = _counted(_opposite(answered_otherwise), evidence, each)
        false_alarms = np.delete(shares * (1 - _by_class(evidence, at_most, "bound")), place).sum()
        hits = shares[place] * recalls[place]
        return float(hits / (hits + false_alarms)) if false_alarms > 0 else 1.0
    found = {one.name: one.bound for one in _counted(_opposite(rate), evidence, level)}[name]
    assert found is not None
    return found


def bound_on_endless_rows(claim: Claim, evidence: Evidence) -> float | None:
    """What the claim's bound would come to, if the observed rates are the true ones."""
    if evidence.prevalence is None or metric_of(claim.name) is not PRECISION:
        return claim.observed
    recalls = _by_class(evidence, _counted(RECALL, evidence, None), "observed")
    return float(precisions_from(evidence.prevalence, recalls)[class_in(claim.name, evidence)])


def inequality_for(evidence: Evidence) -> str:
    return "Clopper–Pearson" if evidence.groups is None else "Waudby-Smith and Ramdas's betting"


def majority_error(truth: Integers, groups: Integers | None) -> float:
    """Of always answering the commonest class, where each group counts once."""
    weights = None if groups is None else 1 / np.bincount(groups)[groups]
    totals = np.sort(np.bincount(truth, weights))
    return float(totals[:-1].sum() / totals.sum())


def _opposite(rate: Metric) -> Metric:
    return replace(rate, lower_is_better=not rate.lower_is_better)


def _counted(rate: Metric, evidence: Evidence, level: Level | None) -> list[Claim]:
    claims, events = [], rate.event(evidence)
    less = None if rate.less is None else rate.less(evidence)
    for name, rows in rate.cases(evidence):
        own, groups = events[rows], None if evidence.groups is None else evidence.groups[rows]
        values = own if less is None else 1.0 * own - less[rows]
        observed = float(_by_unit(values, groups).mean()) if len(rows) else None
        if level is None:
            bound = None
        elif less is not None and rate.lower_is_better:
            bound = -_least_difference(less[rows], own, groups, level)
        elif less is not None:
            bound = _least_difference(own, less[rows], groups, level)
        elif rate.lower_is_better:
            bound = _upper_bound(own, groups, level)
        else:
            bound = 1 - _upper_bound(~own, groups, level)
        claims.append(Claim(name=name, rows=len(rows), observed=observed, bound=bound))
    return claims


def _for_each_share(evidence: Evidence, level: Level | None) -> Level | None:
    assert evidence.prevalence is not None
    return None if level is None else bonferroni(level, len(evidence.prevalence))


def _in_the_population(rate: Metric, evidence: Evidence, each: Level | None) -> list[Claim]:
    """From the classes' recalls, each bounded at that level."""
    shares, counted = evidence.prevalence, _counted(rate, evidence, None)
    assert shares is not None
    recalls = _counted(RECALL, evidence, each)
    bounds, observed = (_by_class(evidence, recalls, field) for field in ("bound", "observed"))
    if rate is ERROR:
        bound = None if each is None else error_from(shares, bounds)
        return [replace(counted[0], observed=error_from(shares, observed), bound=bound)]
    assert rate is PRECISION
    # What is observed needs no worst case: each row is weighted by its class's share.
    weights = shares[evidence.truth] / np.bincount(evidence.truth)[evidence.truth]
    claims, least = [], precisions_from(shares, bounds)
    cases = zip(evidence.sorted_classes, counted, rate.cases(evidence), strict=True)
    for place, claim, (_, rows) in cases:
        total = weights[rows].sum()
        right = weights[rows][evidence.truth[rows] == place].sum()
        bound = None if each is None else float(least[place])
        claims.append(replace(claim, observed=float(right / total) if total else None, bound=bound))
    return claims


def _by_class(evidence: Evidence, claims: Iterable[Claim], field: str) -> Floats:
    values = np.empty(len(evidence.labels))
    values[evidence.sorted_classes] = [claim[field] or 0.0 for claim in claims]
    return values


def _by_unit(values: Mask | Floats, groups: Integers | None) -> Floats:
    """A value for each independent unit: a row's own, or a group's mean."""
    if groups is None:
        return values.astype(np.float64)
    if 20 * len(groups) < groups.max(initial=0):  # a small subgroup, among very many groups
        groups = np.unique(groups, return_inverse=True)[1]
    sizes = np.bincount(groups)
    means: Floats = np.bincount(groups, values)[sizes > 0] / sizes[sizes > 0]
    return means


def _upper_bound(events: Mask, groups: Integers | None, level: Level) -> float:
    if groups is None:
        return clopper_pearson(int(events.sum()), len(events), level.value)
    return betting(_by_unit(events, groups), level.value, level.delta)


def _least_difference(wins: Mask, losses: Mask, groups: Integers | None, level: Level) -> float:
    """Of the chances of two events that exclude each other: ψ(2θ − 1) of docs/proofs.md."""
    if groups is not None:
        shortfalls = (1 - _by_unit(1.0 * wins - losses, groups)) / 2
        return 1 - 2 * betting(shortfalls, level.value, level.delta)
    differs, levels = wins | losses, for_paired_bound(level)
    lead = 1 - 2 * _upper_bound(losses[differs], None, levels["winner"])
    if lead < 0:
        return lead * _upper_bound(differs, None, levels["at_most"])
    return lead * (1 - _upper_bound(~differs, None, levels["at_least"]))
