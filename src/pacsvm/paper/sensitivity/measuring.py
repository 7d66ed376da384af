"""Methods A–F on one data set under one set of settings, with the draws streamed."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pacsvm.core.arrays import Floats, blocks
from pacsvm.core.density import kde_logpdf
from pacsvm.core.seeds import stream
from pacsvm.data.synthetic import Examples
from pacsvm.models.margins import gibbs_error
from pacsvm.paper.diagnostics import diagnose
from pacsvm.paper.estimates import TableRow, row_of_runs, with_mixing
from pacsvm.paper.exact_kl import exact_run
from pacsvm.paper.fitting import fit_with_test_rows, libsvm_kernel
from pacsvm.paper.runs import WATCHED_WEIGHTS, Run, Thinning, sampled_kl, streamed_run
from pacsvm.paper.samplers import SAMPLERS
from pacsvm.paper.samplers.sampler import PaperSampler
from pacsvm.paper.sensitivity.cases import Case, CaseRow
from pacsvm.paper.svm import PaperSvm
from pacsvm.paper.traditional import traditional_row

MOST_GRAM_CELLS = 20_000_000
DENSITY_CELLS = 3_000_000  # a density needs its draws all at once, so longer runs are thinned
TRACED_CELLS = 5_000_000  # of all the runs, for the chains' diagnostics


@dataclass(frozen=True)
class StudiedData:
    dataset: str
    train: Examples
    test: Examples | None = None
    mu: float | None = None


def measure_case(data: StudiedData, settings: Case, setting: str, value: str) -> list[CaseRow]:
    rows = data.train.rows
    kernel = libsvm_kernel(
        settings.kernel, settings.gamma, settings.coef0, settings.degree, rows.shape[1]
    )
    most = MOST_GRAM_CELLS // len(rows)
    model, tested = fit_with_test_rows(data.train, data.test, kernel, settings.cost, most)
    return [
        CaseRow(
            **vars(row),
            dataset=data.dataset,
            setting=setting,
            value=value,
            support_vectors=len(model.weights),
        )
        for row in _rows(data, settings, model, tested, most)
    ]


def _rows(
    data: StudiedData, settings: Case, model: PaperSvm, tested: PaperSvm | None, most: int
) -> Iterator[TableRow]:
    row = traditional_row(model, data.mu, settings.delta)
    if tested is not None:
        row = replace(row, test_error=gibbs_error(tested.margins, np.sqrt(2 * (row.kl or 0))))
    yield row
    for method in [*SAMPLERS, "F"]:
        if len(model.weights) > most:
            yield TableRow(method, note="too many support vectors for so many rows")
            continue
        try:
            yield _sampled_row(data.dataset, method, settings, model, tested)
        except ValueError as error:  # too few different draws for a density
            yield TableRow(method, note=str(error))


def _sampled_row(
    dataset: str, method: str, settings: Case, model: PaperSvm, tested: PaperSvm | None
) -> TableRow:
    # The paper's own streams, so that two cases differ by their setting and not by chance.
    numbers = range(1, settings.runs + 1)
    rngs = [stream(settings.seed, "sample", dataset, method, number) for number in numbers]
    sampler, runs, traces = SAMPLERS.get(method), [], []
    for rng in rngs:
        if sampler is None:
            runs.append(exact_run(model, settings.draws, rng, tested))
        else:
            run, trace = _run(sampler, model, tested, settings, rng)
            runs.append(run)
            traces.append(trace)
    row = row_of_runs(method, runs, settings.draws, len(model.signs), settings.delta)
    if sampler is not None and sampler.is_chain:
        return with_mixing(row, diagnose(dataset, method, traces))
    return row


def _run(
    sampler: PaperSampler,
    model: PaperSvm,
    tested: PaperSvm | None,
    settings: Case,
    rng: np.random.Generator,
) -> tuple[Run, Floats]:
    """The run, and the trace for its diagnostics."""
    count, dimension = settings.draws, len(model.weights)
    traced_cells = count * settings.runs * min(dimension, WATCHED_WEIGHTS)
    thinnings = [Thinning(math.ceil(traced_cells / TRACED_CELLS), WATCHED_WEIGHTS)]
    if sampler.estimates_density:
        thinnings.append(Thinning(math.ceil(count * dimension / DENSITY_CELLS), dimension))
    rho, pieces = settings.rho if sampler.uses_rho else 0.0, list(blocks(count, dimension))
    run, kept = streamed_run(sampler, model, pieces, rho, rng, thinnings, tested)
    if sampler.estimates_density:
        run = replace(run, kl=sampled_kl(kept[1], kde_logpdf(kept[1], settings.bandwidth)))
    return run, kept[0]
