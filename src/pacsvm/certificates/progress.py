"""Progress lines on standard error."""

import math
import sys
import time
from collections.abc import Callable

Progress = Callable[[str, float], None]  # the stage, and the share of it that is done
_PATIENCE, _INTERVAL = 5.0, 2.0  # seconds


def silent(stage: str, share: float) -> None:
    """Report nothing."""


def reporter(verbose: bool) -> Progress:
    """Print each stage and, now and then, its share. Unless verbose: long fits on a terminal."""
    on_terminal = sys.stderr is not None and sys.stderr.isatty()
    start = time.monotonic() + (0 if verbose else _PATIENCE if on_terminal else math.inf)
    last_stage, last_time = "", start

    def report(stage: str, share: float) -> None:
        nonlocal last_stage, last_time
        now = time.monotonic()
        if now >= start and (stage != last_stage or now - last_time > _INTERVAL):
            print(f"{stage}: {share:.0%}" if share else f"{stage}...", file=sys.stderr, flush=True)
            last_stage, last_time = stage, now

    return report
