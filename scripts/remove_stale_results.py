"""Remove the paper's results that were made with other settings, and that this run leaves out."""

import sys
from pathlib import Path

from pacsvm.pipeline.jobs import logged
from pacsvm.pipeline.staleness import remove_stale

with logged(snakemake.log[0]):
    params, done = snakemake.params, Path(snakemake.output.done)
    folder, ledger = Path(snakemake.input.diagnostics).parent, done.with_name("ledger.json")
    for path in remove_stale(folder, ledger, params.written, params.others, params.settings):
        print(f"Removed {path}, which was made with other settings or data.", file=sys.stderr)
    done.touch()
