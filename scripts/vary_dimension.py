"""Measure method E's error against the exact KL, in one dimension."""

from pacsvm.paper.sensitivity.dimension import kl_errors
from pacsvm.pipeline.cache import write_records
from pacsvm.pipeline.jobs import running

with running(snakemake):
    params, dimension = snakemake.params, int(snakemake.wildcards.dimension)
    errors = kl_errors(dimension, params.draws, params.runs, **params.settings)
    write_records(snakemake.output.errors, errors)
