"""What made a run of the paper, gathered from the stamps of all the jobs behind its page."""

import json
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pacsvm
from pacsvm.core.atomic import write_text
from pacsvm.paper.replication import Provenance
from pacsvm.pipeline.jobs import Job
from pacsvm.pipeline.stamps import Stamp, content_hash, digest, installed_version

_CLONE = Path(__file__).parents[3]


def revision(wildcards: Any = None) -> dict[str, Any]:
    """The commit, and whether a tracked file differs from it. Both are null outside a clone."""
    unknown = {"commit": None, "edited": None}
    if not (_CLONE / ".git").exists() or not (_CLONE / "Snakefile").exists():
        return unknown
    try:
        commit, changes = _git("rev-parse", "HEAD"), _git("status", "--porcelain", "-uno")
    except (OSError, subprocess.CalledProcessError):
        return unknown
    return {"commit": commit, "edited": bool(changes)}


def _git(*arguments: str) -> str:
    command = ["git", "--no-optional-locks", "-C", str(_CLONE), *arguments]
    return subprocess.run(command, capture_output=True, check=True, text=True).stdout.strip()


def provenance(job: Job, revision: Mapping[str, Any], config: Mapping[str, Any]) -> Provenance:
    stamps: dict[str, Stamp] = {}
    files: dict[str, str | None] = {}
    pending = list(job.stamp.inputs)
    while pending:
        name, sha256 = pending.pop()
        if name in stamps:
            continue
        if stamp := job.results.stamp(name):
            stamps[name] = stamp
            pending += stamp.inputs
        else:
            files[name] = sha256
    code = {name: sha256 for stamp in stamps.values() for name, sha256 in stamp.code.items()}
    ours = {name: sha256 for name, sha256 in code.items() if name.startswith("pacsvm/")}
    files |= {name: sha256 for name, sha256 in code.items() if name not in ours}
    packages = {"snakemake": installed_version("snakemake") or "unknown"}
    for stamp in stamps.values():
        packages |= stamp.packages
    return Provenance(
        version=pacsvm.__version__,
        **revision,
        code=digest([sorted(ours.items()), sorted({stamp.script for stamp in stamps.values()})]),
        packages=dict(sorted(packages.items())),
        platform="; ".join(sorted({stamp.platform for stamp in stamps.values()})),
        config=config,
        inputs={name.removeprefix("./"): files[name] for name in sorted(files)},
    )


def write_provenance(path: str, found: Provenance, outputs: Iterable[str]) -> None:
    """``outputs`` are the other files in its folder."""
    names = {Path(file).relative_to(Path(path).parent).as_posix(): file for file in outputs}
    record = vars(found) | {"outputs": {name: content_hash(names[name]) for name in sorted(names)}}
    write_text(path, json.dumps(record, indent=2, ensure_ascii=False) + "\n")
