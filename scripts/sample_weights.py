"""Make one run's draws, or none if the SVM has too many support vectors."""

import numpy as np

from pacsvm.core.seeds import stream
from pacsvm.paper.samplers import SAMPLERS
from pacsvm.paper.svm import PaperSvm
from pacsvm.pipeline.cache import read_arrays, write_array
from pacsvm.pipeline.jobs import logged

with logged(snakemake.log[0]):
    params, job = snakemake.params, snakemake.wildcards
    model = read_arrays(snakemake.input.model, PaperSvm)
    draws = np.empty((0, len(model.weights)))
    if len(model.weights) <= params.limit:
        rng = stream(params.seed, "sample", job.dataset, job.method, int(job.run))
        draws = SAMPLERS[job.method].draw(model, params.draws, params.rho, rng)
    write_array(snakemake.output.draws, draws)
