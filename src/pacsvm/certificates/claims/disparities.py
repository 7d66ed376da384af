"""Gaps and ratios between the subgroups of a column (docs/proofs.md, "Gaps and ratios")."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pacsvm.certificates.claims.allocation import Level, for_each_side, for_subgroups
from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.claims.means import claim_on
from pacsvm.certificates.claims.metrics import GAP, compared_in, metric_for, metric_of
from pacsvm.certificates.claims.results import Claim, Interval
from pacsvm.core.arrays import Floats
from pacsvm.data.answers import Subgroups


def disparity_claims(name: str, evidence: Evidence, level: Level) -> Iterator[Claim]:
    """One for each --by column. The truly worst pair is fixed, so the pairs share no level."""
    each = for_each_side(for_subgroups(level, len(evidence.subgroups)))
    for subgroups in evidence.subgroups:
        intervals = _intervals(name, evidence, subgroups, each)
        lows, highs = np.array([(one.low, one.high) for one in intervals]).T
        bound, (higher, lower) = _worst_pair(name, highs, lows)
        if not all(one.rows for one in intervals):
            low, high = metric_for(str(compared_in(name)), evidence).range
            bound = float(high - low) if metric_of(name) is GAP else 0.0
        rates = np.array([one.observed for one in intervals if one.observed is not None])
        yield Claim(
            name=name,
            by=subgroups.column,
            rows=sum(one.rows for one in intervals),
            observed=_worst_pair(name, rates, rates)[0] if len(rates) > 1 else None,
            bound=bound,
            pair=(subgroups.names[higher], subgroups.names[lower]),
            intervals=tuple(intervals),
        )


def other_side_of_disparity(
    name: str, column: str | None, evidence: Evidence, level: Level
) -> float:
    """The bound on the other side. Any pair may give it, so all the intervals must hold."""
    subgroups = next(one for one in evidence.subgroups if one.column == column)
    intervals = _intervals(name, evidence, subgroups, for_each_side(level, len(subgroups.names)))
    lows, highs = np.array([(one.low, one.high) for one in intervals]).T
    return _worst_pair(name, lows, highs)[0]


def _intervals(name: str, evidence: Evidence, subgroups: Subgroups, each: Level) -> list[Interval]:
    inner, intervals = str(compared_in(name)), []
    for part, rows in replace(evidence, subgroups=(subgroups,)).parts():
        if part is not None:
            claim, other = (claim_on(inner, rows, each, reverse) for reverse in (False, True))
            low, high = sorted([claim.bound or 0.0, other.bound or 0.0])
            intervals.append(Interval(part[1], claim.rows, claim.observed, low, high))
    return intervals


def _worst_pair(name: str, higher: Floats, lower: Floats) -> tuple[float, tuple[int, int]]:
    """Over pairs of different subgroups, with the first at ``higher`` and the other ``lower``."""
    is_gap = metric_of(name) is GAP
    if is_gap:
        worse = np.subtract.outer(higher, lower)
    else:
        ratios = np.ones((len(higher), len(lower)))
        np.divide(lower, higher[:, None], out=ratios, where=higher[:, None] > 0)
        worse = -ratios
    np.fill_diagonal(worse, -np.inf)
    first, second = divmod(int(worse.argmax()), len(lower))
    value = float(worse[first, second])
    return max(value, 0.0) if is_gap else min(-value, 1.0) + 0.0, (first, second)
