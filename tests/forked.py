"""Run Snakemake and its scripts in forks of a process that has already imported the libraries.

Imports are most of a small run's time. The paper's shared run, the runs that get killed,
and the runs on Slurm and from the wheel start real processes instead.
"""

import gc
import multiprocessing
import os
import runpy
import socket
import socketserver
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

_SOURCE = Path(__file__).parents[1] / "src"
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        *("snakemake.cli", "snakemake_executor_plugin_slurm", "smart_open", "numba.np.arraymath"),
        *(f"matplotlib.backends.backend_{name}" for name in ("agg", "pdf")),
        *(
            ".".join(path.relative_to(_SOURCE).with_suffix("").parts)
            for path in _SOURCE.rglob("[!_]*.py")
        ),
    ]
)


def run_snakemake(arguments, folder, environment):
    """The finished process, with standard error merged into its ``stdout``."""
    with tempfile.TemporaryDirectory() as scratch:
        process = _CONTEXT.Process(target=_main, args=(arguments, folder, environment, scratch))
        process.start()
        process.join()
        output = Path(scratch, "output").read_text()
    return subprocess.CompletedProcess(arguments, process.exitcode, output)


def _on_python_path(name):
    """What a real start would find there."""
    folders = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    return next((path for folder in folders for path in Path(folder).glob(name)), None)


class _Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    pass


class _Job(socketserver.StreamRequestHandler):
    def handle(self):
        sys.argv = [self.rfile.readline().decode().strip()]
        try:
            if start_up := _on_python_path("sitecustomize.py"):
                exec(start_up.read_text(), {})
            runpy.run_path(sys.argv[0], run_name="__main__")
            self.wfile.write(b"done")
        except BaseException:
            traceback.print_exc()


def _main(arguments, folder, environment, scratch):
    from snakemake import cli, script

    gc.freeze()  # a collection would copy every page that the fork shares
    gc.set_threshold(50_000)
    os.chdir(folder)
    os.environ.update(environment)
    descriptor = os.open(f"{scratch}/output", os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    for stream in (1, 2):
        os.dup2(descriptor, stream)

    def execute_script(self, fname, edit=False):
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(f"{scratch}/jobs")
            connection.sendall(f"{fname}\n".encode())
            if not connection.recv(4):
                raise subprocess.CalledProcessError(1, fname)

    script.PythonScript.execute_script = execute_script
    server = _Server(f"{scratch}/jobs", _Job)
    # It forks now, while there is one thread, and ends with this process.
    multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True).start()
    cli.main(arguments)
