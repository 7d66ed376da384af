"""Which results a cold run would not write today, and removing them.

A result is current if its stamp shows the script, settings, code and libraries that its job would
have now, and inputs that are current in their turn. No date counts.
"""

import glob
import json
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pacsvm.pipeline.stamps import Results, code_file, content_hash

CACHE = "cache/"
REMOVED = Path(".snakemake", "removed")  # keeps the last removed version of each final result


@dataclass(frozen=True)
class PlannedJob:
    """What the configuration asks of the job that writes some file."""

    recipe: str
    inputs: Sequence[Path]


@dataclass(frozen=True)
class Survey:
    stale: list[str]  # ours, and not current; the file itself may be gone already
    intact: set[str]  # as we wrote them, whether current or not


def survey(
    results: Results,
    job_of: Callable[[Path], PlannedJob | None],
    has_version: Callable[[str, str], bool],
) -> Survey:
    stamps = {name: stamp for name in results.names() if (stamp := results.stamp(name))}
    hash_of = cache(content_hash)

    def current_hash(path: Path) -> str | None:
        name = results.name(path)
        if name in stamps:
            return stamps[name].sha256 if is_current(name) else None
        return hash_of(path) if job_of(path) is None else None

    @cache
    def is_current(name: str) -> bool:
        stamp, job = stamps[name], job_of(results.folder / name)
        if job is None or job.recipe != stamp.recipe or not stamp.is_final:
            return False
        inputs = [current_hash(path) for path in job.inputs]
        return (
            inputs == [sha256 or "missing" for _, sha256 in stamp.inputs]
            and all(hash_of(code_file(file)) == sha256 for file, sha256 in stamp.code.items())
            and all(has_version(*package) for package in stamp.packages.items())
        )

    stale, intact = [], set()
    for name, stamp in stamps.items():
        found = hash_of(results.folder / name)
        # A final result that someone has changed is theirs now. In the cache it is just damaged.
        is_damaged = name.startswith(CACHE) and found not in (None, stamp.sha256)
        if is_damaged or stamp.sha256 in (None, found):
            intact.add(name)
        if is_damaged or not is_current(name):
            stale.append(name)
    return Survey(stale, intact)


def listed_in_provenance(results: Results) -> set[str]:
    """The paper's files that are as we wrote them, by a record that is copied along with them."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        outputs = json.loads((results.folder / "paper/provenance.json").read_bytes())["outputs"]
        names = {f"paper/{name}": sha256 for name, sha256 in dict(outputs).items()}
        found = {n for n, sha256 in names.items() if content_hash(results.folder / n) == sha256}
        return found | {"paper/provenance.json"} if found else set()
    return set()


def remove(results: Results, names: Iterable[str], ours: set[str]) -> list[str]:
    """Remove their stamps, and the files that are ours. Return the final results among those."""
    removed = []
    for name in names:
        path, stamp = results.folder / name, results.stamp(name)
        if name in ours and path.is_file() and not name.startswith(CACHE):
            (REMOVED / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(path, REMOVED / name)
            removed.append(name)
        doomed = [*path.parent.glob(f".{glob.escape(path.name[:40])}.*.draft")]  # of a killed job
        doomed += [path] if name in ours else []
        doomed += [results.folder / stamp.log] if stamp and stamp.log else []
        for file in (*doomed, results.stamp_file(name)):
            file.unlink(missing_ok=True)
            with suppress(OSError):  # which ends this at the first folder that is not empty
                for parent in file.relative_to(results.folder).parents[:-1]:
                    (results.folder / parent).rmdir()
    return removed
