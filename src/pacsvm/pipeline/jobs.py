"""What every job of the workflow does around its own work: keep a log, and stamp its outputs."""

import gc
import platform
import re
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pacsvm.pipeline.stamps import Results, Stamp, content_hash, loaded_software


@dataclass
class Job:
    results: Results
    stamp: Stamp  # all that is known before the work
    is_final: bool = True  # a script clears this to have the next run try it again


@contextmanager
def running(snakemake: Any) -> Iterator[Job]:
    """Stamp the outputs as unfinished first, so that those of a killed job are known to be ours."""
    given, started = snakemake.params.stamp, time.time()
    results = Results(Path(given["results"]))
    names = [results.name(path) for path in snakemake.output]
    with logged(snakemake.log[0]):
        stamp = Stamp(
            recipe=given["recipe"],
            script=given["script"],
            inputs=[(results.name(path), results.stamped_hash(path)) for path in snakemake.input],
            platform=f"{platform.system()} {platform.machine()}",
            log=results.name(snakemake.log[0]),
        )
        job = Job(results, stamp)
        results.write_stamps(names, [Stamp(log=stamp.log)] * len(names))
        try:
            yield job
        except BaseException:
            for name in names:
                (results.folder / name).unlink(missing_ok=True)
                results.stamp_file(name).unlink(missing_ok=True)
            raise
        code, packages = loaded_software(since=started)
        stamp = replace(stamp, code=code, packages=packages, is_final=job.is_final)
        results.write_stamps(
            names, (replace(stamp, sha256=content_hash(p)) for p in snakemake.output)
        )


@contextmanager
def logged(path: str) -> Iterator[None]:
    """Send warnings and tracebacks to the log, and end it with the job's CPU time and memory.

    Bad input stops the job with its one message on the terminal.
    """
    gc.set_threshold(100_000)  # imports and compilation make many objects, and little garbage
    with Path(path).open("w", encoding="utf-8") as log, redirect_stderr(log):
        try:
            yield
        except (ValueError, OSError) as error:
            traceback.print_exc()
            raise SystemExit(f"Error: {error}") from None
        except BaseException:
            traceback.print_exc()
            raise
        finally:
            print(f"cpu_seconds={time.process_time():.2f} peak_mb={peak_megabytes():.0f}", file=log)
            gc.freeze()  # or the exit collects every imported library, a tenth of a short job


def peak_megabytes() -> float:
    """NaN outside Linux. ``getrusage`` would not do: it starts from the parent's peak."""
    status = Path("/proc/self/status")
    found = re.search(r"VmHWM:\s*(\d+) kB", status.read_text()) if status.exists() else None
    return int(found[1]) * 1024e-6 if found else float("nan")
