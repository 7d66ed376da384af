"""Draw a figure like Figure I."""

from pacsvm.formats.cache import read_array, read_arrays
from pacsvm.paper.model import Model
from pacsvm.pipeline.jobs import logged
from pacsvm.render.chain_figure import chain_figure
from pacsvm.render.figures import write_figure

with logged(snakemake.log[0]):
    model = read_arrays(snakemake.input.model[0], Model)
    draws = read_array(snakemake.input.draws[0])
    write_figure(chain_figure(draws, model.weights), snakemake.output)
