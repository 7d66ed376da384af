"""Write a table like Table III."""

from pacsvm.paper.estimates import TableRow
from pacsvm.paper.svm import PaperSvm
from pacsvm.pipeline.cache import read_arrays, read_records
from pacsvm.pipeline.jobs import running
from pacsvm.render.paper_tables import bounds_table
from pacsvm.render.tables import write_table

with running(snakemake):
    model = read_arrays(snakemake.input.model, PaperSvm)
    rows = read_records([snakemake.input.rows], TableRow)
    table = bounds_table(rows, model, snakemake.params.title, **snakemake.params.settings)
    write_table(table, snakemake.output, snakemake.wildcards.stem)
