"""Start Snakemake on the workflow that comes with the package."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

_SLURM_PROFILE = "workflow/profiles/slurm"


def workflow_root() -> Path:
    """Inside the package if it came from a wheel; otherwise the checkout that holds it."""
    package = Path(__file__).parents[1]
    return package / "bundled" if (package / "bundled").is_dir() else package.parents[1]


def run_workflow(arguments: Sequence[str]) -> NoReturn:
    """Become Snakemake, so that signals and the exit status are its own."""
    root = workflow_root()
    if not Path(_SLURM_PROFILE).exists():
        arguments = [str(root / word) if word == _SLURM_PROFILE else word for word in arguments]
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "--snakefile",
        str(root / "Snakefile"),
        *arguments,
    ]
    os.execv(sys.executable, command)
