"""Why a requirement is not met: it is false, or there are too few rows to show it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from scipy.special import ndtri

from pacsvm.certificates.claims.allocation import Level, bonferroni
from pacsvm.certificates.claims.bounding import (
    best_case,
    bound_on_endless_rows,
    claims_of,
    is_reweighted,
)
from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.claims.metrics import RECALL, metric_of
from pacsvm.certificates.claims.planning import MOST_ROWS, POWER, rows_needed
from pacsvm.certificates.claims.results import Claim
from pacsvm.certificates.issuing.result import Analysis
from pacsvm.certificates.record.certificate import Certificate
from pacsvm.certificates.record.sentences import subject
from pacsvm.certificates.thresholds.fixed_sequence import fixed_sequence_test
from pacsvm.certificates.thresholds.rule import LOWEST, ThresholdRule, signed_scores_of
from pacsvm.certificates.thresholds.selection import Search, Selection
from pacsvm.certificates.thresholds.starts import allowed_error, best_cutoff
from pacsvm.core.bounds import round_down, round_up
from pacsvm.core.wording import counted, escape_controls, quote

EXPLAINED = 3  # for each requirement
_UNTESTED = "is not shown: no row tests it"


@dataclass(frozen=True)
class Setting:
    """What the advice must allow for."""

    units: int  # the rows or groups that the user gave, of which only some tested the classifier
    is_fitted_here: bool  # so more rows would also train another classifier
    may_abstain: bool

    @property
    def more_rows(self) -> str:
        return "more test rows" if self.is_fitted_here else "more rows"

    @property
    def other_remedy(self) -> str:
        return ". A classifier that is trained on more rows may do better" * self.is_fitted_here


def unmet_requirements(analysis: Analysis, certificate: Certificate) -> list[str]:
    """A sentence on each requirement that is not met, with what would help."""
    setting = Setting(
        units=certificate.groups or certificate.rows,
        is_fitted_here=certificate.source in ("fit", "estimator"),
        may_abstain=certificate.may_abstain,
    )
    required = [claim for claim in analysis.claims if claim.limit is not None]
    if certificate.kind != "certificate":
        return _lines([claim for claim in required if not claim.met], _of_an_estimate, setting)
    search, rule = analysis.selection.search, analysis.evaluation.rule
    if search is None or rule is None:
        return _without_a_search(required, analysis.selection, setting)
    return _after_a_search(required, search, rule, analysis.evaluation.evidence, setting)


def _of_an_estimate(claim: Claim) -> str:
    """No theorem applies, so nothing is called false, and no number of rows would help."""
    if claim.observed is None:
        return _UNTESTED
    return f"is not reached even by the estimated bound (observed {claim.observed:.4f})"


def _without_a_search(required: list[Claim], selection: Selection, setting: Setting) -> list[str]:
    """Among so many requirements, none should be called false by chance."""
    parts, level = dict(selection.evidence.parts()), selection.default.level

    def reason(claim: Claim) -> str:
        part, false = parts[claim.subgroup], None
        if claim.rows and level is not None:
            false = _false(claim, part, bonferroni(level, len(required)), setting)
        return false or _not_shown(claim, part, level, len(required), setting)

    return _lines([claim for claim in required if not claim.met], reason, setting)


def _after_a_search(
    required: list[Claim], search: Search, rule: ThresholdRule, evidence: Evidence, setting: Setting
) -> list[str]:
    """The threshold would move with more rows, so nothing is called false. This is only advice."""
    name, level = search.sequence.claim, search.level
    limit = next(claim.limit or 0.0 for claim in required if claim.name == name)
    failed = [claim for claim in required if not claim.met and claim.name != name]
    if search.end is None:
        waiting = f"is not shown, and depends on a threshold for {escape_controls(name)}"
        lines = _of_a_failed_search(name, limit, rule, evidence, level, setting)
        return [*lines, *_lines(failed, lambda claim: waiting, setting)]
    if not failed:
        return []

    # A search that is wrong half of the time ends about where one on endless rows would.
    even = Level(0.5, level.delta)
    end = fixed_sequence_test(search.sequence, limit, rule, evidence, even) or search.end
    furthest = rule.apply(end.threshold, evidence)
    metrics = list(dict.fromkeys(metric_of(claim.name) for claim in failed))
    there = {(c.name, c.subgroup): c.observed for c in claims_of(metrics, furthest, None)}

    def reason(claim: Claim) -> str:
        claim = replace(claim, observed=there[claim.name, claim.subgroup])
        if claim.observed is None:
            return _UNTESTED
        if hopeless := _beyond_any_rows(claim, furthest):
            return hopeless
        seen = f"at the furthest threshold that {escape_controls(name)} allows, it is about "
        seen += f"{claim.observed:.4f}"
        if _margin(claim) <= 0:
            return f"is not shown, and may be false: {seen}"
        growth = _normal_growth(claim, furthest, level, POWER ** (1 / len(required)))
        advice = _advice(setting.units * growth, evidence)
        return f"is not shown, but may be true: {seen}. {advice}"

    return _lines(failed, reason, setting)


def _of_a_failed_search(
    name: str, limit: float, rule: ThresholdRule, evidence: Evidence, level: Level, setting: Setting
) -> list[str]:
    """From the threshold that comes closest."""
    signed, metric = signed_scores_of(name, rule, evidence), metric_of(name)
    cutoff = (
        LOWEST if metric is RECALL else best_cutoff(signed, allowed_error(name, limit, evidence))
    )
    best = rule.apply(signed.threshold(cutoff), evidence)
    claims = [replace(c, limit=limit) for c in claims_of([metric], best, level) if c.name == name]
    failed = [c for c in claims if not (c.rows and metric.meets(c.bound or 0, limit))]
    if not failed:
        return [
            f"{subject(claims[0], setting.may_abstain)} is not shown, but may be true: "
            "it looks so at the threshold that these rows would pick. That choice has to be paid "
            f"for, so about {_about(2 * setting.units, best)} like these may show it."
        ]
    parts = dict(best.parts())

    def reason(claim: Claim) -> str:
        if not claim.rows:
            return _UNTESTED
        if hopeless := _beyond_any_rows(claim, best):
            return hopeless
        if _margin(claim) <= 0:
            return (
                f"is not shown, and {setting.more_rows} are unlikely to help: the best threshold "
                f"gives {claim.observed:.4f}{setting.other_remedy}"
            )
        needed = setting.units * _growth(claim, parts[claim.subgroup], level, POWER)
        least = f"It takes at least {_about(min(needed, MOST_ROWS), best)} like these"
        if metric is RECALL:
            few = counted(claim.rows, "row")
            return f"is not shown: {few} of that class cannot show it at any threshold. {least}"
        return (
            f"is not shown, but may be true: the best threshold gives {claim.observed:.4f}, on "
            f"{counted(claim.rows, 'row')}. {least}, and many more if that was luck"
        )

    return _lines(failed, reason, setting)


def _lines(failed: Sequence[Claim], reason: Callable[[Claim], str], setting: Setting) -> list[str]:
    """Explain each requirement's worst failures, and name all of its others."""
    lines = []
    for name in dict.fromkeys(claim.name for claim in failed):
        own = [claim for claim in failed if claim.name == name]
        own.sort(key=lambda claim: (claim.subgroup is not None, _margin(claim)))
        lines += [f"{subject(c, setting.may_abstain)} {reason(c)}." for c in own[:EXPLAINED]]
        if others := ", ".join(quote(claim.subgroup) for claim in own[EXPLAINED:]):
            requirement = subject(replace(own[0], subgroup=None), setting.may_abstain)
            lines.append(f"{requirement} is not shown in {others} either.")
    return lines


def _margin(claim: Claim) -> float:
    """By how much the observed rate is better than the limit."""
    if claim.observed is None or claim.limit is None:
        return 0.0
    gap = claim.observed - claim.limit
    return -gap if metric_of(claim.name).lower_is_better else gap


def _false(claim: Claim, part: Evidence, level: Level, setting: Setting) -> str | None:
    metric = metric_of(claim.name)
    best = best_case(claim.name, part, level)
    if claim.limit is None or metric.meets(best, claim.limit):
        return None
    side = f"at most {round_up(best, 4)}"
    if metric.lower_is_better:
        side = f"at least {round_down(best, 4)}"
    whose = " for this classifier" if setting.is_fitted_here else ""
    return (
        f"is false{whose}: it is {side} (observed {claim.observed:.4f}), so {setting.more_rows} "
        f"will not help{setting.other_remedy}"
    )


def _not_shown(
    claim: Claim, part: Evidence, level: Level | None, required: int, setting: Setting
) -> str:
    """All the ``required`` claims have to be shown at once."""
    if claim.observed is None or not claim.rows:
        return _UNTESTED
    if hopeless := _beyond_any_rows(claim, part):
        return hopeless
    observed = f"the observed {claim.observed:.4f}, on {counted(claim.rows, 'row')},"
    if _margin(claim) <= 0:
        return (
            f"is not shown, nor shown to be false; but {observed} is not inside the limit, so "
            f"{setting.more_rows} are unlikely to help{setting.other_remedy}"
        )
    if level is None:
        remedy = "the method holdout" if setting.is_fitted_here else "a test on unseen rows"
        return f"is not shown, though {observed} meets it; {remedy} has a tighter bound"
    needed = setting.units * _growth(claim, part, level, POWER ** (1 / required))
    return f"is not shown, but may be true: {observed} meets it. {_advice(needed, part)}"


def _beyond_any_rows(claim: Claim, evidence: Evidence) -> str | None:
    """Why no number of rows would show a claim that may well be true."""
    if claim.limit == metric_of(claim.name).best_and_worst[0]:
        return "is not shown: no number of rows can show that it never fails"
    best = _on_endless_rows(claim, evidence)
    if _margin(best) > 0 or _margin(claim) <= 0:
        return None
    return (
        f"is not shown, but may be true (observed {claim.observed:.4f}). More rows are unlikely to "
        "help: under a prevalence, the bound counts every miss of another class as a false alarm, "
        f"so it stops near {best.observed:.2f}"
    )


def _on_endless_rows(claim: Claim, evidence: Evidence) -> Claim:
    return replace(claim, observed=bound_on_endless_rows(claim, evidence))


def _advice(needed: float, evidence: Evidence) -> str:
    if needed > MOST_ROWS:
        return f"That is too close to the limit for {MOST_ROWS:,} rows"
    return f"If that rate holds, about {_about(needed, evidence)} like these would show it"


def _growth(claim: Claim, part: Evidence, level: Level, power: float) -> float:
    """How many times as many units would show it with that probability."""
    metric = metric_of(claim.name)
    is_binomial = part.groups is None and metric.range == (0, 1)
    if not is_binomial or is_reweighted(metric, part):
        return _normal_growth(claim, part, level, power)
    error, target = claim.observed or 0.0, claim.limit or 0.0
    if not metric.lower_is_better:
        error, target = 1 - error, 1 - target
    try:
        return rows_needed(error=error, target=target, delta=level.value, power=power) / claim.rows
    except ValueError:
        return math.inf


def _normal_growth(claim: Claim, part: Evidence, level: Level, power: float) -> float:
    """If the gap between the bound and the observed rate shrinks with the root of the units."""
    claim = _on_endless_rows(claim, part)
    ratio = abs((claim.bound or 0.0) - (claim.observed or 0.0)) / _margin(claim)
    sigmas = max(float(-ndtri(level.value)), 1.0)
    return float((ratio * (1 + ndtri(power) / sigmas)) ** 2)


def _about(units: float, evidence: Evidence) -> str:
    step = 10 ** max(0, math.floor(math.log10(max(units, 1))) - 1)
    return counted(
        math.ceil(units / step) * step, "new row" if evidence.groups is None else "new group"
    )
