"""Which files and settings the configuration gives the coverage study and the comparison."""

from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError
from snakemake.logging import logger

from pacsvm.certificates.methods import METHODS
from pacsvm.pipeline.adapter import Adapter
from pacsvm.pipeline.folders import as_folder
from pacsvm.pipeline.paper_plan import Files
from pacsvm.studies.bounds import BUILT_IN_BOUNDS
from pacsvm.studies.published import BUILT_IN, PUBLISHED

TRIALS_PER_JOB, SPLITS_PER_JOB = 25, 5


class Study:
    """``methods`` are our own. ``bound_files`` has the other bounds, by their folders."""

    def __init__(self, adapter: Adapter, names: list[str]) -> None:
        self._adapter, self._config = adapter, adapter.config
        self.methods = [name for name in names if name in METHODS]
        self.bound_files: dict[str, dict[str, Any]] = {}
        for name in names:
            if name in BUILT_IN_BOUNDS:  # those of one module share a job, and so their work
                module = BUILT_IN_BOUNDS[name].module
                found = self.bound_files.setdefault(module.split(".")[-1], {"module": module})
                found["names"] = sorted([*found.get("names", []), name])
            elif plugin := adapter.plugins.bounds.get(name):
                found = {"plugin": plugin.entry, "content": plugin.content, "names": [name]}
                self.bound_files[f"plug-in {as_folder(name)}"] = found

    def _batches(self, patterns: list[str], count: int, size: int) -> list[str]:
        return [
            path for pattern in patterns for path in self._adapter.batches(pattern, count, size)
        ]

    def _for_each_file(self, pattern: str) -> list[str]:
        if "{bounds}" not in pattern:
            return [pattern]
        return [pattern.replace("{bounds}", folder) for folder in self.bound_files]


class CoveragePlan(Study):
    def __init__(self, adapter: Adapter) -> None:
        super().__init__(adapter, adapter.config.coverage.methods)
        self.deltas = list(dict.fromkeys(self._config.coverage.deltas))

    def batches(self, pattern: str) -> Files:
        count, patterns = self._config.coverage.trials, self._for_each_file(pattern)
        return lambda wildcards: self._batches(patterns, count, TRIALS_PER_JOB)


class ComparisonPlan(Study):
    def __init__(self, adapter: Adapter) -> None:
        super().__init__(adapter, adapter.config.comparison.methods)
        self._users = {entry.folder: entry for entry in self._config.comparison.files}
        self.missing = [n for n in PUBLISHED if not adapter.on_disk(self.download_of(n)).exists()]

    def download_of(self, name: str) -> str:
        return str(Path(self._config.comparison.folder, f"{name}.csv.gz"))

    def absent(self, wildcards: Any = None) -> list[str]:
        """The listed data sets that are missing, and that this run does not download either."""
        names = [name for name in self._config.comparison.datasets if name in self.missing]
        return [n for n in names if not self._adapter.is_target("download", self.download_of(n))]

    def file(self, wildcards: Any) -> str | None:
        if wildcards.name in self._users:
            return self._users[wildcards.name].file
        return None if wildcards.name in BUILT_IN else self.download_of(wildcards.name)

    def input(self, wildcards: Any) -> Any:
        file = self.file(wildcards)
        return self._adapter.users_file(file) if file else []

    def reading(self, wildcards: Any) -> dict[str, Any]:
        """Empty unless the file is a user's own."""
        return self._users[wildcards.name].reading if wildcards.name in self._users else {}

    def batches(self, pattern: str) -> Files:
        def files(wildcards: Any) -> list[str]:
            section, absent = self._config.comparison, self.absent()
            names = dict.fromkeys(n for n in [*section.datasets, *self._users] if n not in absent)
            if not names:
                raise WorkflowError("There is no data set to compare. Try the target `download`.")
            patterns = [p.replace("{name}", n) for p in self._for_each_file(pattern) for n in names]
            return self._batches(patterns, section.splits, SPLITS_PER_JOB)

        return files

    def warn_of_absent(self, wildcards: Any) -> list[str]:
        """As an input function, so that only a run of the comparison warns."""
        if absent := self.absent():
            logger.warning(
                f"Left out, as they are not in {self._config.comparison.folder}: "
                f"{', '.join(absent)}. The target `download` fetches them."
            )
        return []
