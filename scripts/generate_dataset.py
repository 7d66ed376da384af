"""Write a data set of literal rows, or one from a seeded generator."""

import numpy as np

from pacsvm.core.seeds import stream
from pacsvm.paper.synthetic import GENERATORS, Examples
from pacsvm.pipeline.cache import write_arrays
from pacsvm.pipeline.jobs import running

with running(snakemake):
    source = snakemake.params.source
    if generator := source["generator"]:
        examples = GENERATORS[generator](source["size"], stream(source["seed"], generator))
    else:
        examples = Examples(np.array(source["rows"], float), np.array(source["labels"], float))
    write_arrays(snakemake.output.examples, examples.scaled() if source["scale"] else examples)
