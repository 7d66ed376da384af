"""Test a claim at one threshold after another, and stop before the first that fails."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from pacsvm.certificates.claims.allocation import Level, bonferroni
from pacsvm.certificates.claims.bounding import shows
from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.claims.inequalities import clopper_pearson
from pacsvm.certificates.claims.metrics import RECALL, class_in, metric_of
from pacsvm.certificates.claims.prevalence import precisions_from
from pacsvm.certificates.claims.results import FixedSequence
from pacsvm.certificates.thresholds.rule import (
    LOWEST,
    SignedScores,
    ThresholdRule,
    signed_scores_of,
)
from pacsvm.core.arrays import Floats, Integers, rows_by_code

Test = Callable[[int, int], bool]  # of the right and the wrong answers; more right ones never hurt


@dataclass(frozen=True)
class End:
    threshold: float
    row: int | None = None  # whose score gave it


@dataclass(frozen=True)
class _Interval:
    """Cuts at all of which the claim is shown."""

    lowest: float
    highest: float

    def __contains__(self, cut: float) -> bool:
        return self.lowest <= cut <= self.highest


def fixed_sequence_test(
    walk: FixedSequence, limit: float, rule: ThresholdRule, evidence: Evidence, each: Level
) -> End | None:
    """The furthest threshold at which the claim is shown. The level is each start's."""
    signed = signed_scores_of(walk.claim, rule, evidence)
    if evidence.groups is not None:
        cut = along_a_grid(walk, limit, signed, evidence, each)
        return None if cut is None else End(signed.threshold(cut))
    if metric_of(walk.claim) is RECALL:
        intervals = _by_order_statistics(limit, signed, evidence, each)
        ends = [_end_at(interval.highest, signed) for interval in intervals]
    else:
        test = _test(walk.claim, limit, rule, evidence, each)
        intervals = _downwards(walk.starts, test, signed, evidence)
        ends = [_lowest_end(interval, signed) for interval in intervals]
    if rule.stored is not None and (end := _stored_end(rule.stored, walk, intervals, signed)):
        return end
    furthest = max if signed.is_mirrored else min
    return furthest(ends, key=lambda end: end.threshold, default=None)


def _end_at(value: float, signed: SignedScores) -> End:
    return End(signed.threshold(signed.clear_of(value)), int(np.argmax(signed.values == value)))


def _lowest_end(interval: _Interval, signed: SignedScores) -> End:
    """Beside the lowest score that leaves room for it; or else at the start."""
    for value in np.unique(signed.values[signed.values >= interval.lowest]).tolist():
        cut = signed.clear_of(value)
        if cut >= interval.highest:
            break
        if cut in interval:
            return _end_at(value, signed)
    return End(signed.threshold(interval.highest))


def _stored_end(
    stored: float, walk: FixedSequence, intervals: list[_Interval], signed: SignedScores
) -> End | None:
    """A walk of pacsvm 0.3 may have stopped early, at a bound that was too high."""
    cut = stored
    if signed.is_mirrored:
        step = signed.rule.step
        cut = -float(np.nextafter(stored, -np.inf)) if step is None else step - stored
    if not any(cut in interval for interval in intervals):
        return None
    if cut in walk.starts:
        return End(stored)
    return _end_at(cut, signed) if cut in signed.values else None


def along_a_grid(
    walk: FixedSequence, limit: float, signed: SignedScores, evidence: Evidence, level: Level
) -> float | None:
    """The plain walk. On the grid of all the scores, it is the oracle of the two quick ones."""
    parts = [part for _, part in evidence.parts()]

    @cache
    def is_shown(cut: float) -> bool:
        answered = (signed.rule.apply(signed.threshold(cut), part) for part in parts)
        return all(shows(walk.claim, limit, part, level) for part in answered)

    ends, sign = [], 1 if metric_of(walk.claim) is RECALL else -1
    for start in walk.starts:
        beyond = sorted(sign * cut for cut in walk.grid if sign * cut > sign * start)
        for cut in [start, *(sign * cut for cut in beyond)]:
            if not is_shown(cut):
                break
            ends.append(cut)
    return max(ends, key=lambda cut: sign * cut, default=None)


def _parts(evidence: Evidence, rows: Integers) -> list[Integers]:
    """These rows, and then those of each subgroup, in the same order."""
    if evidence.subgroups is None:
        return [rows]
    places = rows_by_code(evidence.subgroups[rows], len(evidence.subgroup_names))
    return [rows, *(rows[some] for some in places)]


def _by_order_statistics(
    limit: float, signed: SignedScores, evidence: Evidence, level: Level
) -> list[_Interval]:
    cuts = []
    for rows in _parts(evidence, np.flatnonzero(signed.is_hit)):
        allowed = allowed_misses(len(rows), limit, level)
        if allowed < 0:
            return []
        cuts.append(float(np.partition(signed.values[rows], allowed)[allowed]))
    return [_Interval(LOWEST, min(cuts))]


def allowed_misses(rows: int, limit: float, level: Level) -> int:
    """The most with which a recall is still shown; −1 if it is not even with none."""

    def are_too_many(misses: int) -> bool:
        return 1 - clopper_pearson(misses, rows, level.value) < limit

    return bisect_left(range(rows), True, key=are_too_many) - 1


def _test(name: str, limit: float, rule: ThresholdRule, evidence: Evidence, level: Level) -> Test:
    metric, shares = metric_of(name), evidence.prevalence

    def by_the_counts(right: int, wrong: int) -> bool:
        most = clopper_pearson(wrong, right + wrong, level.value)
        return right + wrong > 0 and metric.meets(
            most if metric.lower_is_better else 1 - most, limit
        )

    if shares is None:
        return by_the_counts
    place, each = class_in(name, evidence), bonferroni(level, len(shares)).value
    assert rule.above is not None
    sides = [place, rule.below if place == rule.above else rule.above]
    own, others = (int(np.sum(evidence.truth == side)) for side in sides)
    ordered = np.r_[shares[sides], np.delete(shares, sides)]

    def in_the_population(right: int, wrong: int) -> bool:
        misses = [clopper_pearson(own - right, own, each), clopper_pearson(wrong, others, each)]
        return right + wrong > 0 and precisions_from(ordered, 1 - np.array(misses))[0] >= limit

    return in_the_population


def _downwards(
    starts: tuple[float, ...], test: Test, signed: SignedScores, evidence: Evidence
) -> list[_Interval]:
    order = np.argsort(-signed.values)[: np.isfinite(signed.values).sum()]
    failures = np.full(len(starts), -np.inf)  # by start, the first cut at which any part fails
    for rows in _parts(evidence, order):
        values = signed.values[rows]
        ends = np.flatnonzero(np.diff(values, append=-np.inf))  # a tied block goes in as a whole
        right = np.r_[0, np.cumsum(signed.is_hit[rows])[ends]]
        wrong = np.r_[0, ends + 1] - right
        found = [_first_failure(start, values[ends], right, wrong, test) for start in starts]
        failures = np.maximum(failures, found)
    return [
        _Interval(float(np.nextafter(failure, np.inf)), start)
        for start, failure in zip(starts, failures, strict=True)
        if failure < start
    ]


def _first_failure(
    start: float, cuts: Floats, right: Integers, wrong: Integers, test: Test
) -> float:
    """The counts are those above each number of cuts.

    A whole interval passes if the right answers at its top do with the wrong ones at its foot.
    """
    at, stride = int(np.sum(cuts >= start)), 1
    if not test(int(right[at]), int(wrong[at])):
        return start
    while at < len(cuts):
        ahead = min(at + stride, len(cuts))
        if test(int(right[at + 1]), int(wrong[ahead])):
            at, stride = ahead, 2 * stride
        elif ahead == at + 1:
            return float(cuts[at])
        else:
            stride = max(1, (ahead - at) // 4)
    return -np.inf
