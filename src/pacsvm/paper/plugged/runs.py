"""From a user's sampler to its row, its diagnostics and its draws."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pacsvm.core.arrays import Floats
from pacsvm.paper.diagnostics import Mixing, diagnose
from pacsvm.paper.estimates import TableRow, row_of_runs, with_mixing
from pacsvm.paper.plugged.declared_law import averaged_down, importance_sample, misfit, statistics
from pacsvm.paper.plugged.sampler import Sampler, checked_draws, checked_tilts
from pacsvm.paper.runs import HELD_WEIGHTS, WATCHED_WEIGHTS, Run
from pacsvm.paper.svm import PaperSvm


@dataclass(frozen=True, eq=False)
class Sampled:
    row: TableRow
    mixing: Mixing
    draws: Sequence[Floats] = ()  # of each run, as far as they are stored


def not_sampled(dataset: str, name: str, reason: str) -> Sampled:
    return Sampled(TableRow(name, note=reason), Mixing(dataset, name))


def sample(
    sampler: Sampler,
    svm: PaperSvm,
    rngs: Sequence[np.random.Generator],
    *,
    dataset: str,
    name: str,
    count: int,
    delta: float,
) -> Sampled:
    """Q_S comes from its draws, and the KL from its declared law."""
    stored = len(svm.weights) if len(svm.weights) <= HELD_WEIGHTS else WATCHED_WEIGHTS
    runs, traces, series, samples = [], [], [], []
    impossible = 0
    for rng in rngs:
        own, ours = rng.spawn(2)
        draws = checked_draws(sampler, svm, count, own)
        tilts = checked_tilts(sampler, svm, draws)
        values = statistics(svm, draws, tilts)
        # A chain may start outside the law, but never goes back there.
        impossible += int(np.count_nonzero(tilts[np.argmax(tilts > 0) :] == 0))
        samples.append(importance_sample(sampler, svm, count, ours))
        error, tail_error = 1 - float(values[:, 0].mean()), float(svm.tail_error(draws).mean())
        runs.append(Run(samples[-1].kl, error, tail_error))
        traces.append(draws[:, :stored].copy())
        series.append(averaged_down(values))

    mixing = diagnose(dataset, name, traces)
    row = with_mixing(row_of_runs(name, runs, count, len(svm.signs), delta), mixing)
    notes = [row.note, misfit(svm, series, samples)]
    if impossible:
        notes[1] = f"the draws do not fit the declared law (its tilt is 0 at {impossible:,} draws)"
    poorest = min(samples, key=lambda one: one.effective)
    if poorest.is_poor(count):
        notes.append(
            f"the KL is unreliable, as the importance sample is poor ({poorest.effective:.0f} "
            f"effective draws of {count:,})"
        )
    return Sampled(replace(row, note="; ".join(filter(None, notes))), mixing, traces)
