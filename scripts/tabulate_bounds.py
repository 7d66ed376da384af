"""Write a table like Table III."""

from pacsvm.formats.cache import read_arrays, read_records
from pacsvm.paper.estimates import Row
from pacsvm.paper.model import Model
from pacsvm.pipeline.jobs import logged
from pacsvm.render.paper_tables import bounds_table
from pacsvm.render.tables import write_table

with logged(snakemake.log[0]):
    model = read_arrays(snakemake.input.model[0], Model)
    rows = read_records(snakemake.input.rows, Row)
    table = bounds_table(rows, model, snakemake.params.title, **snakemake.params.settings)
    write_table(table, snakemake.output)
