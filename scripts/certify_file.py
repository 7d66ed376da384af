"""Write one file's certificate, classifier and report."""

import sys
from functools import partial
from pathlib import Path

from pacsvm.pipeline.certifying import certify_file, write_results
from pacsvm.pipeline.jobs import logged

with logged(snakemake.log[0]):
    params = snakemake.params
    certified = certify_file(
        str(snakemake.input[0]), params.options, partial(print, file=sys.stderr)
    )
    write_results(certified, params.title, Path(snakemake.output.certificate).parent)
