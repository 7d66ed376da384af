"""Write a table like Table I."""

from pacsvm.paper.svm import PaperSvm
from pacsvm.pipeline.cache import read_arrays
from pacsvm.pipeline.jobs import logged
from pacsvm.render.paper_tables import support_table
from pacsvm.render.tables import write_table

with logged(snakemake.log[0]):
    model = read_arrays(snakemake.input.model[0], PaperSvm)
    write_table(support_table(model, snakemake.params.title), snakemake.output)
