"""Write the comparison's table and figure."""

from pacsvm.pipeline.cache import read_records
from pacsvm.pipeline.jobs import logged
from pacsvm.render.comparison import comparison_figure, comparison_table
from pacsvm.render.figures import write_figure
from pacsvm.render.tables import write_table
from pacsvm.studies.comparison_results import Measurement, summarise_tightness

with logged(snakemake.log[0]):
    params = snakemake.params
    results = summarise_tightness(read_records(snakemake.input.measurements, Measurement))
    write_table(comparison_table(results, params.absent, params.delta), snakemake.output.table)
    write_figure(comparison_figure(results, params.delta), snakemake.output.figure)
