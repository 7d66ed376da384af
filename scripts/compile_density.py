"""Compile the density estimate into Numba's cache, so that the jobs that use it need not."""

from pathlib import Path

from pacsvm.core.density import compile_kernels
from pacsvm.pipeline.jobs import running

with running(snakemake):
    compile_kernels()
    Path(snakemake.output.done).touch()
