"""From a threshold's goal and a pilot to the fixed sequence of tests, or the cheapest threshold.

The sequence says where the tests start, and with groups where they may stop. It must not depend
on the bound part (docs/proofs.md, "A threshold").
"""

import math
from dataclasses import dataclass

import numpy as np

from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.claims.metrics import COST, RECALL, class_in, metric_of
from pacsvm.certificates.claims.results import FixedSequence
from pacsvm.certificates.thresholds.goal import ThresholdGoal
from pacsvm.certificates.thresholds.rule import (
    LOWEST,
    SignedScores,
    ThresholdRule,
    signed_scores_of,
)
from pacsvm.core.arrays import Floats

GRID_POINTS = 60
_MULTIPLES = (2.0, 4.0)  # of the fewest rows that could show the claim


@dataclass(frozen=True, eq=False)
class Pilot:
    """Scores of the prior part, each from a model that had not seen its row."""

    evidence: Evidence
    units: float  # how many rows or groups the bound part will have, in its smallest subgroup


def plan_sequence(
    name: str, goal: ThresholdGoal, pilot: Pilot | None, delta: float
) -> FixedSequence:
    """A recall starts where every row gets its class. Other claims start where the pilot says."""
    if pilot is None:
        return FixedSequence(claim=name, starts=(LOWEST,))
    signed = signed_scores_of(name, goal.rule, pilot.evidence)
    if metric_of(name) is RECALL:
        starts = [LOWEST]
    else:
        starts = _starts(
            signed, allowed_error(name, goal.limit, pilot.evidence), pilot.units, delta
        )
    starts = [_cutoff_below(start, signed) for start in starts]
    if pilot.evidence.groups is None:
        return FixedSequence(claim=name, starts=tuple(starts))
    values = [*_thinned(signed.values), *_thinned(signed.values[signed.is_hit])]
    cutoffs = {*starts, *(_cutoff_below(value, signed) for value in values)}
    return FixedSequence(claim=name, starts=tuple(starts), grid=tuple(sorted(cutoffs)))


def cheapest_threshold(rule: ThresholdRule, pilot: Pilot) -> float:
    """The one at which the pilot's rows cost least. No test row has a say, so it is free."""
    evidence = pilot.evidence
    if not len(evidence.truth):
        return rule.default or 0.0
    above, below = (COST.values(rule.apply(end, evidence)) for end in (LOWEST, np.inf))
    weights = np.ones(len(above))
    if evidence.prevalence is not None:
        weights = evidence.prevalence[evidence.truth] / np.bincount(evidence.truth)[evidence.truth]
    if evidence.groups is not None:
        weights = 1 / np.bincount(evidence.groups)[evidence.groups]
    signed = SignedScores(rule, False, rule.rounded(evidence), evidence.is_right)
    values, places = np.unique(signed.values, return_inverse=True)
    # What it costs to give the rows from each value up the upper answer; the last is for none.
    extra = np.r_[np.cumsum(np.bincount(places, weights * (above - below))[::-1])[::-1], 0]
    cheapest = np.flatnonzero(extra == extra.min())
    best = cheapest[len(cheapest) // 2]
    if best == len(values):
        return -LOWEST
    return LOWEST if best == 0 else _cutoff_below(float(values[best]), signed)


def _cutoff_below(value: float, signed: SignedScores) -> float:
    """Clear of the pilot's scores, unless they lie too close together for that."""
    cutoff, lower = signed.clear_of(value), signed.values[signed.values < value]
    next_value = float(lower.max(initial=-np.inf))
    return cutoff if cutoff > next_value else value - (value - next_value) / 2


def allowed_error(name: str, limit: float, evidence: Evidence) -> float:
    """The share of the claim's answers that may be wrong, among rows like these."""
    if metric_of(name).lower_is_better:
        share = limit
    elif evidence.prevalence is None:
        share = 1 - limit
    else:
        place = class_in(name, evidence)
        here, there = np.mean(evidence.truth == place), evidence.prevalence[place]
        wrong, right = (1 - limit) * there * (1 - here), limit * (1 - there) * here
        share = wrong / (wrong + right or 1)
    return float(np.clip(share, 1e-9, 1 - 1e-9))


def best_cutoff(signed: SignedScores, allowed: float) -> float:
    """The cutoff at which these rows speak most strongly for the claim."""
    order = np.argsort(-signed.values, kind="stable")[: np.isfinite(signed.values).sum()]
    if not len(order):
        return LOWEST
    ends = np.flatnonzero(np.diff(signed.values[order], append=-np.inf))
    spare = allowed * (ends + 1) - np.cumsum(~signed.is_hit[order])[ends]
    return float(signed.values[order][ends[np.argmax(spare / np.sqrt(ends + 1))]])


def _starts(signed: SignedScores, allowed: float, units: float, delta: float) -> list[float]:
    """The best cutoff; and two higher ones, for a claim that holds only at the highest scores."""
    values = np.sort(signed.values[np.isfinite(signed.values)])[::-1]
    if not len(values):
        return [LOWEST]
    fewest = math.log(delta) / math.log1p(-allowed)
    ranks = [int(multiple * fewest * len(signed.values) / units) for multiple in _MULTIPLES]
    early = [float(values[min(rank, len(values) - 1)]) for rank in ranks]
    return list(dict.fromkeys([best_cutoff(signed, allowed), *early]))


def _thinned(values: Floats) -> list[float]:
    values = np.sort(values[np.isfinite(values)])
    places = np.linspace(0, len(values) - 1, min(GRID_POINTS, len(values))).round().astype(int)
    return [float(value) for value in values[places]]
