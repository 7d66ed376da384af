"""Which runs, trials or splits share a job. A batch is named after its numbers, as in "1-10"."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

MOST_RUNS_PER_JOB = 10


@dataclass(frozen=True)
class Batching:
    """Batches that cover the numbers 1 to ``count``, with at most ``size`` in each.

    A batch that was made stays in the plan, so a larger count computes only the new numbers. With
    ``may_exceed`` the last may then go past ``count``. Making a plan's batches does not change the
    plan, which the jobs on a cluster rely on.
    """

    count: int
    size: int
    may_exceed: bool = False

    def plan(self, folder: Path) -> list[str]:
        """Given the folder that holds the batches."""
        return self.plan_after(file.parent.name for file in folder.glob("*/*.json"))

    def plan_after(self, made: Iterable[str]) -> list[str]:
        ranges = [run_numbers(name) for name in made if re.fullmatch(r"\d+-\d+", name)]
        ranges = [one for one in ranges if self.may_exceed or one.stop <= self.count + 1]
        names, first = [], 1
        while first <= self.count:
            lengths = [len(one) for one in ranges if one.start == first and len(one) <= self.size]
            length = max(lengths, default=0) or min(self.size, self.count + 1 - first)
            names.append(f"{first}-{first + length - 1}")
            first += length
        return names


def run_numbers(batch: str) -> range:
    """
    >>> list(run_numbers("11-12"))
    [11, 12]
    """
    first, last = map(int, batch.split("-"))
    return range(first, last + 1)


def indices(batch: str) -> range:
    """The same from 0, as the studies' seeds count."""
    return range(run_numbers(batch).start - 1, run_numbers(batch).stop - 1)
