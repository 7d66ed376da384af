"""A stamp says what made one file of the results. Stamps lie with the results, under `.stamps/`."""

import hashlib
import json
import sys
import sysconfig
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from pathlib import Path

from pacsvm.core.atomic import write_text

STAMPS, SUFFIX = ".stamps", ".stamp"
_SOURCE = Path(__file__).parents[2]  # the folder that holds the package
_DISTRIBUTIONS = {"sklearn": "scikit-learn", "PIL": "pillow", "markdown_it": "markdown-it-py"}


@dataclass(frozen=True)
class Stamp:
    """An empty one marks a file that a job has begun to write."""

    sha256: str | None = None  # of the file
    recipe: str = ""  # a hash of the job's script and settings
    script: str = ""  # a hash of the script alone
    inputs: list[tuple[str, str | None]] = field(default_factory=list)  # each name and its hash
    code: dict[str, str | None] = field(default_factory=dict)  # the hashes of the loaded modules
    packages: dict[str, str] = field(default_factory=dict)  # the versions of the loaded libraries
    platform: str = ""
    log: str = ""
    is_final: bool = True  # otherwise the next run tries the job again


@dataclass(frozen=True)
class Results:
    """A results folder. A file in it is named by its path from there."""

    folder: Path

    def name(self, path: str | Path) -> str:
        """A file outside the folder keeps its path, which then starts with / or ./"""
        path = Path(path)
        if path.is_relative_to(self.folder):
            return path.relative_to(self.folder).as_posix()
        return _outside_name(path)

    def stamp_file(self, name: str) -> Path:
        return self.folder / STAMPS / f"{name}{SUFFIX}"

    def names(self, under: str = "") -> list[str]:
        top = self.folder / STAMPS
        files = (top / under).rglob(f"*{SUFFIX}")
        return sorted(file.relative_to(top).as_posix().removesuffix(SUFFIX) for file in files)

    def stamp(self, name: str) -> Stamp | None:
        if name.startswith(("/", "./")):
            return None
        try:
            return Stamp(**json.loads(self.stamp_file(name).read_bytes()))
        except OSError:
            return None
        except (ValueError, TypeError):  # damaged, so it vouches for nothing
            return Stamp()

    def stamped_hash(self, path: str) -> str | None:
        """Without reading the file again, if it is one of ours."""
        stamp = self.stamp(self.name(path))
        return stamp.sha256 if stamp else content_hash(path)

    def write_stamps(self, names: Iterable[str], stamps: Iterable[Stamp]) -> None:
        for name, stamp in zip(names, stamps, strict=True):
            write_text(self.stamp_file(name), json.dumps(vars(stamp)))


def _outside_name(path: Path) -> str:
    if path.is_relative_to(Path.cwd()):  # so that the working folder may move
        path = path.relative_to(Path.cwd())
    return path.as_posix() if path.is_absolute() else f"./{path.as_posix()}"


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()


def content_hash(path: str | Path) -> str | None:
    """A file's SHA-256, or None if it is missing."""
    path = Path(path)
    if path.is_dir():  # of Parquet parts
        parts = sorted(part for part in path.rglob("*") if part.is_file())
        return digest([(part.relative_to(path), content_hash(part)) for part in parts])
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def installed_version(package: str) -> str | None:
    if package == "python":
        return sys.version.split()[0]
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def code_file(name: str) -> Path:
    """From its key in a stamp's ``code``."""
    return _SOURCE / name if name.startswith("pacsvm/") else Path(name)


def loaded_software(since: float) -> tuple[dict[str, str | None], dict[str, str]]:
    """The hashes of our own and the user's modules in this process, and the libraries' versions.

    A file that was edited after the time ``since`` may not be what ran, so it gets no hash.
    """
    files, libraries, standard = {}, {"python"}, sysconfig.get_path("stdlib")
    for name, module in list(sys.modules.items()):
        file, top = getattr(module, "__dict__", {}).get("__file__"), name.partition(".")[0]
        if not file or top.startswith(("__", "snakemake")):
            continue
        if top == "pacsvm":  # with the templates that are named after the module
            for path in Path(file).parent.glob(f"{Path(file).stem}.*"):
                files[path.relative_to(_SOURCE).as_posix()] = path
        elif "site-packages" in file or "dist-packages" in file:
            libraries.add(_DISTRIBUTIONS.get(top, top.replace("_", "-").lower()))
        elif not file.startswith(standard) and Path(file).is_file():
            files[_outside_name(Path(file))] = Path(file)
    code = {
        name: None if since <= path.stat().st_mtime <= time.time() else content_hash(path)
        for name, path in sorted(files.items())
    }
    versions = {name: installed_version(name) for name in sorted(libraries)}
    return code, {name: version for name, version in versions.items() if version}
