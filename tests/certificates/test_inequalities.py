import math

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from pacsvm.certificates.inequalities import catoni, clopper_pearson, seeger

deltas = st.floats(1e-12, 0.99)


@given(st.integers(1, 1_000_000), st.floats(0, 0.999), deltas)
def test_clopper_pearson_is_the_binomial_tails_root_rounded_up(count, share, delta):
    errors = int(share * count)
    bound = clopper_pearson(errors, count, delta)
    assert binom.cdf(errors, count, bound) <= delta <= binom.cdf(errors, count, bound * (1 - 1e-8))


def test_all_errors_give_one():
    assert clopper_pearson(7, 7, 0.05) == 1


@given(st.floats(-1e5, 0), st.floats(1e-4, 20), st.integers(7, 10**6), deltas)
def test_catoni_is_its_formula_rounded_up(log_weight, temperature, count, delta):
    with mpmath.workdps(60):
        root = (delta * mpmath.exp(log_weight)) ** (mpmath.mpf(1) / count)
        exact = min(1, (1 - root) / (1 - mpmath.exp(-temperature)))
        assert exact <= catoni(log_weight, temperature, count, delta) <= exact + 1e-9


@pytest.mark.parametrize(("count", "constant"), [(7, 8), (100, 20)])
def test_seeger_uses_maurers_constant_only_from_eight_rows(count, constant):
    assert seeger(0, 1, count, 0.1) == pytest.approx(
        -math.expm1(-(1 + math.log(constant / 0.1)) / count)
    )


@pytest.mark.parametrize("value", [np.nan, -np.inf, np.inf])
def test_a_weight_that_is_not_finite_is_a_failure(value):
    with pytest.raises(ValueError, match="not finite"):
        catoni(value, 1, 100, 0.05)
