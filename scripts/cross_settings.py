"""Run methods A–F in one cell of the grid of settings."""

from pacsvm.paper.sensitivity.cases import GRID, SIZE, Case
from pacsvm.paper.sensitivity.measuring import StudiedData, measure_case
from pacsvm.paper.sensitivity.real_data import samples
from pacsvm.paper.synthetic import Examples
from pacsvm.pipeline.cache import read_arrays, write_records
from pacsvm.pipeline.jobs import running

with running(snakemake):
    settings, case_rows = dict(snakemake.params.settings), []
    if size := settings.pop(SIZE, None):
        studied = [StudiedData(name, rows) for name, rows in samples(size, settings["seed"])]
    else:
        mus, paths = snakemake.params.mus, snakemake.input.examples
        studied = [
            StudiedData(name, read_arrays(path, Examples), mus[name])
            for name, path in zip(mus, paths, strict=True)
        ]
    for data in studied:
        case_rows += measure_case(data, Case(**settings), GRID, snakemake.wildcards.cell)
    write_records(snakemake.output.findings, case_rows)
