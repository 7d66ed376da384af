"""Run a batch of the coverage study's trials on one file's bounds, published or a plug-in's."""

from pacsvm.pipeline.benches import bench_of, write_outcomes
from pacsvm.pipeline.jobs import logged
from pacsvm.studies.bound_runs import bound_trials

with logged(snakemake.log[0]):
    job, params = snakemake.wildcards, snakemake.params
    numbers, names = range(int(job.first), int(job.stop)), params.bench["names"]
    outcomes = bound_trials(bench_of(params.bench), names, numbers, params.deltas, params.seed)
    write_outcomes(list(outcomes), snakemake.output.trials, snakemake.output.faults)
