"""Run a batch of the coverage study's trials."""

from pacsvm.formats.cache import write_records
from pacsvm.pipeline.jobs import logged
from pacsvm.studies.coverage import run_trials

with logged(snakemake.log[0]):
    job, params = snakemake.wildcards, snakemake.params
    numbers = range(int(job.first), int(job.stop))
    trials = run_trials(job.distribution, numbers, params.deltas, params.seed)
    write_records(snakemake.output.trials, trials)
