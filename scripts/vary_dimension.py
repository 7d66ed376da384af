"""Measure method E's error against the exact KL, in one dimension."""

from pacsvm.core.record_files import write_records
from pacsvm.paper.sensitivity.dimension import kl_errors
from pacsvm.pipeline.jobs import running

with running(snakemake) as params:
    dimension = int(snakemake.wildcards.dimension)
    errors = kl_errors(dimension, params.draws, params.runs, **params.settings)
    write_records(snakemake.output.errors, errors)
