"""A user's rows as a data set of the paper's study."""

from typing import Any

import numpy as np

from pacsvm.core.arrays import Array, dense
from pacsvm.core.features import as_features
from pacsvm.core.preprocessing import fit_preprocessing
from pacsvm.core.synthetic import Examples

MOST_CELLS = 20_000_000


def as_examples(X: Any, y: Array) -> Examples:
    """Numbers stay unscaled, as in the paper; text is one-hot encoded. The later class is +1."""
    features = as_features(X)
    rows = features.numbers
    if features.texts.size or np.isnan(rows.sum()):
        encoding = fit_preprocessing(features, impute=True, scale=False, total_rows=len(y))
        rows = encoding.apply(features)
    if rows.shape[0] * rows.shape[1] > MOST_CELLS:
        raise ValueError(f"a study takes at most {MOST_CELLS:,} cells, and this is {rows.shape}")
    return Examples(dense(rows), np.where(y == np.unique(y)[1], 1.0, -1.0))
