"""Write a table like Table I."""

from pacsvm.paper.svm import PaperSvm
from pacsvm.pipeline.cache import read_arrays
from pacsvm.pipeline.jobs import running
from pacsvm.render.paper_tables import support_table
from pacsvm.render.tables import write_table

with running(snakemake):
    model = read_arrays(snakemake.input.model, PaperSvm)
    table = support_table(model, snakemake.params.title)
    write_table(table, snakemake.output, snakemake.wildcards.stem)
