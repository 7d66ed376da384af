"""The three inequalities behind the certificates. Each result is nudged up past its rounding."""

import math

from scipy.special import betainccinv

from pacsvm.core.bounds import kl_inverse

_ALLOWANCE = 1 + 1e-10


def clopper_pearson(errors: int, count: int, delta: float) -> float:
    if errors == count:
        return 1.0
    return _probability(betainccinv(errors + 1, count - errors, delta))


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
