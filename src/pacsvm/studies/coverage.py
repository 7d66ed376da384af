"""One trial of the coverage study: a fresh sample, every method's bound, and its true risk."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from pacsvm.certificates.methods import METHODS, Outcome, mcmc
from pacsvm.certificates.prior import fit_prior, train
from pacsvm.certificates.progress import silent
from pacsvm.certificates.split import make_split
from pacsvm.core.arrays import Floats, Matrix
from pacsvm.core.bounds import theorem1_bound
from pacsvm.core.concepts import Vote
from pacsvm.core.features import as_features
from pacsvm.core.kernels import Kernel
from pacsvm.core.margins import normalised_margins
from pacsvm.core.seeds import stream
from pacsvm.core.synthetic import Examples
from pacsvm.studies.distributions import Distribution, distribution
from pacsvm.studies.records import LEAKY, PAPER, Trial

PAPER_DRAWS = 50**3


def run_trials(name: str, numbers: range, deltas: Sequence[float], seed: int) -> list[Trial]:
    law = distribution(name)
    return [
        Trial(name, *result)
        for number in numbers
        for result in _trial(law, deltas, stream(seed, "coverage", name, number))
    ]


def _trial(
    law: Distribution, deltas: Sequence[float], rng: np.random.Generator
) -> Iterator[tuple[str, float, float, float]]:
    """No sample is ever redrawn, not even one with a single class."""
    sample = law.sample(rng)
    split = make_split(as_features(sample.rows), sample.signs, law.recipe.kernel)
    leaky = replace(split, prior=fit_prior(split.rows, split.signs, law.recipe.kernel))
    points = split.preprocessing.apply(as_features(law.points))
    kl, error, paper_risk = _paper_method_b(sample, law)
    for delta in deltas:
        outcomes = {name: method(split, delta, rng, silent) for name, method in METHODS.items()}
        for name, outcome in (outcomes | {LEAKY: mcmc(leaky, delta, rng, silent)}).items():
            values = outcome.rule.decision(points)
            yield name, delta, outcome.bound.value, law.risk((values > 0).astype(float))
            if outcome.bound.randomised is not None:
                risk = law.risk(_chance_of_positive(outcome, points, values))
                yield f"{name}, randomised", delta, outcome.bound.randomised, risk
        yield PAPER, delta, theorem1_bound(error, kl, PAPER_DRAWS, delta), paper_risk


def _chance_of_positive(outcome: Outcome, points: Matrix, values: Floats) -> Floats:
    if isinstance(outcome.rule, Vote):
        return values + 0.5
    scores = normalised_margins(outcome.rule, points, np.ones(len(values)))
    chances: Floats = ndtr(outcome.bound.terms["mu"] * scores)
    return chances


def _paper_method_b(sample: Examples, law: Distribution) -> tuple[float, float, float]:
    """KL, Q_S and the true risk of weights drawn from N(α, I), as their exact expectations."""
    machine = train(sample.rows, sample.signs, Kernel("rbf", 1 / law.recipe.features), 1.0)

    def scores(rows: Floats) -> Floats:
        spreads = np.linalg.norm(machine.kernel.matrix(rows, machine.support), axis=1)
        with np.errstate(divide="ignore"):  # a constant classifier has no weights to draw
            standardised: Floats = machine.decision(rows) / spreads
        return standardised

    error = float(ndtr(-sample.signs * scores(sample.rows)).mean())
    return float(machine.weights @ machine.weights / 2), error, law.risk(ndtr(scores(law.points)))
