import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics.pairwise import pairwise_kernels

from pacsvm.models.kernels import Kernel
from pacsvm.models.svm import count_errors


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(
    ("name", "settings"),
    [("rbf", {"gamma": 0.3}), ("linear", {}), ("poly", {"gamma": 0.5, "coef0": 1, "degree": 2})],
)
def test_kernels_agree_with_scikit_learn(name, settings, container):
    rows = np.random.default_rng(0).standard_normal((9, 4))
    expected = pairwise_kernels(rows, metric=name, **settings)
    kernel = Kernel(name, **settings)
    assert np.allclose(kernel.matrix(container(rows), container(rows[:5])), expected[:, :5])
    assert np.allclose(kernel.diagonal(container(rows)), np.diag(expected))


def test_rbf_stays_accurate_far_from_the_origin():
    rows = np.array([[1e9], [1e9 + 1]])
    assert Kernel("rbf").matrix(rows, rows)[0, 1] == pytest.approx(np.exp(-1))


def test_zero_and_nan_margins_are_errors():
    assert count_errors(np.array([1e-300, 0.0, np.nan, -1.0])) == 3
