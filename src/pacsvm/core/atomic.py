"""Write a file, or a set of files, whole or not at all."""

import os
import secrets
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

PathLike = str | os.PathLike[str]


def check_writable(folder: Path, names: Iterable[str]) -> None:
    """Fail now, and create nothing, if these files could not be written later."""
    existing = next(place for place in [folder, *folder.parents] if os.path.lexists(place))
    if not existing.is_dir():
        raise ValueError(f"cannot write to {folder}: {existing} is a file, not a folder")
    for name in names:
        if (folder / name).is_dir():
            raise ValueError(f"cannot write {folder / name}: it is a folder")
    try:
        with tempfile.TemporaryFile(dir=existing, buffering=0) as probe:
            probe.write(b" ")
    except OSError as error:
        raise ValueError(f"cannot write to {folder}: {error.strerror}") from None


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of ``path`` only once the block has ended without error."""
    target = Path(path)
    if target.is_dir():
        raise IsADirectoryError(f"{target} is a folder, so it cannot be written")
    with _draft(target.parent) as (file, publish):
        yield file
        publish(target)


def write_text(path: PathLike, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def write_set(folder: Path, contents: Mapping[str, bytes | None]) -> None:
    """Replace files that belong together. None stands for a file that must be absent.

    No system call swaps several files at once. So all are drafted first, and then every old one
    goes before any new one comes. The last name goes first and comes last: where it exists, the set
    is whole.
    """
    check_writable(folder, contents)
    old = {name: (folder / name).read_bytes() for name in contents if (folder / name).is_file()}
    with ExitStack() as stack:
        drafts = {}
        for name, content in contents.items():
            if content is not None:
                file, drafts[name] = stack.enter_context(_draft(folder))
                file.write(content)
                file.flush()
        try:
            _remove(folder, contents)
            for name, publish in drafts.items():
                publish(folder / name)
        except BaseException:
            _remove(folder, contents)
            for name, content in old.items():
                (folder / name).write_bytes(content)
            raise


def _remove(folder: Path, names: Iterable[str]) -> None:
    for name in reversed(list(names)):
        (folder / name).unlink(missing_ok=True)


@contextmanager
def _draft(folder: Path) -> Iterator[tuple[BinaryIO, Callable[[Path], None]]]:
    """A file, and the call that gives it its name. Until then even a kill leaves nothing behind."""
    folder.mkdir(parents=True, exist_ok=True)
    spare = folder / f".{secrets.token_hex(8)}.draft"
    try:
        descriptor, is_nameless = os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666), True
    except (AttributeError, OSError):  # not Linux, or a file system such as NFS
        descriptor, is_nameless = os.open(spare, os.O_CREAT | os.O_EXCL | os.O_RDWR, 0o666), False

    def publish(target: Path) -> None:
        file.flush()
        name = spare if os.path.lexists(target) or not is_nameless else target
        if is_nameless:  # a dir_fd, though unused, makes Python call linkat and follow the link
            os.link(f"/proc/self/fd/{descriptor}", name, src_dir_fd=descriptor)
        if name == spare:
            spare.replace(target)

    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file, publish
    finally:
        spare.unlink(missing_ok=True)
