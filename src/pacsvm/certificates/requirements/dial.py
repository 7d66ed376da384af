"""How a threshold turns scores into answers."""

import sys
from dataclasses import dataclass, replace

import numpy as np

from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.claims.rates import ERROR, class_in
from pacsvm.certificates.requirements.clearance import threshold_beside
from pacsvm.core.arrays import Floats, Mask
from pacsvm.data.answers import ABSTAINED

LOWEST = -sys.float_info.max  # below every score, and still a number to JSON


@dataclass(frozen=True)
class Dial:
    above: int | None  # the class at or above the threshold; None keeps the answers
    below: int = ABSTAINED
    usual: float | None = None  # the threshold of a classifier that is left alone
    # Computed scores vary in their last digits. A walk therefore stops only at multiples of this.
    step: float | None = None
    # Only in `verify`: the threshold of a record of pacsvm 0.3, whose walks ended on a score.
    stored: float | None = None

    def set_to(self, threshold: float, evidence: Evidence) -> Evidence:
        assert evidence.scores is not None
        above = evidence.answers if self.above is None else self.above
        return replace(evidence, answers=np.where(evidence.scores >= threshold, above, self.below))


@dataclass(frozen=True, eq=False)
class Slope:
    """A claim's view of the dial: the rows whose height is at least a cut get its answer."""

    dial: Dial
    is_mirrored: bool  # the claim is about the class below the threshold
    heights: Floats  # −∞ for a row that the claim does not count
    is_hit: Mask  # that answer would be right

    def threshold(self, cut: float) -> float:
        if not self.is_mirrored:
            return float(cut)
        if cut == LOWEST:
            return -LOWEST
        step = self.dial.step
        return float(np.nextafter(-cut, np.inf) if step is None else step - cut)

    def clear_of(self, height: float) -> float:
        """A cut just below this height, whose threshold keeps clear of the row's score."""
        if self.dial.step is not None or self.dial.stored is not None or height == LOWEST:
            return height
        # Around 0, a decision value or a lead is a difference of much larger numbers.
        least_size = 0.1 if self.dial.usual == 0 else 0.0
        if self.is_mirrored:
            return float(np.nextafter(-threshold_beside(-height, 1, least_size), np.inf))
        return threshold_beside(height, -1, least_size)


def slope_of(claim_name: str, dial: Dial, evidence: Evidence) -> Slope:
    scores = evidence.scores
    assert scores is not None
    if dial.step is not None:
        scores = np.floor(scores / dial.step) * dial.step
    if claim_name == ERROR.name:
        return Slope(
            dial, False, np.where(evidence.is_answered, scores, -np.inf), evidence.is_right
        )
    place = class_in(claim_name, evidence)
    is_mirrored = place != dial.above
    heights = -scores if is_mirrored else scores
    if evidence.prevalence is not None:  # a third class has the recall 0, whatever it is answered
        is_on_a_side = (evidence.truth == dial.above) | (evidence.truth == dial.below)
        heights = np.where(is_on_a_side, heights, -np.inf)
    return Slope(dial, is_mirrored, heights, evidence.truth == place)
