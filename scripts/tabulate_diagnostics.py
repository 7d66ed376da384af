"""Write the table of the chains' mixing."""

from pacsvm.paper.diagnostics import Mixing
from pacsvm.pipeline.cache import read_records
from pacsvm.pipeline.jobs import logged
from pacsvm.render.paper_tables import mixing_table
from pacsvm.render.tables import write_table

with logged(snakemake.log[0]):
    records = read_records(snakemake.input.mixing, Mixing)
    write_table(mixing_table(records, **snakemake.params.settings), snakemake.output)
