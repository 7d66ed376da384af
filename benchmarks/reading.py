"""`read_dataset` beside `pandas.read_csv`, on one thread, and its growth."""

from timing import in_fresh_process, print_machine, timed  # isort: skip

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from pacsvm import read_dataset
from pacsvm.pipeline.jobs import peak_megabytes


def write_table(path: Path, rows: int) -> None:
    """Twenty columns of numbers, one of text and the label."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.standard_normal((rows, 20)).round(5)).add_prefix("x")
    towns = rng.choice(["north", "south", "east", "west"], rows)
    frame.assign(town=towns, label=rng.choice(["yes", "no"], rows)).to_csv(path, index=False)


def costs(path: Path) -> tuple[float, float, float, float]:
    ours = timed(lambda: len(read_dataset(path).y), repeats=3)[0]
    peak = peak_megabytes()
    screened = timed(lambda: read_dataset(path).warnings)[0]
    return timed(lambda: len(pd.read_csv(path)), repeats=3)[0], ours, screened, peak


def main() -> None:
    print_machine()
    print(
        "| rows | MB | pandas | read_dataset | with its warnings | peak MB |\n" + "|---" * 6 + "|"
    )
    with tempfile.TemporaryDirectory() as folder:
        for rows in (100_000, 500_000, 1_000_000):
            write_table(path := Path(folder, "table.csv"), rows)
            peer, ours, screened, peak = in_fresh_process(costs, path)
            print(
                f"| {rows:,} | {path.stat().st_size / 1e6:.0f} | {peer:.2f} s | {ours:.2f} s, "
                f"{ours / peer:.1f}× | {screened:.2f} s, {screened / peer:.1f}× | {peak:.0f} |"
            )


if __name__ == "__main__":
    main()
