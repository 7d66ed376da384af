"""Run methods A–F on samples of real data of one size."""

from pacsvm.paper.sensitivity.cases import SIZE, Case
from pacsvm.paper.sensitivity.measuring import StudiedData, measure_case
from pacsvm.paper.sensitivity.real_data import samples
from pacsvm.pipeline.cache import write_records
from pacsvm.pipeline.jobs import running

with running(snakemake):
    size, settings, case_rows = snakemake.wildcards.size, Case(**snakemake.params.settings), []
    for name, examples in samples(int(size), settings.seed):
        case_rows += measure_case(StudiedData(name, examples), settings, SIZE, size)
    write_records(snakemake.output.findings, case_rows)
