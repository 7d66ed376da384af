"""Measure how each chain method mixes on a data set."""

from pacsvm.paper.diagnostics import diagnose
from pacsvm.pipeline.cache import stored_draws, write_records
from pacsvm.pipeline.jobs import running

with running(snakemake):
    records = [
        diagnose(snakemake.wildcards.dataset, method, stored_draws(paths, snakemake.params.runs))
        for method, paths in snakemake.input.items()
    ]
    write_records(snakemake.output.mixing, records)
