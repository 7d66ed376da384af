"""The pictures in a certificate's report."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pacsvm.core.arrays import Floats, Integers
from pacsvm.core.bounds import round_up
from pacsvm.core.certificate import Certificate
from pacsvm.render.figures import BLUE, GREEN, GREY, ORANGE, RED, new_figure


def terms_figure(certificate: Certificate) -> Figure:
    """The bound as its observed error plus what the theorem adds, beside the baselines."""
    terms, count = certificate.terms, certificate.bound_rows
    observed = terms["gibbs_error"] if "gibbs_error" in terms else terms["errors"] / count
    observed = min(observed, certificate.bound)
    proved = certificate.randomised_bound or certificate.bound
    parts = [
        ("error on the bound part", 0, observed, BLUE),
        ("added by the theorem", observed, proved, ORANGE),
        ("doubled, to cover the vote", proved, certificate.bound, RED),
    ]
    figure = new_figure(1.9)
    axes = figure.subplots()
    for name, start, stop, colour in parts:
        if stop > start:
            axes.barh(
                f"this {certificate.kind}", stop - start, 0.6, start, color=colour, label=name
            )
    ends = [(certificate.bound, round_up(certificate.bound, 4))]
    if (baseline := certificate.holdout_bound) is not None and certificate.method != "holdout":
        axes.barh("hold-out bound\n(another classifier)", baseline, 0.6, color=GREEN)
        ends.append((baseline, round_up(baseline, 4)))
    axes.barh("guessing the\nmajority class", certificate.majority_error, 0.6, color=GREY)
    ends.append((certificate.majority_error, f"{certificate.majority_error:.4f}"))
    for place, (end, text) in enumerate(ends):
        axes.annotate(text, (end, place), (4, 0), textcoords="offset points", va="center")
    axes.set(xlabel="error rate", xlim=(0, 1.12 * max(ends)[0]))
    axes.invert_yaxis()
    figure.legend(loc="outside upper right", ncols=3)
    return figure


def margins_figure(margins: Floats) -> Figure:
    figure = new_figure(2.0)
    axes = figure.subplots()
    finite = margins[np.isfinite(margins)]
    low, high = np.quantile(finite, [0.005, 0.995]) if len(finite) else (0, 0)
    low, high = min(low, 0), max(high, 0)
    step = (high - low) / 50 or 1
    edges = step * np.arange(np.floor(low / step) - 1, np.ceil(high / step) + 2)  # one edge is 0
    shown = np.clip(finite, low, high)
    for name, part, colour in (("wrong", finite <= 0, RED), ("right", finite > 0, BLUE)):
        axes.hist(shown[part], edges.tolist(), color=colour, label=f"{name}: {part.sum():,} rows")
    axes.set(xlabel="margin y·f(x); the outermost 1% are moved in to the edges", ylabel="rows")
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.legend()
    return figure


def trace_figure(errors: Integers, count: int) -> Figure:
    figure = new_figure(2.0)
    axes = figure.subplots()
    axes.plot(errors / count, color=BLUE, linewidth=0.5)
    axes.plot(len(errors) - 1, errors[-1] / count, "o", color=RED, label="the returned classifier")
    axes.set(xlabel="annealing step", ylabel="error on the bound part")
    axes.legend()
    return figure
