"""Start Snakemake from a process that has already imported it, which saves two seconds a call."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["snakemake.cli", "snakemake.workflow", "numpy", "pydantic.main"])


def run_snakemake(arguments, folder, environment):
    """The finished process, with standard error merged into its ``stdout``."""
    with tempfile.NamedTemporaryFile() as output:
        process = _CONTEXT.Process(target=_main, args=(arguments, folder, environment, output.name))
        process.start()
        process.join()
        return subprocess.CompletedProcess(
            arguments, process.exitcode, Path(output.name).read_text()
        )


def _main(arguments, folder, environment, output):
    from snakemake.cli import main

    os.chdir(folder)
    os.environ.update(environment)
    sys.path[:0] = filter(None, [environment.get("PYTHONPATH")])
    descriptor = os.open(output, os.O_WRONLY | os.O_APPEND)
    for stream in (1, 2):
        os.dup2(descriptor, stream)
    main(arguments)
