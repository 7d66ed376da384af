"""Run methods A–F with one setting moved from its default."""

from pacsvm.paper.sensitivity.cases import Case
from pacsvm.paper.sensitivity.measuring import StudiedData, measure_case
from pacsvm.paper.synthetic import Examples
from pacsvm.pipeline.cache import read_arrays, write_records
from pacsvm.pipeline.jobs import running

with running(snakemake):
    params, case_rows = snakemake.params, []
    setting = snakemake.wildcards.setting
    value = "" if setting == "default" else snakemake.wildcards.value
    for (name, mu), path in zip(params.mus.items(), snakemake.input.examples, strict=True):
        data = StudiedData(name, read_arrays(path, Examples), mu=mu)
        case_rows += measure_case(data, Case(**params.settings), setting, value)
    write_records(snakemake.output.findings, case_rows)
