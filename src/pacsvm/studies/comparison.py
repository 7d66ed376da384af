"""The published protocol: certify on a random 80% of the rows, and test on the rest."""

import numpy as np

from pacsvm.certificates import METHOD_NAMES
from pacsvm.certificates.estimator import CertifiedSVC
from pacsvm.core.synthetic import Examples
from pacsvm.studies.records import Measurement


def measure(name: str, data: Examples, delta: float, rng: np.random.Generator) -> list[Measurement]:
    """One split. The methods share a seed, and so a prior part."""
    train, test = np.split(rng.permutation(len(data.signs)), [round(0.8 * len(data.signs))])
    seed = int(rng.integers(2**32))
    measurements = []
    for method in METHOD_NAMES:
        model = CertifiedSVC(method=method, delta=delta, random_state=seed)
        certificate = model.fit(data.rows[train], data.signs[train]).certificate_
        error = 1 - float(model.score(data.rows[test], data.signs[test]))
        measurements.append(
            Measurement(name, method, certificate.bound, certificate.randomised_bound, error)
        )
    return measurements
