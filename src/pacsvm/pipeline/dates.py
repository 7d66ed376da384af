"""Snakemake reruns a job whose input is newer than its output. We set the dates that it reads.

Marking the inputs as ancient would not do. Snakemake would then not carry a forced or an incomplete
job through to the jobs after it, and would skip those even where their outputs are missing.
"""

import os
import secrets
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from pacsvm.core.hashes import short_digest
from pacsvm.pipeline.stages import Entry

DUE, _TRIGGER_DATE, NEVER_DUE = 1, 2, 2**31 - 1  # dates, in seconds since 1970


def put_in_order(entries: Iterable[Entry]) -> float:
    """Date each cached file after its script and its inputs, and return the latest date.

    A copy, an archive or a checkout may have disturbed that order. Otherwise nothing changes.
    """
    return max(_latest_date(entry, batch) for entry in entries for batch in entry.batches or [""])


@cache
def _latest_date(entry: Entry, batch: str) -> float:
    earliest, is_due = entry.script.stat().st_mtime + 1e-3, False
    for read in entry.reads:
        for part in [batch] if batch and read.batches else read.batches or [""]:
            earliest = max(earliest, _latest_date(read, part))
            is_due |= _start(read, part) > _start(entry, batch)  # it was forced, and this was not
    dates, (folder,) = [earliest], entry.folders(batch)
    for file in (entry.stage.cache.on_disk / "cache" / folder).glob("*"):
        with suppress(OSError):  # the cache may be read-only
            if is_due:
                set_date(str(file), DUE)
            elif not earliest <= file.stat().st_mtime <= time.time():
                os.utime(file)
            dates.append(file.stat().st_mtime)
    return max(dates)


@cache
def _start(entry: Entry, batch: str) -> float:
    with suppress(OSError, ValueError):
        return float(entry.start_file(batch).read_text())
    return float("nan")  # which is neither before nor after another


class Markers:
    """Empty files that stand for the published folders in Snakemake's plan.

    Snakemake deletes a job's outputs, and a published file may have been edited. So a marker takes
    its place as the output. Its job has the trigger as an input, and runs if the marker is DUE.
    """

    def __init__(self, results: Path) -> None:
        self._folder = Path(".snakemake", "pacsvm", short_digest(str(results)))
        self._trigger = f"{self._folder}/trigger"

    def published(self, folder: str) -> str:
        return f"{self._folder}/{folder}.published"

    def ready(self, folder: str) -> str:
        """This one says that other rules have made the files that the folder needs."""
        return f"{self._folder}/{folder}.ready"

    def create(self, folder: str) -> None:
        """Before Snakemake plans, since it lists each folder only once."""
        for marker in map(Path, [self.published(folder), self.ready(folder), self._trigger]):
            if not marker.exists():
                marker.parent.mkdir(parents=True, exist_ok=True)
                marker.touch()

    @cached_property
    def trigger(self) -> str:
        """Its content is new, since Snakemake overlooks the date of an input that it knows."""
        Path(self._trigger).write_text(secrets.token_hex(8))
        set_date(self._trigger, _TRIGGER_DATE)
        return self._trigger


def set_date(marker: str, seconds: float) -> None:
    with suppress(FileNotFoundError):  # as while its job runs
        os.utime(marker, (seconds, seconds))
