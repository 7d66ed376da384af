"""A requirement on a class that is met by answers which may be no better than chance."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.claims.metrics import PRECISION, RECALL, class_in, metric_of
from pacsvm.certificates.claims.results import Claim
from pacsvm.core.findings import Finding, warning
from pacsvm.core.wording import quote

BEYOND_CHANCE = 3.09  # standard errors, which chance exceeds once in a thousand times


def chance_notes(evidence: Evidence, claims: Sequence[Claim]) -> Iterator[Finding]:
    """Any recall is met by answering that class often enough, whatever the scores know."""
    names = [
        c.name
        for c in claims
        if c.met and c.subgroup is None and metric_of(c.name) in (RECALL, PRECISION)
    ]
    answered = evidence[np.flatnonzero(evidence.is_answered)] if names else evidence
    for place in dict.fromkeys(class_in(name, evidence) for name in names):
        is_own, is_flagged = answered.truth == place, answered.answers == place
        if is_own.all() or not is_own.any():
            continue
        own, others = (answered.size_of(np.flatnonzero(rows)) for rows in (is_own, ~is_own))
        hits = answered.size_of(np.flatnonzero(is_flagged & is_own))
        false_alarms = answered.size_of(np.flatnonzero(is_flagged & ~is_own))
        share = (hits + false_alarms) / (own + others)
        standard_error = math.sqrt(share * (1 - share) * (1 / own + 1 / others))
        if hits / own - false_alarms / others <= BEYOND_CHANCE * standard_error:
            yield warning(
                "no_better_than_chance",
                f"It may be no better than chance: it answers {quote(evidence.labels[place])} for "
                f"{hits / own:.0%} of that class's rows, and for {false_alarms / others:.0%} "
                "of the others. Require a precision too, or the other class's recall.",
            )
