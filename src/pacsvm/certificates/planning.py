"""How many rows must be labelled for a bound to reach a target."""

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np
from scipy.special import bdtr

from pacsvm.certificates.arguments import checked_probability
from pacsvm.certificates.inequalities import priced_level
from pacsvm.certificates.partition import learners_share
from pacsvm.core.arrays import Integers

MOST_ROWS, MOST_ERRORS = 10**9, 2**18
_TYPICAL_PRICE = 1.5


def rows_needed(*, error: float, target: float, delta: float = 0.05, power: float = 0.8) -> int:
    """The fewest unseen rows whose bound is at most ``target`` with probability ``power``.

    ``error`` is the classifier's true error, as you guess it.

    >>> rows_needed(error=0, target=0.01)
    299
    """
    target, delta = checked_probability("target", target), checked_probability("delta", delta)
    power = checked_probability("power", power)
    if not isinstance(error, Real) or not 0 <= error < 1:
        raise ValueError(f"error must be a number from 0 to below 1, not {error!r}")
    if target <= error:
        raise ValueError(f"the target ({target:g}) must be above the error ({error:g})")

    # The power is a sawtooth in the rows. It peaks wherever one more error is first allowed.
    first = 0
    while first < MOST_ERRORS:
        allowed = np.arange(first, first := 2 * first + 16)
        rows = _fewest_rows(allowed, target, delta)
        enough = (rows <= MOST_ROWS) & (bdtr(allowed, rows, float(error)) >= power)
        if enough.any():
            return int(rows[enough.argmax()])
        if rows[-1] > MOST_ROWS:
            break
    raise ValueError(
        f"that needs over {min(rows[-1], MOST_ROWS):,} rows; set the target further from the error"
    )


@dataclass(frozen=True)
class Budget:
    error: float
    target: float
    delta: float
    power: float
    rows: int  # unseen, for a model that exists
    holdout_fit_rows: int  # in all, for two classes
    fit_rows: int  # the same by the default method, at a typical price


def make_budget(error: float, target: float, delta: float, power: float) -> Budget:
    rows, priced = (
        rows_needed(error=error, target=target, delta=level, power=power)
        for level in (delta, priced_level(delta, _TYPICAL_PRICE))
    )
    totals = (math.ceil(count / (1 - learners_share(count, 2))) for count in (rows, priced))
    return Budget(error, target, delta, power, rows, *totals)


def _fewest_rows(errors: Integers, target: float, delta: float) -> Integers:
    """At which so many errors still give a Clopper–Pearson bound within the target."""
    low, high = errors, np.full(len(errors), MOST_ROWS + 1)
    while (high - low > 1).any():
        middle = np.maximum((low + high) // 2, errors + 1)
        suffices = bdtr(errors, middle, target) <= delta
        low, high = np.where(suffices, low, middle), np.where(suffices, middle, high)
    return high
