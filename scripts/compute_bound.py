"""Turn a method's runs into its row of the table."""

from itertools import zip_longest

from pacsvm.paper.estimates import empty_row, sampled_row
from pacsvm.paper.svm import PaperSvm
from pacsvm.pipeline.cache import read_array, read_arrays, write_records
from pacsvm.pipeline.jobs import logged

with logged(snakemake.log[0]):
    files, params, method = snakemake.input, snakemake.params, snakemake.wildcards.method
    model = read_arrays(files.model, PaperSvm)
    if len(model.weights) > params.limit:
        row = empty_row(method, model, params.limit)
    else:
        runs = zip_longest(map(read_array, files.draws), map(read_array, files.densities))
        row = sampled_row(method, model, runs, params.delta)
    write_records(snakemake.output.row, [row])
