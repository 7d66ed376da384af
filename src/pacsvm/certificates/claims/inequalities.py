"""The inequalities behind the certificates. Each result is nudged up past its rounding.

An inverse function or a root finder only proposes a bound. The forward function checks it.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy.optimize import brentq
from scipy.special import betaincc, betainccinv

from pacsvm.certificates.claims.allocation import Level, for_paired_bound
from pacsvm.core.arrays import Floats
from pacsvm.core.bounds import kl_inverse

_ALLOWANCE, _PRECISION = 1 + 1e-10, 1e-11
# From independent losses in [0, 1], and how often each occurs, to a bound on their mean.
Inequality = Callable[[Floats, Floats, Level], float]


def binomial(losses: Floats, counts: Floats, level: Level) -> float:
    """Clopper and Pearson's exact bound, for losses that can only be 0 or 1."""
    return clopper_pearson(float(losses @ counts), float(counts.sum()), level.value)


def hoeffding(losses: Floats, counts: Floats, level: Level) -> float:
    """Hoeffding's bound in its kl form, for any losses."""
    if not len(losses) or level.value == 0:
        return 1.0
    mean, count = float(np.average(losses, weights=counts)), float(counts.sum())
    return _probability(kl_inverse(mean, -math.log(level.value) / count))


def paired(losses: Floats, counts: Floats, level: Level) -> float:
    """For a win (0), a tie (½) or a defeat (1): from ψ(2θ − 1) in docs/proofs.md, "Claims"."""
    differs, levels = losses != 0.5, for_paired_bound(level)
    lead = 1 - 2 * binomial(losses[differs], counts[differs], levels["winner"])
    if lead < 0:
        return (1 - lead * binomial(1.0 * differs, counts, levels["at_most"])) / 2
    return (1 - lead * (1 - binomial(1.0 * ~differs, counts, levels["at_least"]))) / 2


def clopper_pearson(errors: float, count: float, delta: float) -> float:
    """The least risk at which so few errors have a chance of at most δ."""
    if errors == count or delta == 0:
        return 1.0

    def is_ruled_out(risk: float) -> bool:
        return bool(betaincc(errors + 1, count - errors, risk) <= delta)

    # SciPy 1.17's inverse is far off for some counts when there are exactly 999 errors.
    proposed = float(betainccinv(errors + 1, count - errors, delta))
    return _checked(is_ruled_out, proposed / _ALLOWANCE, proposed * _ALLOWANCE)


def betting(losses: Floats, level: Level) -> float:
    """Waudby-Smith and Ramdas's bound on the mean of independent losses in [0, 1], in random order.

    The stakes use the nominal δ: the level may depend on the losses, and a stake may not.
    """
    if not len(losses) or level.value == 0:
        return 1.0
    surplus = _surplus(losses, level)
    if surplus(1.0) <= 0:
        return 1.0
    if surplus(_PRECISION) >= 0:
        return _probability(_PRECISION)
    proposed = brentq(surplus, _PRECISION, 1, xtol=_PRECISION / 2)
    low, high = max(proposed - _PRECISION, 0), (proposed + _PRECISION) * _ALLOWANCE
    return _checked(lambda risk: surplus(risk) >= 0, low, high)


def betting_shows(risk: float, losses: Floats, level: Level) -> bool:
    """Whether ``betting`` would give at most this risk. It needs no root."""
    if risk >= 1:
        return True
    if not len(losses) or level.value == 0:
        return False
    return _surplus(losses, level)(risk / _ALLOWANCE - _PRECISION) >= 0


def _surplus(losses: Floats, level: Level) -> Callable[[float], float]:
    """ln(level × the greatest wealth), which rises with the risk that is bet against."""
    count = len(losses)
    seen = np.arange(2, count + 2)
    means = (0.5 + np.cumsum(losses)) / seen
    variances = np.concatenate([[0.25], (0.25 + np.cumsum((losses - means) ** 2)) / seen])
    stakes = np.minimum(1, np.sqrt(-2 * math.log(level.delta) / (count * variances[:-1])))

    def surplus(risk: float) -> float:
        with np.errstate(divide="ignore", invalid="ignore"):  # at a risk of 0, all can be lost
            return float(
                np.cumsum(np.log1p(stakes * (risk - losses))).max() + math.log(level.value)
            )

    return surplus


def _checked(is_ruled_out: Callable[[float], bool], low: float, high: float) -> float:
    """``high`` if the least risk that is ruled out lies between the two; or else by bisection."""
    high = min(high, 1.0)
    if low < high and is_ruled_out(high) and not is_ruled_out(low):
        return high
    low, high = 0.0, 1.0
    while low < (middle := (low + high) / 2) < high:
        if is_ruled_out(middle):
            high = middle
        else:
            low = middle
    return _probability(high)


def catoni(log_weight: float, temperature: float, count: int, delta: float) -> float:
    """(1 − (δW)^(1/m)) / (1 − e^(−λ)), from ln W."""
    _require_finite(log_weight)
    return _probability(
        math.expm1((math.log(delta) + log_weight) / count) / math.expm1(-temperature)
    )


def seeger(error: float, kl: float, count: int, delta: float) -> float:
    """The PAC-Bayes-kl bound. Maurer's constant 2√m is proved for m ≥ 8."""
    _require_finite(error)
    constant = 2 * math.sqrt(count) if count >= 8 else count + 1
    return _probability(kl_inverse(error, (kl + math.log(constant) - math.log(delta)) / count))


def _probability(value: float) -> float:
    _require_finite(value)
    return min(1.0, float(value) * _ALLOWANCE)


def _require_finite(value: float) -> None:
    if not math.isfinite(value):
        raise ValueError("no bound: a term of it is not finite; are some features extremely large?")
