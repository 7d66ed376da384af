"""The audit's pictures."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from pacsvm.paper.printed_case import PrintedCase
from pacsvm.paper.side_results import DensityError
from pacsvm.render.figures import BLUE, GREEN, GREY, ORANGE, RED, new_figure


def printed_figure(cases: Sequence[PrintedCase]) -> Figure:
    figure = new_figure(4.6)
    axes = figure.subplots(2, len(cases), squeeze=False)
    for (kl_axes, bound_axes), case in zip(axes.T, cases, strict=True):
        methods = list(case.printed["bounds"])
        rows = [case.rows[method] for method in methods]
        places = np.arange(len(methods))
        printed = {"marker": "o", "color": "black", "fillstyle": "none", "markersize": 8, "ls": ""}
        kl_axes.plot(places, [case.printed_value(method, "kl") for method in methods], **printed)
        errors = [np.sqrt(row.kl_var / row.runs) if row.kl_var else 0.0 for row in rows]
        kl_axes.errorbar(places, [row.kl for row in rows], errors, fmt="o", color=BLUE, ms=4)
        kl_axes.margins(y=0.1)
        kl_axes.set(title=f"Table {case.printed['bounds_table']}", ylabel="KL")
        floors = [case.floor(method, 1.0) for method in methods]
        values = [case.printed_value(method, "qd") for method in methods]
        bound_axes.plot(places, values, label="printed", **printed)
        inferred = [row.qd_inferred for row in rows]
        theorem = [row.qd_theorem for row in rows]
        bound_axes.plot(
            places, inferred, "o", color=BLUE, ms=4, zorder=3, label="ours, inferred reading"
        )
        bound_axes.plot(places, theorem, "s", color=GREEN, ms=6, label="ours, as Theorem 1 states")
        bound_axes.bar(
            places, floors, 1, color=RED, alpha=0.2, label="impossible at the printed KL, for any δ"
        )
        bound_axes.set(
            ylabel="Q_D", xlabel="method" + " († has not mixed)" * any(r.note for r in rows)
        )
        bound_axes.set_ylim(min(0.25, *(0.9 * (value or 1) for value in inferred)), 1.03)
        for panel in (kl_axes, bound_axes):
            panel.set_xticks(places, [f"{row.method}†" if row.note else row.method for row in rows])
            panel.set_xlim(-0.5, len(methods) - 0.5)
    figure.legend(*axes[1, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def drift_figure(cases: Sequence[PrintedCase]) -> Figure:
    figure = new_figure(2.6, width=4.6)
    axes = figure.subplots()
    for number, (case, colour) in enumerate(zip(cases, (BLUE, ORANGE), strict=True), 1):
        assert case.experiments is not None
        steps, distances = case.experiments.walk_steps, case.experiments.walk_distances
        axes.loglog(steps, distances, color=colour, linewidth=1, label=f"data set {number}")
    axes.loglog(steps, np.sqrt(steps), "--", color=GREY, linewidth=0.8, label="√steps")
    axes.set(xlabel="steps", ylabel="distance from the SVM's weights")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        axis.set_minor_formatter("")
    axes.legend()
    return figure


def density_error_figure(errors: Sequence[DensityError]) -> Figure:
    figure = new_figure(2.6, width=4.6)
    axes = figure.subplots()
    dimensions, means = [error.dimension for error in errors], [error.mean for error in errors]
    axes.errorbar(dimensions, means, [error.spread for error in errors], fmt="o-", color=BLUE, ms=4)
    for dimension, mean in zip(dimensions, means, strict=True):
        axes.annotate(
            f"{mean:.2f}", (dimension, mean), (-4, 6), textcoords="offset points", ha="center"
        )
    axes.set(xlabel="dimension (support vectors)", ylabel="estimated KL − true KL (nats)")
    axes.set_xticks(dimensions)
    axes.margins(0.08, 0.12)
    return figure
