"""Copy a finished result from the cache to its folder, and then report any fault of a plug-in."""

from pathlib import Path

from pacsvm.pipeline.faults import report_faults
from pacsvm.pipeline.jobs import logged
from pacsvm.pipeline.publishing import publish

with logged(snakemake):
    params, results = snakemake.params, Path(snakemake.params.results)
    for note in publish(results, snakemake.wildcards.folder, params.record, params.parts):
        print(note, flush=True)
    report_faults(results, params.job_folders)
