"""The four methods. Each maps (split, δ, generator, progress) to a rule and its bound."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, ndtr, softmax, xlogy

from pacsvm.certificates import METHOD_NAMES
from pacsvm.certificates.annealing import Chains, anneal
from pacsvm.certificates.inequalities import catoni, clopper_pearson, seeger
from pacsvm.certificates.prior import train
from pacsvm.certificates.progress import Progress
from pacsvm.certificates.split import Split
from pacsvm.core.arrays import Floats, Integers
from pacsvm.core.concepts import Vote
from pacsvm.core.machine import KernelMachine, count_errors
from pacsvm.core.margins import best_mu, gibbs_error, normalised_margins

SCALES = np.array([2.0, 4.0, 8.0, 16.0, 64.0])  # η, with equal prior weights
STEPS = 2000
REFITTED_ROWS = 20_000
SMALL_COSTS = (0.3, 1.0)  # they give wide margins


@dataclass(frozen=True, eq=False)
class Bound:
    value: float
    theorem: str
    terms: Mapping[str, float]
    randomised: float | None = None


@dataclass(frozen=True, eq=False)
class Outcome:
    rule: KernelMachine | Vote
    description: str  # of the rule, to follow "the true error of"
    bound: Bound
    margins: Floats  # y·f(x) of the rule on the bound part
    trace: Integers | None = None  # the chain's error count after each step


def holdout_bound(errors: int, count: int, delta: float) -> Bound:
    value = clopper_pearson(errors, count, delta)
    return Bound(value, "Clopper–Pearson hold-out bound", {"errors": errors})


def margin_bound(margins: Floats, delta: float) -> Bound:
    """Langford's bound, from normalised margins."""
    bound = partial(seeger, count=len(margins), delta=delta)
    mu = best_mu(margins, bound)
    terms = {"gibbs_error": gibbs_error(margins, mu), "kl": mu**2 / 2, "mu": mu}
    randomised = bound(terms["gibbs_error"], terms["kl"])
    return _vote_bound(randomised, "Langford's PAC-Bayes margin bound", terms)


def _vote_bound(randomised: float, theorem: str, terms: Mapping[str, float]) -> Bound:
    """Where the majority vote errs, at least half of the posterior does."""
    return Bound(min(1.0, 2 * randomised), f"twice {theorem}", terms, randomised)


def holdout(split: Split, delta: float, rng: np.random.Generator, progress: Progress) -> Outcome:
    margins = split.prior_margins
    bound = holdout_bound(count_errors(margins), len(margins), delta)
    return Outcome(split.prior.machine, "the SVM trained on the prior part", bound, margins)


def margin(split: Split, delta: float, rng: np.random.Generator, progress: Progress) -> Outcome:
    """The theorem holds for all posteriors at once, so C may be chosen to minimise the bound."""
    rows, signs = split.rows[:REFITTED_ROWS], split.signs[:REFITTED_ROWS]
    costs, outcomes = sorted({*SMALL_COSTS, split.prior.cost}), []
    for done, cost in enumerate(costs):
        progress("Refitting the SVM", done / len(costs))
        machine = train(rows, signs, split.prior.machine.kernel, cost)
        margins = normalised_margins(machine, split.bound_rows, split.bound_signs)
        outcomes.append(Outcome(machine, "the refitted SVM", margin_bound(margins, delta), margins))
    return min(outcomes, key=lambda outcome: outcome.bound.randomised or 1.0)


def gaussian(split: Split, delta: float, rng: np.random.Generator, progress: Progress) -> Outcome:
    directions, count = split.directions, len(split.bound_signs)
    temperature = split.prior.temperature(count, delta)
    lengths = np.sqrt(np.einsum("ij,ij->i", directions, directions))

    def free_energy(mean: Floats, offsets: Floats) -> tuple[float, Floats]:
        scores = (offsets + directions @ mean) / lengths
        slopes = np.exp(-(scores**2) / 2) / (math.sqrt(2 * math.pi) * lengths)
        value = temperature * ndtr(-scores).sum() + mean @ mean / 2
        return value, mean - temperature * (slopes @ directions)

    fits, start = [], np.zeros(directions.shape[1])
    for done, scale in enumerate(SCALES):
        progress("Fitting the posterior", done / len(SCALES))
        offsets = scale * split.prior_margins
        fits.append(minimize(free_energy, start, (offsets,), "L-BFGS-B", jac=True, tol=1e-7))
    means = np.array([fit.x for fit in fits])
    energies = [
        free_energy(u, s * split.prior_margins)[0] for u, s in zip(means, SCALES, strict=True)
    ]
    log_shares = -np.array(energies) - math.log(len(SCALES))
    vote = Vote(split.space, SCALES, means, softmax(log_shares))

    margins = split.bound_signs * vote.decision(split.bound_rows)
    log_weight = float(logsumexp(log_shares))
    kl = xlogy(vote.shares, len(SCALES) * vote.shares) + vote.shares * (means**2).sum(axis=1) / 2
    terms = {
        "gibbs_error": float(0.5 - margins.mean()),
        "kl": float(kl.sum()),
        "temperature": temperature,
        "log_weight": log_weight,
    }
    randomised = catoni(log_weight, temperature, count, delta)
    bound = _vote_bound(randomised, "Catoni's PAC-Bayes bound", terms)
    return Outcome(vote, "the majority vote of the Gaussian posterior", bound, margins)


def mcmc(split: Split, delta: float, rng: np.random.Generator, progress: Progress) -> Outcome:
    count = len(split.bound_signs)
    temperature = split.prior.temperature(count, delta)
    schedule = temperature * np.linspace(0, 1, STEPS + 1) ** 2
    chain_stream, draw_stream = rng.spawn(2)
    offsets = np.outer(SCALES, split.prior_margins)
    chains = anneal(offsets, split.directions, schedule, chain_stream, progress)
    run, log_weight = draw_run(chains, draw_stream)

    machine = split.space.concept(SCALES[run], chains.positions[run])
    margins = split.bound_signs * machine.decision(split.bound_rows)
    errors = count_errors(margins)
    if errors != chains.errors[run, -1]:
        raise ValueError("no bound: rounding made the chain and its classifier count differently")
    terms = {
        "errors": errors,
        "temperature": temperature,
        "log_weight": log_weight,
        "scale": float(SCALES[run]),
    }
    value = catoni(log_weight, temperature, count, delta)
    bound = Bound(value, "Catoni's bound with an annealed importance weight", terms)
    description = "the kernel classifier that the sampler returned"
    return Outcome(machine, description, bound, margins, chains.errors[run])


def draw_run(chains: Chains, rng: np.random.Generator) -> tuple[int, float]:
    """A run drawn in proportion to its weight, and ln W. Taking the best would void the proof."""
    log_weights = chains.log_weights
    run = rng.choice(len(log_weights), p=softmax(log_weights))
    return int(run), float(logsumexp(log_weights) - math.log(len(log_weights)))


METHODS: dict[str, Callable[[Split, float, np.random.Generator, Progress], Outcome]] = dict(
    zip(METHOD_NAMES, (mcmc, gaussian, margin, holdout), strict=True)
)
