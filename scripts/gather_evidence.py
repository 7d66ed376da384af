"""Run the audit's side experiments on one data set."""

from pacsvm.core.seeds import stream
from pacsvm.formats.cache import read_arrays, write_arrays
from pacsvm.paper.evidence import gather_evidence
from pacsvm.paper.model import Model
from pacsvm.pipeline.jobs import logged

with logged(snakemake.log[0]):
    model = read_arrays(snakemake.input.model, Model)
    rng = stream(snakemake.params.seed, "evidence", snakemake.wildcards.dataset)
    write_arrays(snakemake.output.evidence, gather_evidence(model, snakemake.params.draws, rng))
