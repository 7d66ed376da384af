"""Run the methods and the peers on a batch of splits of one data set."""

from pacsvm.core.seeds import stream
from pacsvm.data.dataset import Dataset
from pacsvm.data.labelled import read_dataset
from pacsvm.pipeline.cache import write_records
from pacsvm.pipeline.jobs import logged
from pacsvm.studies.comparison import measure_split
from pacsvm.studies.sources import built_in

with logged(snakemake.log[0]):
    job, params = snakemake.wildcards, snakemake.params
    if snakemake.input.file:
        data = read_dataset(snakemake.input.file, **params.reading)
    else:
        examples = built_in(job.name, params.seed)
        data = Dataset(examples.rows, examples.signs)
    measurements = []
    for split in range(int(job.first), int(job.stop)):
        rng = stream(params.seed, "comparison", job.name, split)
        measurements += measure_split(job.name, data, params.methods, params.delta, rng)
    write_records(snakemake.output.measurements, measurements)
