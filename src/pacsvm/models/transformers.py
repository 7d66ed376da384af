"""A user's own transformer, kept away from the bound part."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.utils import _safe_indexing, indexable

from pacsvm.core.arrays import Array
from pacsvm.core.features import opaque_features

_PROBED_ROWS = 3


def take(X: Any, rows: Array) -> Any:
    return _safe_indexing(indexable(X)[0], rows)


def fit_transformer(transformer: Any, X: Any, y: Array, rng: np.random.Generator) -> Any:
    """A fresh copy, seeded and fitted on these rows only."""
    fresh = clone(transformer)
    settings = fresh.get_params()
    if any(isinstance(part, FrozenEstimator) for part in [fresh, *settings.values()]):
        raise ValueError(
            "the preprocessor holds a FrozenEstimator, which may have seen the bound part; "
            "pass it unfitted"
        )
    unseeded = [k for k, v in settings.items() if k.endswith("random_state") and v is None]
    fresh.set_params(**{name: int(rng.integers(2**31)) for name in unseeded})
    fresh.fit(X, y)
    if not acts_row_by_row(fresh.transform, X, len(y)):
        raise ValueError(
            "the preprocessor's output for a row depends on chance or on the other rows it is "
            "given, so no bound would cover it"
        )
    return fresh


def acts_row_by_row(function: Callable[[Any], Any], X: Any, count: int) -> bool:
    """A spot check that a few rows come out the same by themselves as among others."""
    together = opaque_features(function(take(X, np.arange(min(count, 1000)))))
    for row in range(min(count, _PROBED_ROWS)):
        alone, expected = (
            opaque_features(function(take(X, np.array([row])))),
            together[row : row + 1],
        )
        if alone.numbers.shape != expected.numbers.shape or (alone.texts != expected.texts).any():
            return False
        if alone.numbers.shape[1]:
            size = abs(expected.numbers).max()
            if abs(alone.numbers - expected.numbers).max() > 1e-4 * size + 1e-9:
                return False
    return True
