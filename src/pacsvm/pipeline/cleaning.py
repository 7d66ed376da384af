"""`snakemake clean`: the only place that deletes a result from the cache."""

from collections.abc import Iterable
from pathlib import Path

from pacsvm.core.hashes import SHORT_LENGTH
from pacsvm.pipeline.publishing import STAMPS, remove, stamped_files


def clean(results: Path, used_folders: Iterable[str]) -> tuple[int, int]:
    """Delete the files and logs of all other jobs. Return the number of files, and of bytes.

    Only a folder that is named like a key is ours, and a file that pacsvm 0.4 stamped.
    """
    used, unused = set(used_folders), []
    for top in (results / "cache", results / "logs"):
        files = (file for file in top.glob(f"*/{'[0-9a-f]' * SHORT_LENGTH}/**/*") if file.is_file())
        unused += [file for file in files if file.parent.relative_to(top).as_posix() not in used]
    for name, _ in stamped_files(results, "cache", nested=True):
        unused += [results / "cache" / name, results / STAMPS / "cache" / f"{name}.stamp"]
    sizes = {file: file.stat().st_size for file in unused if file.exists()}
    for file in sizes:
        remove(file, results)
    return len(sizes), sum(sizes.values())
