"""Fail with the faults that plug-ins' jobs noted."""

from pathlib import Path

from pacsvm.core.faults import Fault
from pacsvm.pipeline.cache import read_records
from pacsvm.pipeline.jobs import running

with running(snakemake):
    first: dict[str, Fault] = {}
    for fault in read_records(snakemake.input.faults, Fault):
        if fault.is_fatal:
            first.setdefault(fault.method, fault)
    if first:
        lines = [f"{f.method!r} stopped on {f.data}: {f.message}" for f in first.values()]
        raise ValueError("\n".join([*lines, "The study's other results are written."]))
    Path(snakemake.output.done).touch()
