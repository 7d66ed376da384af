"""Where a walk starts, and with groups where it may stop. The bound part has no say in either."""

import math
from dataclasses import dataclass

import numpy as np

from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.claims.metrics import RECALL, class_in, metric_of
from pacsvm.certificates.claims.results import FixedSequence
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


def needs_a_pilot(claim_name: str, has_groups: bool) -> bool:
    return has_groups or metric_of(claim_name) is not RECALL


def plan_sequence(
    name: str, limit: float, rule: ThresholdRule, pilot: Pilot | None, delta: float
) -> FixedSequence:
    if pilot is None:
        return FixedSequence(claim=name, starts=(LOWEST,))
    signed = signed_scores_of(name, rule, pilot.evidence)
    if metric_of(name) is RECALL:
        starts = [LOWEST]
    else:
        starts = _starts(signed, wrong_share(name, limit, pilot.evidence), pilot.units, delta)
    starts = [_cut_below(start, signed) for start in starts]
    if pilot.evidence.groups is None:
        return FixedSequence(claim=name, starts=tuple(starts))
    values = [*_thinned(signed.values), *_thinned(signed.values[signed.is_hit])]
    cuts = {*starts, *(_cut_below(value, signed) for value in values)}
    return FixedSequence(claim=name, starts=tuple(starts), grid=tuple(sorted(cuts)))


def _cut_below(value: float, signed: SignedScores) -> float:
    """Clear of the pilot's scores, unless they lie too close together for that."""
    cut, lower = signed.clear_of(value), signed.values[signed.values < value]
    next_value = float(lower.max(initial=-np.inf))
    return cut if cut > next_value else value - (value - next_value) / 2


def wrong_share(name: str, limit: float, evidence: Evidence) -> float:
    """How many of the claim's answers may be wrong, among rows like these."""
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


def most_promising(signed: SignedScores, allowed: float) -> float:
    """The cut at which these rows speak most strongly for the claim."""
    order = np.argsort(-signed.values, kind="stable")[: np.isfinite(signed.values).sum()]
    if not len(order):
        return LOWEST
    ends = np.flatnonzero(np.diff(signed.values[order], append=-np.inf))
    spare = allowed * (ends + 1) - np.cumsum(~signed.is_hit[order])[ends]
    return float(signed.values[order][ends[np.argmax(spare / np.sqrt(ends + 1))]])


def _starts(signed: SignedScores, allowed: float, units: float, delta: float) -> list[float]:
    """One for a claim that is close; and two early ones, for one that holds only at the top."""
    values = np.sort(signed.values[np.isfinite(signed.values)])[::-1]
    if not len(values):
        return [LOWEST]
    fewest = math.log(delta) / math.log1p(-allowed)
    ranks = [int(multiple * fewest * len(signed.values) / units) for multiple in _MULTIPLES]
    early = [float(values[min(rank, len(values) - 1)]) for rank in ranks]
    return list(dict.fromkeys([most_promising(signed, allowed), *early]))


def _thinned(values: Floats) -> list[float]:
    values = np.sort(values[np.isfinite(values)])
    places = np.linspace(0, len(values) - 1, min(GRID_POINTS, len(values))).round().astype(int)
    return [float(value) for value in values[places]]
