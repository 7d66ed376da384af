"""The faults that a plug-in's jobs note, so that one of them costs no other result."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from pacsvm.core.faults import Fault
from pacsvm.core.record_files import read_records


def fatal_faults(results: Path, job_folders: Iterable[str]) -> dict[Path, list[Fault]]:
    """By the folder of the job that noted them. A job also notes the faults of its inputs."""
    notes = [results / "cache" / folder / "faults.json" for folder in job_folders]
    noted = {note.parent: read_records([note], Fault) for note in notes if note.exists()}
    fatal = {folder: [one for one in faults if one.is_fatal] for folder, faults in noted.items()}
    return {folder: faults for folder, faults in fatal.items() if faults}


def report_faults(results: Path, job_folders: Iterable[str]) -> None:
    """Fail if there are any. Their jobs did not finish, so the next run tries them again."""
    first: dict[str, Fault] = {}
    for folder, faults in fatal_faults(results, job_folders).items():
        shutil.rmtree(folder)
        for fault in faults:
            first.setdefault(fault.method, fault)
    if first:
        lines = [f"{one.method!r} stopped on {one.data}: {one.message}" for one in first.values()]
        raise ValueError("\n".join([*lines, "The study's other results are written."]))
