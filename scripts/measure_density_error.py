"""Measure the density estimate's error against dimension."""

from pacsvm.core.seeds import stream
from pacsvm.paper.density_error import density_errors
from pacsvm.pipeline.cache import write_records
from pacsvm.pipeline.jobs import logged

with logged(snakemake.log[0]):
    params = snakemake.params
    errors = density_errors(params.draws, params.bandwidth, stream(params.seed, "density error"))
    write_records(snakemake.output.errors, errors)
