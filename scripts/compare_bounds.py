"""Run one file's bounds, published or a plug-in's, on a batch of splits of one data set."""

from pacsvm.pipeline.benches import bench_of, write_outcomes
from pacsvm.pipeline.compared import compared_data, splits_of
from pacsvm.pipeline.jobs import logged
from pacsvm.studies.bound_runs import measure_bounds

with logged(snakemake.log[0]):
    job, params = snakemake.wildcards, snakemake.params
    data, bench = compared_data(job, snakemake.input, params), bench_of(params.bench)
    outcomes = [
        outcome
        for split in splits_of(job, len(data.y), params.seed)
        for outcome in measure_bounds(
            job.name, data, split, bench, params.bench["names"], params.delta
        )
    ]
    write_outcomes(outcomes, snakemake.output.measurements, snakemake.output.faults)
