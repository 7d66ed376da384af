"""The draws behind a row of the paper's tables."""

from pathlib import Path

import numpy as np

from pacsvm.core.arrays import Floats
from pacsvm.core.atomic import PathLike
from pacsvm.paper.estimates import TableRow
from pacsvm.pipeline.cache import read_records, stored_draws
from pacsvm.pipeline.folders import as_folder
from pacsvm.pipeline.stamps import Results, content_hash


def read_draws(results: PathLike, dataset: str, method: str) -> Floats:
    """The draws of a run of the paper's workflow, as runs × draws × weights, which ArviZ takes.

    Past 50 support vectors only the first ten weights are kept, except for method E.

    Parameters
    ----------
    results : the workflow's results folder
    dataset : its name in the configuration, such as "dataset1"
    method : "B", "C", "D", "E", or the name of a plug-in's sampler

    Examples
    --------
    >>> read_draws("results", "dataset1", "D").shape  # doctest: +SKIP
    (10, 125000, 3)
    """
    found, own = Results(Path(results)), f"cache/samplers/{dataset}/{as_folder(method)}"
    if method in ("A", "F"):
        raise ValueError(f"method {method} keeps no draws; B, C, D and E do")
    table, folder = f"cache/paper/{dataset}/rows.json", f"cache/paper/{dataset}/{method}/"
    if found.stamp(f"{own}/rows.json"):
        table, folder = f"{own}/rows.json", f"{own}/"
    stamp = found.stamp(table)
    inputs = [name for name, _ in stamp.inputs if name.startswith(folder)] if stamp else []
    names = list(dict.fromkeys(f"{name.rpartition('/')[0]}/draws.npy" for name in inputs))
    if not names:
        raise ValueError(f"{results} holds no finished run of method {method!r} on {dataset!r}")
    for name in (table, *names):
        stamp = found.stamp(name)
        if stamp is None or stamp.sha256 != (content_hash(found.folder / name) or "missing"):
            raise ValueError(f"{found.folder / name} is missing or damaged; run with --forceall")
    (row,) = (row for row in read_records([found.folder / table], TableRow) if row.method == method)
    if not row.runs:
        raise ValueError(f"method {method} was not run on {dataset!r}: {row.note}")
    return np.array(list(stored_draws([found.folder / name for name in names], row.runs)))
