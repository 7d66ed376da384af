"""Growing samples of real data that come with scikit-learn."""

from collections.abc import Iterator

import numpy as np
from sklearn import datasets
from sklearn.preprocessing import MinMaxScaler

from pacsvm.core.seeds import stream
from pacsvm.data.synthetic import Examples

TESTED_SHARE = 0.2


def samples(size: int, seed: int) -> Iterator[tuple[str, Examples, Examples]]:
    """The training and test rows of each data set that has so many. Larger samples hold smaller."""
    tumours, digits = datasets.load_breast_cancer(), datasets.load_digits()
    for name, rows, is_positive in [
        ("breast-cancer", tumours.data, tumours.target == 1),
        ("digits", digits.data, digits.target >= 5),
    ]:
        order = stream(seed, "sensitivity", name).permutation(len(rows))
        test, pool = np.split(order, [int(TESTED_SHARE * len(rows))])
        firsts = np.unique(is_positive[pool], return_index=True)[1]  # so that both classes occur
        train = np.concatenate([pool[firsts], np.delete(pool, firsts)])[:size]
        if size <= len(pool):
            rows = MinMaxScaler().fit(rows[pool]).transform(rows)
            signs = np.where(is_positive, 1.0, -1.0)
            yield name, Examples(rows[train], signs[train]), Examples(rows[test], signs[test])
