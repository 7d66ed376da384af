"""What `make` runs: the paper's workflow, with progress in place of its log, then the result."""

import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from pacsvm.core.progress import reporting
from pacsvm.pipeline.launch import RESULTS_NOTICE, workflow_command

_FAILURE = re.compile(r"error|exception|traceback", re.IGNORECASE)


def run_quietly(arguments: Sequence[str]) -> int:
    command, lines = workflow_command(arguments), []
    with (
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as run,
        reporting(verbose=True) as progress,
    ):
        progress("Regenerating the paper", 0)
        for line in run.stdout or ():
            lines.append(line)
            if steps := re.match(r"(\d+) of (\d+) steps", line):
                progress("Regenerating the paper", int(steps[1]) / int(steps[2]))
    if run.returncode:
        # The rules' own descriptions are indented, and one rule has "error" in its name.
        starts = (n for n, line in enumerate(lines) if _FAILURE.search(line.split(" ")[0]))
        print("".join(lines[next(starts, max(0, len(lines) - 40)) :]), end="", file=sys.stderr)
        return run.returncode
    notices = (line for line in lines if line.startswith(RESULTS_NOTICE))
    _print_results(
        Path(next(notices, "results").removeprefix(RESULTS_NOTICE).rstrip("\n"), "paper")
    )
    return 0


def _print_results(folder: Path) -> None:
    if (folder / "summary.txt").exists():
        print((folder / "summary.txt").read_text("utf-8"))
    if (folder / "index.html").exists():
        print(f"The verdict, the claims, the figures and the audit: {folder / 'index.html'}")


if __name__ == "__main__":
    sys.exit(run_quietly(sys.argv[1:]))
