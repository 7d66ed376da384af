"""A job's bounds, from our own module or from a plug-in; and what came of them."""

from collections.abc import Mapping, Sequence
from typing import Any

from pacsvm.core.atomic import PathLike
from pacsvm.core.faults import Fault
from pacsvm.pipeline.cache import write_records
from pacsvm.pipeline.plugins import load_plugin
from pacsvm.studies.bound_file import BoundFile


def bench_of(described: Mapping[str, Any]) -> BoundFile:
    if "module" in described:
        return BoundFile.built_in(described["module"])
    plugin = load_plugin(described["plugin"])
    return BoundFile(plugin.file, plugin.bounds)


def write_outcomes(outcomes: Sequence[Any], results: PathLike, faults: PathLike) -> None:
    write_records(results, (one for one in outcomes if not isinstance(one, Fault)))
    write_records(faults, (one for one in outcomes if isinstance(one, Fault)))
