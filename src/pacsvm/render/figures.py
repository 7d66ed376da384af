"""The style that all figures share, and writing them reproducibly."""

from collections.abc import Iterable
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from pacsvm.core.atomic import PathLike, replacing

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE, GREY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#666666",
)
PAGE_WIDTH = 7.2  # inches: two journal columns


def new_figure(height: float, width: float = PAGE_WIDTH) -> Figure:
    matplotlib.rcParams.update(
        {
            "font.size": 8,
            "axes.titlesize": 9,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.linewidth": 0.6,
            "legend.frameon": False,
            "pdf.fonttype": 42,
            "text.parse_math": False,  # a dollar sign in a user's name is a dollar sign
        }
    )
    return Figure(figsize=(width, height), layout="constrained")


def write_figure(figure: Figure, paths: Iterable[PathLike]) -> None:
    for path in paths:
        kind = Path(path).suffix[1:]
        undated = {"CreationDate": None} if kind == "pdf" else None
        with replacing(path) as file:
            figure.savefig(file, format=kind, dpi=250, metadata=undated)
        figure.set_layout_engine("none")  # the first format has settled the layout
