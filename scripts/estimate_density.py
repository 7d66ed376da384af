"""Evaluate the kernel density estimate at every draw of a run."""

import numpy as np

from pacsvm.paper.density import kde_logpdf
from pacsvm.pipeline.cache import read_array, write_array
from pacsvm.pipeline.jobs import logged

with logged(snakemake.log[0]):
    draws = read_array(snakemake.input.draws)
    density = kde_logpdf(draws, snakemake.params.bandwidth) if len(draws) else np.empty(0)
    write_array(snakemake.output.density, density)
