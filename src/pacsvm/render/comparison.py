"""The comparison's table and figure."""

import math
from collections.abc import Sequence
from dataclasses import astuple, fields
from statistics import geometric_mean
from typing import Any

from matplotlib.figure import Figure

from pacsvm.certificates import METHOD_NAMES
from pacsvm.core.bounds import round_up
from pacsvm.render.figures import BLUE, GREY, ORANGE, RED, new_figure
from pacsvm.render.tables import Table
from pacsvm.studies.catalogue import PUBLISHED, PUBLISHED_DELTA
from pacsvm.studies.records import Tightness


def _by_dataset(results: Sequence[Tightness]) -> dict[str, dict[str, Tightness]]:
    names = dict.fromkeys(result.dataset for result in results)
    return {name: {r.method: r for r in results if r.dataset == name} for name in names}


def comparison_table(results: Sequence[Tightness], absent: Sequence[str], delta: float) -> Table:
    grouped = _by_dataset(results)
    ratios = {name: found["mcmc"].bound / found["holdout"].bound for name, found in grouped.items()}
    randomised = {result.method for result in results if result.randomised_bound is not None}
    notes = [
        f"Means over {results[0].splits} random 80% splits, at δ = {delta:g}; the test error of "
        "predict on the other 20% is in brackets.",
        "¹ The bound on the randomised classifier, as the published ones are. The bound on predict "
        "is twice this.",
        "² Parrado-Hernández, Ambroladze, Shawe-Taylor and Sun, JMLR 13 (2012), Tables 2 and 4, at "
        f"δ = {PUBLISHED_DELTA}: Langford's bound, and the best of their methods.",
    ]
    if published := [ratio for name, ratio in ratios.items() if name in PUBLISHED]:
        notes.append(
            f"On the {len(published)} published data sets, the geometric mean of mcmc / holdout is "
            f"{geometric_mean(published):.3f}."
        )
    if absent:
        notes.append(f"Left out, as their files are absent: {', '.join(absent)}.")
    return Table(
        caption="Bounds and test errors beside the published bounds",
        columns=[
            *(field.name for field in fields(Tightness)),
            "published_langford",
            "published_best",
        ],
        records=[[*astuple(r), *PUBLISHED.get(r.dataset, (None, None))] for r in results],
        header=[
            "data set",
            *(method + "¹" * (method in randomised) for method in METHOD_NAMES),
            "mcmc / holdout",
            "Langford²",
            "best²",
        ],
        cells=[
            [
                name,
                *(
                    f"{round_up(found[m].headline, 4)} ({found[m].test_error:.3f})"
                    for m in METHOD_NAMES
                ),
                f"{ratios[name]:.3f}",
                *([f"{value:.3f}" for value in PUBLISHED[name]] if name in PUBLISHED else ["", ""]),
            ]
            for name, found in grouped.items()
        ],
        notes=notes,
    )


def comparison_figure(results: Sequence[Tightness], delta: float) -> Figure:
    grouped = _by_dataset(results)
    columns = min(3, len(grouped))
    rows = math.ceil(len(grouped) / columns)
    figure = new_figure(1.55 * rows + 0.8)
    figure.suptitle(f"Mean bound at δ = {delta:g}, and test error")
    legend: dict[str, Any] = {}
    for place, (name, found) in enumerate(grouped.items(), 1):
        axes = figure.add_subplot(rows, columns, place, title=name)
        for method, result in found.items():
            is_randomised = result.randomised_bound is not None
            label = "bound on the randomised classifier" if is_randomised else "bound on predict"
            legend[label] = axes.barh(
                method, result.headline, 0.65, color=ORANGE if is_randomised else BLUE
            )
            (legend["test error of predict"],) = axes.plot(
                result.test_error, method, "ko", ms=3.5, mec="w", mew=0.5
            )
        if name in PUBLISHED:
            legend["best published"] = axes.axvline(PUBLISHED[name].best, color=RED, linewidth=1)
            legend["published Langford"] = axes.axvline(
                PUBLISHED[name].langford, color=GREY, ls="--", lw=1
            )
        axes.invert_yaxis()
        axes.set_xlim(0, 1.04 * axes.get_xlim()[1])
    figure.legend(legend.values(), legend.keys(), loc="outside lower center", ncols=3)
    return figure
