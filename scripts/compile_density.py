"""Compile the density estimate into Numba's cache, so that the jobs that use it need not."""

from pathlib import Path

from pacsvm.core.density import compile_kernels
from pacsvm.pipeline.jobs import logged

with logged(snakemake.log[0]):
    compile_kernels()
    Path(snakemake.output.done).touch()
