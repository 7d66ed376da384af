"""A certified fit beside a grid search, and its growth. Usage: certificates.py [SPAMBASE_FILE]"""

from timing import print_machine, timed  # isort: skip

import multiprocessing
import sys

import numpy as np
from pacsvm.certificates.prior import COSTS, WIDTHS
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from pacsvm import CertifiedSVC, read_dataset
from pacsvm.data.synthetic import shifted_normals
from pacsvm.pipeline.jobs import peak_megabytes


def against_grid_search(path: str) -> None:
    data = read_dataset(path)
    model = CertifiedSVC(random_state=0).fit(data.X, data.y)  # compiles
    ours, _ = timed(lambda: model.fit(data.X, data.y), repeats=3)
    grid = {"C": COSTS, "gamma": [width / data.X.shape[1] for width in WIDTHS]}
    search, _ = timed(lambda: GridSearchCV(SVC(), grid, cv=5).fit(scale(data.X), data.y))
    print(f"CertifiedSVC {ours:.2f} CPU s, GridSearchCV {search:.1f} s: 1/{search / ours:.0f}\n")


def fit_cost(method: str, rows: int) -> tuple[float, float]:
    """The classes overlap (the best error is 16%), so that many rows are support vectors."""
    data = shifted_normals(rows, 20, 1.0, np.random.default_rng(0))
    model = CertifiedSVC(method=method, random_state=0).fit(data.rows[:99], data.signs[:99])
    return timed(lambda: model.fit(data.rows, data.signs))[0], peak_megabytes()


def main() -> None:
    print_machine()
    against_grid_search(sys.argv[1] if len(sys.argv) > 1 else "data/spambase.csv.gz")
    print("| method | 20,000 rows | 200,000 rows | growth | peak MB |\n|---|---|---|---|---|")
    for method in ("mcmc", "holdout"):
        with multiprocessing.get_context("spawn").Pool(1) as pool:  # a fresh peak for each
            (small, _), (large, peak) = pool.starmap(
                fit_cost, [(method, 20_000), (method, 200_000)]
            )
        print(f"| {method} | {small:.1f} s | {large:.1f} s | {large / small:.1f} | {peak:.0f} |")


if __name__ == "__main__":
    main()
