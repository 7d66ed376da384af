"""Which runs, trials or splits share a job. A batch is named after its numbers, as in "1-10"."""

import re
from collections.abc import Iterable


def plan_batches(made: Iterable[str], count: int, size: int, *, may_exceed: bool) -> list[str]:
    """Batches that cover the numbers 1 to ``count``, with at most ``size`` in each.

    A batch that was ``made`` stays in the plan, so a larger count computes only the new numbers.
    With ``may_exceed`` the last may then go past ``count``. Making a plan's batches does not change
    the plan, which the jobs on a cluster rely on.
    """
    matches = [re.fullmatch(r"(\d+)-(\d+)", name) for name in made]
    ranges = [(int(match[1]), int(match[2])) for match in matches if match]
    ranges = [(first, last) for first, last in ranges if may_exceed or last <= count]
    names, first = [], 1
    while first <= count:
        ends = [last for start, last in ranges if start == first <= last < first + size]
        last = max(ends, default=min(first + size - 1, count))
        names.append(f"{first}-{last}")
        first = last + 1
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
