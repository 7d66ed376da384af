"""The workflow's intermediate results: arrays as .npy, flat dataclasses as .npz or JSON."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from pacsvm.core.arrays import Floats
from pacsvm.core.atomic import PathLike, replacing, write_text

Record = TypeVar("Record")


def write_array(path: PathLike, array: Floats) -> None:
    with replacing(path) as file:
        np.save(file, array)


def read_array(path: PathLike) -> Floats:
    return np.asarray(np.load(path, mmap_mode="r"))


def write_arrays(path: PathLike, record: Any) -> None:
    with replacing(path) as file:
        np.savez(file, **vars(record))


def read_arrays(path: PathLike, kind: type[Record]) -> Record:
    with np.load(path) as archive:
        return kind(**{name: item if item.ndim else item.item() for name, item in archive.items()})


def write_records(path: PathLike, records: Iterable[Any]) -> None:
    write_text(path, json.dumps([asdict(record) for record in records], indent=1))


def read_records(paths: Iterable[PathLike], kind: type[Record]) -> list[Record]:
    return [kind(**fields) for path in paths for fields in json.loads(Path(path).read_bytes())]
