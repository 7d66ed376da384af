"""Read a user's file as a data set of the paper's study."""

import sys

from pacsvm.core.wording import blaming
from pacsvm.data.labelled import read_dataset
from pacsvm.paper.importing import as_examples
from pacsvm.pipeline.cache import write_arrays
from pacsvm.pipeline.jobs import running

with running(snakemake):
    dataset = read_dataset(snakemake.input.file, **snakemake.params.options)
    print(dataset, *dataset.warnings, sep="\n", file=sys.stderr)
    with blaming(snakemake.input.file):
        examples = as_examples(dataset.X, dataset.y, **snakemake.params.sample)
    write_arrays(
        snakemake.output.examples, examples.scaled() if snakemake.params.scale else examples
    )
