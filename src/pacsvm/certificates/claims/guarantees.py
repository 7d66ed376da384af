"""What a theorem gives a classifier: a level for all its claims, or one bound on its error."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pacsvm.certificates.claims.allocation import Level


@dataclass(frozen=True, kw_only=True)
class Guarantee:
    covers: str  # follows "the true error of"
    theorem: str
    terms: Mapping[str, float] = field(default_factory=dict)
    is_draw: bool = False  # the classifier is the sampler's draw
    on_trust: tuple[str, ...] = ()  # what `verify` cannot recompute


@dataclass(frozen=True, kw_only=True)
class AtLevel(Guarantee):
    """Every claim may be made at this level. The theorem follows the inequality's name."""

    level: Level


@dataclass(frozen=True, kw_only=True)
class VoteBound(Guarantee):
    """A method's own inequality, for a randomised classifier whose majority vote predicts."""

    randomised: float

    @property
    def value(self) -> float:
        """Where the vote errs, at least half of the posterior does."""
        return min(1.0, 2 * self.randomised)


def holdout_guarantee(covers: str, level: Level, *on_trust: str) -> AtLevel:
    """For a classifier that owes nothing to the bound part."""
    return AtLevel(covers=covers, theorem="hold-out bound", level=level, on_trust=on_trust)
