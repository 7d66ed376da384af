"""The kl inverse, and printing a bound. Rounding never makes a claim stronger."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

# Rounding in `_binary_kl` moves its root by a few units in the last place; this is about 90.
_KL_ALLOWANCE = 2e-14


def _binary_kl(q: float, p: float) -> float:
    """kl(q ‖ p) for 0 ≤ q < p < 1, written so that it stays accurate as p nears q."""
    gap = p - q
    upper = (1 - q) * math.log1p(gap / (1 - p))
    if q == 0:
        return upper
    log_ratio = math.log1p(gap / q) if gap < 1e300 * q else math.log(p) - math.log(q)
    return upper - q * log_ratio


def kl_inverse(q: float, budget: float) -> float:
    """The largest p with kl(q ‖ p) ≤ budget: never below it, and within 1e-12 of it.

    Parameters
    ----------
    q : the observed rate, from 0 to 1
    budget : in nats, at least 0

    Examples
    --------
    >>> round(kl_inverse(0.1, 0.05), 4)
    0.2201
    """
    q, budget = float(q), float(budget)
    if not 0 <= q <= 1:
        raise ValueError(f"q must be between 0 and 1, not {q}")
    if not budget >= 0:
        raise ValueError(f"the budget must be at least 0, not {budget}")
    if budget == 0:
        return q
    low, high = q, 1.0
    while low < (middle := (low + high) / 2) < high:
        if _binary_kl(q, middle) > budget:
            high = middle
        else:
            low = middle
    # The constant covers subnormal numbers, whose rounding is not relative.
    return min(1.0, high * (1 + _KL_ALLOWANCE) + 1e-300)


def round_up(value: float, places: int) -> str:
    """Format a bound so that the printed number is still a bound.

    >>> round_up(0.12341, 4), round_up(0.5, 2)
    ('0.1235', '0.50')
    """
    return _rounded(value, places, ROUND_CEILING)


def round_down(value: float, places: int) -> str:
    """The same for a lower bound.

    >>> round_down(0.98769, 4)
    '0.9876'
    """
    return _rounded(value, places, ROUND_FLOOR)


def _rounded(value: float, places: int, direction: str) -> str:
    context = Context(prec=310 + places, rounding=direction)  # room for the largest float
    return f"{context.quantize(Decimal(repr(float(value))), Decimal(10) ** -places):f}"
