"""Run methods A–F on samples of real data of one size."""

from pacsvm.core.record_files import write_records
from pacsvm.paper.sensitivity.cases import SIZE, Case
from pacsvm.paper.sensitivity.measuring import StudiedData, measure_case
from pacsvm.paper.sensitivity.real_data import samples
from pacsvm.pipeline.jobs import running

with running(snakemake) as params:
    size, settings, case_rows = snakemake.wildcards.size, Case(**params.settings), []
    for name, examples in samples(int(size), settings.seed):
        case_rows += measure_case(StudiedData(name, examples), settings, SIZE, size)
    write_records(snakemake.output.findings, case_rows)
