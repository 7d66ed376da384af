"""Run every method on a batch of splits of one data set."""

from pacsvm.core.seeds import stream
from pacsvm.formats.cache import write_records
from pacsvm.formats.datasets import read_dataset
from pacsvm.paper.importing import as_examples
from pacsvm.pipeline.jobs import logged
from pacsvm.studies.comparison import measure
from pacsvm.studies.sources import built_in

with logged(snakemake.log[0]):
    job, params = snakemake.wildcards, snakemake.params
    if snakemake.input.file:
        dataset = read_dataset(snakemake.input.file)
        data = as_examples(dataset.X, dataset.y)
    else:
        data = built_in(job.name, params.seed)
    measurements = []
    for split in range(int(job.first), int(job.stop)):
        rng = stream(params.seed, "comparison", job.name, split)
        measurements += measure(job.name, data, params.delta, rng)
    write_records(snakemake.output.measurements, measurements)
