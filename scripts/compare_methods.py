"""Run our own methods and the peers on a batch of splits of one data set."""

from pacsvm.pipeline.cache import write_records
from pacsvm.pipeline.compared import compared_data, splits_of
from pacsvm.pipeline.jobs import logged
from pacsvm.studies.comparison import measure_methods, measure_peers
from pacsvm.studies.comparison_results import Measurement

with logged(snakemake.log[0]):
    job, params = snakemake.wildcards, snakemake.params
    data = compared_data(job, snakemake.input, params)
    measurements, peers = list[Measurement](), []
    for split in splits_of(job, len(data.y), params.seed):
        measurements += measure_methods(job.name, data, split, params.methods, params.delta)
        peers.append(
            measure_peers(job.name, data, split, params.delta, is_users=bool(params.reading))
        )
    write_records(snakemake.output.measurements, measurements)
    write_records(snakemake.output.peers, peers)
