"""Compute method A's row of the table."""

from pacsvm.paper.svm import PaperSvm
from pacsvm.paper.traditional import traditional_row
from pacsvm.pipeline.cache import read_arrays, write_records
from pacsvm.pipeline.jobs import logged

with logged(snakemake.log[0]):
    model = read_arrays(snakemake.input.model, PaperSvm)
    row = traditional_row(model, snakemake.params.mu, snakemake.params.delta)
    write_records(snakemake.output.row, [row])
