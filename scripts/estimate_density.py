"""Take the KL of a batch of runs again, from a kernel density estimate at every draw."""

from dataclasses import replace

from pacsvm.core.density import kde_logpdf
from pacsvm.paper.runs import Run, sampled_kl
from pacsvm.pipeline.cache import read_array, read_records, write_records
from pacsvm.pipeline.jobs import logged

with logged(snakemake.log[0]):
    files, bandwidth = snakemake.input, snakemake.params.bandwidth
    runs = [
        replace(run, kl=sampled_kl(draws, kde_logpdf(draws, bandwidth)))
        for run, draws in zip(read_records([files.runs], Run), read_array(files.draws), strict=True)
    ]
    write_records(snakemake.output.runs, runs)
