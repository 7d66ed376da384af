"""Where a walk starts, and with groups where it may stop. The bound part has no say in either."""

import math
from dataclasses import dataclass

import numpy as np

from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.claims.rates import RECALL, class_in, rate_of
from pacsvm.certificates.claims.results import Walk
from pacsvm.certificates.requirements.dial import LOWEST, Dial, Slope, slope_of
from pacsvm.core.arrays import Floats

GRID_POINTS = 60
_MULTIPLES = (2.0, 4.0)  # of the fewest rows that could show the claim


@dataclass(frozen=True, eq=False)
class Pilot:
    """Scores of the prior part, each from a model that had not seen its row."""

    evidence: Evidence
    units: float  # how many rows or groups the bound part will have, in its smallest subgroup


def needs_a_pilot(claim_name: str, has_groups: bool) -> bool:
    return has_groups or rate_of(claim_name) is not RECALL


def plan_walk(name: str, limit: float, dial: Dial, pilot: Pilot | None, delta: float) -> Walk:
    if pilot is None:
        return Walk(claim=name, starts=(LOWEST,))
    slope = slope_of(name, dial, pilot.evidence)
    if rate_of(name) is RECALL:
        starts = [LOWEST]
    else:
        starts = _starts(slope, wrong_share(name, limit, pilot.evidence), pilot.units, delta)
    starts = [_cut_below(start, slope) for start in starts]
    if pilot.evidence.groups is None:
        return Walk(claim=name, starts=tuple(starts))
    heights = [*_thinned(slope.heights), *_thinned(slope.heights[slope.is_hit])]
    cuts = {*starts, *(_cut_below(height, slope) for height in heights)}
    return Walk(claim=name, starts=tuple(starts), grid=tuple(sorted(cuts)))


def _cut_below(height: float, slope: Slope) -> float:
    """Clear of the pilot's scores, unless they lie too close together for that."""
    cut, lower = slope.clear_of(height), slope.heights[slope.heights < height]
    next_height = float(lower.max(initial=-np.inf))
    return cut if cut > next_height else height - (height - next_height) / 2


def wrong_share(name: str, limit: float, evidence: Evidence) -> float:
    """How many of the claim's answers may be wrong, among rows like these."""
    if rate_of(name).lower_is_better:
        share = limit
    elif evidence.prevalence is None:
        share = 1 - limit
    else:
        place = class_in(name, evidence)
        here, there = np.mean(evidence.truth == place), evidence.prevalence[place]
        wrong, right = (1 - limit) * there * (1 - here), limit * (1 - there) * here
        share = wrong / (wrong + right or 1)
    return float(np.clip(share, 1e-9, 1 - 1e-9))


def most_promising(slope: Slope, allowed: float) -> float:
    """The cut at which these rows speak most strongly for the claim."""
    order = np.argsort(-slope.heights, kind="stable")[: np.isfinite(slope.heights).sum()]
    if not len(order):
        return LOWEST
    ends = np.flatnonzero(np.diff(slope.heights[order], append=-np.inf))
    spare = allowed * (ends + 1) - np.cumsum(~slope.is_hit[order])[ends]
    return float(slope.heights[order][ends[np.argmax(spare / np.sqrt(ends + 1))]])


def _starts(slope: Slope, allowed: float, units: float, delta: float) -> list[float]:
    """One for a claim that is close; and two early ones, for one that holds only at the top."""
    heights = np.sort(slope.heights[np.isfinite(slope.heights)])[::-1]
    if not len(heights):
        return [LOWEST]
    fewest = math.log(delta) / math.log1p(-allowed)
    ranks = [int(multiple * fewest * len(slope.heights) / units) for multiple in _MULTIPLES]
    early = [float(heights[min(rank, len(heights) - 1)]) for rank in ranks]
    return list(dict.fromkeys([most_promising(slope, allowed), *early]))


def _thinned(heights: Floats) -> list[float]:
    heights = np.sort(heights[np.isfinite(heights)])
    places = np.linspace(0, len(heights) - 1, min(GRID_POINTS, len(heights))).round().astype(int)
    return [float(height) for height in heights[places]]
