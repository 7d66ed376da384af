"""A cold run of the paper, beside an earlier commit's and beside SciPy's twenty density estimates.

Usage: paper.py [DRAWS [COMMIT]]. The commit is run with the packages that are installed now.
"""

from timing import print_machine  # isort: skip

import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from density import scipy_seconds

from pacsvm import read_draws

ROOT = Path(__file__).parents[1]
REPEATS = 3


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def snakemake_seconds(clone: Path, folder: Path, *arguments: str) -> float:
    """In a new folder, where Numba has yet to compile."""
    folder.mkdir()
    command = [sys.executable, "-m", "snakemake", "-s", str(clone / "Snakefile"), "--cores", "8"]
    paths = {"NUMBA_CACHE_DIR": str(folder / "numba"), "PYTHONPATH": str(clone / "src")}
    start = children_seconds()
    subprocess.run(
        [*command, *arguments], cwd=folder, env=os.environ | paths, check=True, capture_output=True
    )
    return children_seconds() - start


def print_rules(folder: Path, total: float) -> None:
    print("| rule | jobs | CPU seconds | peak MB |\n|---|---|---|---|")
    for rule in sorted((folder / "results" / "logs").iterdir()):
        logs = [rule] if rule.is_file() else list(rule.rglob("*.log"))
        text = "".join(log.read_text() for log in logs)
        costs = np.array(re.findall(r"cpu_seconds=(\S+) peak_mb=(\S+)", text), dtype=float)
        total -= costs[:, 0].sum()
        print(f"| {rule.stem} | {len(logs)} | {costs[:, 0].sum():.1f} | {costs[:, 1].max():.0f} |")
    print(f"| Snakemake, and the jobs' exits | | {total:.1f} | |\n")


def print_planning(scratch: Path) -> None:
    for count in (20, 200, 400):
        entries = ", ".join(f"d{n}: {{generator: blobs, size: 5}}" for n in range(count))
        options = "--dry-run", "--config", f"datasets={{{entries}}}"
        seconds = snakemake_seconds(ROOT, scratch / f"plan {count}", *options)
        print(f"Planning {count} data sets: {seconds:.1f} CPU s")


def main(draws: int, commit: str = "42c7bdd") -> None:
    print_machine()
    with tempfile.TemporaryDirectory() as name:
        scratch, options = Path(name), ("--config", f"draws={draws}")
        earlier = scratch / "earlier"
        subprocess.run(["git", "clone", "--quiet", str(ROOT), str(earlier)], check=True)
        subprocess.run(["git", "-C", str(earlier), "checkout", "--quiet", commit], check=True)
        for clone in (ROOT, earlier):
            subprocess.run(
                [sys.executable, "-m", "compileall", "-q", str(clone / "src")], check=True
            )
        ours, theirs = [], []
        for repeat in range(REPEATS if draws <= 50**3 else 1):  # in turns, as machines drift
            theirs.append(snakemake_seconds(earlier, scratch / f"earlier {repeat}", *options))
            ours.append(snakemake_seconds(ROOT, scratch / f"now {repeat}", *options))
        print_rules(scratch / "now 0", ours[0])
        print_planning(scratch)
        chains = [read_draws(scratch / "now 0/results", f"dataset{n}", "E")[0] for n in (1, 2)]
        baseline = 10 * sum(scipy_seconds(chain)[0] for chain in chains)
    now, before = np.median(ours), np.median(theirs)
    print(f"The paper: {now:.1f} CPU s, {now / before:.2f} of the {before:.1f} s of {commit}.")
    print(f"SciPy's twenty estimates: {baseline:,.0f} s. Ratio: 1/{baseline / now:.0f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50**3, *sys.argv[2:])
