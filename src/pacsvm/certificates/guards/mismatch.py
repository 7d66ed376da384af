"""Signs that a given model's errors come from how the labels are written."""

import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from pacsvm.certificates.claims.evidence import Evidence
from pacsvm.certificates.guards.chance import BEYOND_CHANCE
from pacsvm.core.arrays import Integers
from pacsvm.core.findings import Finding, warning
from pacsvm.core.wording import counted, listing, quote

LABEL_CODES = ("unlabelled", "backwards_scores", "renumbered_classes")
MOST_CLASSES, FEWEST_ROWS = 1000, 20
_UNLABELLED = re.compile(r"-1(\.0)?|-100|-9+|\d+:\?|unlabell?ed|unknown", re.IGNORECASE)


def label_notes(evidence: Evidence) -> Iterator[Finding]:
    evidence = evidence[np.flatnonzero(evidence.is_answered)]
    labels, truth, predicted = list(evidence.labels), evidence.truth, evidence.answers
    rows, answers = np.bincount(truth, minlength=len(labels)), set(predicted.tolist())
    for place, label in enumerate(labels):
        is_a_side = len(labels) == 2 and not str(label).endswith("?")  # as −1 against +1
        if place not in answers and not is_a_side and _UNLABELLED.fullmatch(str(label)):
            yield warning(
                "unlabelled",
                f"Check the labels: {quote(label)} is never predicted, and may mean unlabelled. "
                f"Its {counted(rows[place], 'row')} count as errors; if they have no label, "
                "certify without them.",
            )
    if len(labels) <= MOST_CLASSES and len(truth) >= FEWEST_ROWS:
        yield from _renumbering(labels, truth, predicted)


def backwards_notes(evidence: Evidence, positive: int | None) -> Iterator[Finding]:
    """``positive`` should get the high scores; or, if it is None, the right answers should."""
    evidence = evidence[np.flatnonzero(evidence.is_answered)]
    assert evidence.scores is not None
    is_due = evidence.is_right if positive is None else evidence.truth == positive
    high, low = np.sort(evidence.scores[is_due]), np.sort(evidence.scores[~is_due])
    if not len(high) or not len(low):
        return
    below = np.searchsorted(low, high, "left") + np.searchsorted(low, high, "right")
    area = below.mean() / (2 * len(low))
    standard_error = math.sqrt((len(high) + len(low) + 1) / (12 * len(high) * len(low)))
    if area < 0.5 - BEYOND_CHANCE * standard_error:  # the test of Mann and Whitney
        what, remedy = "the right answers", "A confidence should be high where the model is sure"
        if positive is not None:
            what, remedy = f"class {quote(evidence.labels[positive])}", "Check --positive"
        yield warning(
            "backwards_scores",
            f"Check the labels: the scores rank backwards, with {what} mostly getting the lower "
            f"ones (the area under the ROC curve is {area:.2f}). {remedy}.",
        )


def _renumbering(labels: list[Any], truth: Integers, predicted: Integers) -> Iterator[Finding]:
    count, strays = len(labels), predicted >= len(labels)
    # Numbering from 0 against numbering from 1 leaves one prediction that is no class.
    pairs = np.zeros((count + 1, count))
    np.add.at(pairs, (np.where(strays, count, predicted), truth), 1)
    answers, classes = linear_sum_assignment(pairs, maximize=True)
    error, least = np.mean(truth != predicted), 1 - pairs[answers, classes].sum() / len(truth)
    guessing = 1 - pairs.sum(axis=0).max() / len(truth)
    if error - least > 0.2 and least < min(error, guessing) / 2:
        names = [*map(quote, labels), "what is no class"]
        moves = [
            f"{names[a]} for {names[c]}" for a, c in zip(answers, classes, strict=True) if a != c
        ]
        yield warning(
            "renumbered_classes",
            f"Check the labels: the classes seem to be numbered differently in the predictions, "
            f"with {listing(moves)}. Read so, the error would be {least:.2f} and not {error:.2f}. "
            "Take the numbering from the model, not from these rows.",
        )
