"""Methods A–F on one data set under one set of settings, with the draws streamed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pacsvm.core.arrays import Floats, blocks
from pacsvm.core.seeds import stream
from pacsvm.data.synthetic import Examples
from pacsvm.models.margins import gibbs_error
from pacsvm.paper.density import kde_logpdf
from pacsvm.paper.diagnostics import diagnose
from pacsvm.paper.estimates import TableRow, normal_logpdf, row_of_runs, sampled_kl
from pacsvm.paper.exact_kl import exact_run
from pacsvm.paper.fitting import fit_with_test_rows, libsvm_kernel
from pacsvm.paper.samplers import SAMPLERS
from pacsvm.paper.samplers.sampler import Sampler
from pacsvm.paper.sensitivity.cases import Finding, Settings
from pacsvm.paper.svm import PaperSvm
from pacsvm.paper.traditional import traditional_row

MOST_GRAM_CELLS = 20_000_000
DENSITY_CELLS = 3_000_000  # a density needs its draws all at once, so longer runs are thinned
WATCHED_CELLS, WATCHED_WEIGHTS = 5_000_000, 8  # of all the runs, for the chains' diagnostics


@dataclass(frozen=True)
class Subject:
    dataset: str
    train: Examples
    test: Examples | None = None
    mu: float | None = None


@dataclass(frozen=True, eq=False)
class _Run:
    kl: float
    error: float
    test_error: float | None
    watched: Floats


def measure_case(subject: Subject, settings: Settings, setting: str, value: str) -> list[Finding]:
    rows = subject.train.rows
    kernel = libsvm_kernel(
        settings.kernel, settings.gamma, settings.coef0, settings.degree, rows.shape[1]
    )
    most = MOST_GRAM_CELLS // len(rows)
    model, tested = fit_with_test_rows(subject.train, subject.test, kernel, settings.cost, most)
    case = {"dataset": subject.dataset, "setting": setting, "value": value, "runs": settings.runs}
    return [
        Finding(**vars(row), **case, **more, support_vectors=len(model.weights))  # type: ignore[arg-type]
        for row, more in _rows(subject, settings, model, tested, most)
    ]


def _rows(
    subject: Subject, settings: Settings, model: PaperSvm, tested: PaperSvm | None, most: int
) -> Iterator[tuple[TableRow, dict[str, Any]]]:
    row = traditional_row(model, subject.mu, settings.delta)
    mu = np.sqrt(2 * (row.kl or 0))
    yield row, {"test_error": tested and gibbs_error(tested.margins, mu)}
    for method in [*SAMPLERS, "F"]:
        if len(model.weights) > most:
            yield TableRow(method, note="too many support vectors for so many rows"), {}
            continue
        # The paper's own streams, so that two cases differ by their setting and not by chance.
        numbers = range(1, settings.runs + 1)
        rngs = [stream(settings.seed, "sample", subject.dataset, method, run) for run in numbers]
        sampler, more = SAMPLERS.get(method), {}
        runs: list[Any]
        try:
            if sampler is None:
                runs = [exact_run(model, settings.draws, rng, tested) for rng in rngs]
            else:
                runs = [_run(sampler, model, tested, settings, rng) for rng in rngs]
        except ValueError as error:  # too few different draws for a density
            yield TableRow(method, note=str(error)), {}
            continue
        pairs = [(run.kl, run.error) for run in runs]
        row = row_of_runs(method, pairs, settings.draws, len(model.signs), settings.delta)
        if sampler is not None and sampler.is_chain:
            mixing = diagnose(subject.dataset, method, [run.watched for run in runs])
            row, more = replace(row, note=mixing.flag), {"ess": mixing.ess, "rhat": mixing.rhat}
        yield row, more | {"test_error": tested and float(np.mean([r.test_error for r in runs]))}


def _run(
    sampler: Sampler,
    model: PaperSvm,
    tested: PaperSvm | None,
    settings: Settings,
    rng: np.random.Generator,
) -> _Run:
    count, dimension = settings.draws, len(model.weights)
    rho = settings.rho if sampler.uses_rho else 0.0
    density_step = -(-count * dimension // DENSITY_CELLS)
    watch_step = -(-count * settings.runs * min(dimension, WATCHED_WEIGHTS) // WATCHED_CELLS)
    sums, kept, watched, last = np.zeros(3), [], [], None
    for block in blocks(count, dimension):
        draws = sampler.draw(model, block.stop - block.start, rho, rng, last)
        last, kl = draws[-1], sampled_kl(draws, normal_logpdf(draws, model.weights))
        missed = [1 - part.accuracy(draws).mean() if part else 0 for part in (model, tested)]
        sums += len(draws) / count * np.array([kl, *missed])
        watched.append(draws[-block.start % watch_step :: watch_step, :WATCHED_WEIGHTS].copy())
        if sampler.estimates_density:
            kept.append(draws[-block.start % density_step :: density_step].copy())
    kl, error, test_error = sums.tolist()
    if kept:
        kl = sampled_kl(draws := np.vstack(kept), kde_logpdf(draws, settings.bandwidth))
    return _Run(kl, error, test_error if tested else None, np.vstack(watched))
