"""Which files and settings the configuration gives the rules of the paper and its sensitivity."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from pacsvm.paper.methods import SAMPLED_METHODS
from pacsvm.paper.svm import MOST_TEST_ROWS
from pacsvm.pipeline.adapter import Adapter
from pacsvm.pipeline.folders import as_folder

TABLE, FIGURE = (".csv", ".md", ".tex"), (".png", ".pdf")
AUDIT_FIGURES = ("audit", "audit_drift", "audit_kde_error")
CHAINS = [letter for letter, method in SAMPLED_METHODS.items() if method.is_chain]
PRINTED = {
    "dataset1": {"support_vectors": "table1", "bounds": "table3", "chain": "figure1"},
    "dataset2": {"support_vectors": "table2", "bounds": "table4", "chain": "figure2"},
}
TITLES = {"dataset1": "Data set 1", "dataset2": "Data set 2"}
_KEYS = {"C", "max_support_vectors", "plugins"}  # besides the settings and the data

Files = Callable[[Any], list[str]]  # of a job's wildcards


class PaperPlan:
    def __init__(self, adapter: Adapter) -> None:
        self._adapter, self._config = adapter, adapter.config
        config = adapter.config
        self.datasets = config.selected
        self.kernel = config.model_dump(include={"kernel", "gamma", "coef0", "degree"})
        self.runs_per_job = max(1, min(10, 2_500_000 // config.draws))
        self.grid = config.sensitivity.grid.cells()
        self.own_samplers = {as_folder(name): name for name in adapter.plugins.samplers}
        self.printed = [name for name in self.datasets if name in PRINTED]
        # The side experiments need every method.
        self.audited = [name for name in self.printed if self.rows(name) <= config.limit("E")]
        self.has_audit = len(self.audited) == len(PRINTED)
        self._dataset_of = {
            stem: name
            for kind in ("support_vectors", "bounds", "chain")
            for stem, name in zip(self.stems(kind), self.datasets, strict=True)
        }

    def rows(self, dataset: str) -> float:
        """Its training rows."""
        return self._config.datasets[dataset].size or self.all_rows(dataset)

    def all_rows(self, dataset: str) -> float:
        """Before a file is read, its rows are guessed at ten bytes each."""
        entry = self._config.datasets[dataset]
        if entry.file:
            return 1e5 * file_megabytes(self._adapter.on_disk(entry.file))
        return entry.size or len(entry.rows or ())

    def test_rows(self, dataset: str) -> float:
        return min(max(self.all_rows(dataset) - self.rows(dataset), 0), MOST_TEST_ROWS)

    def stems(self, kind: str) -> list[str]:
        """Where under paper/ each data set's support_vectors, bounds or chain goes."""
        return [PRINTED[n][kind] if n in PRINTED else f"datasets/{n}/{kind}" for n in self.datasets]

    def dataset(self, wildcards: Any) -> str:
        return self._dataset_of[wildcards.stem] if wildcards.get("stem") else str(wildcards.dataset)

    def title(self, wildcards: Any) -> str:
        return TITLES.get(self.dataset(wildcards), self.dataset(wildcards))

    def of_its_dataset(self, pattern: str) -> Callable[[Any], str]:
        return lambda wildcards: self._adapter.result(
            pattern.format(dataset=self.dataset(wildcards))
        )

    def of_each(self, pattern: str, datasets: list[str] | None = None) -> list[str]:
        """For each data set, and if the pattern has a {sampler}, for each of the plug-ins'."""
        samplers = list(self.own_samplers) if "{sampler}" in pattern else [""]
        names = self.datasets if datasets is None else datasets
        paths = (pattern.format(dataset=name, sampler=own) for name in names for own in samplers)
        return list(map(self._adapter.result, paths))

    def batches(self, pattern: str, method: str = "", most: int | None = None) -> Files:
        """The batches that hold a method's runs on the job's data set; or only the first few."""

        def files(wildcards: Any) -> list[str]:
            names = {"dataset": self.dataset(wildcards), "sampler": wildcards.get("sampler")}
            own = pattern.format(**names, method=method, batch="{batch}")
            found = self._adapter.batches(
                own, self._config.runs, self.runs_per_job, may_exceed=True
            )
            return found[:most]

        return files

    def tables_and_figures(self) -> list[str]:
        """All under paper/ that is written before the page."""
        tables = [*self.stems("support_vectors"), *self.stems("bounds"), "diagnostics"]
        figures = self.stems("chain")
        figures += [f"samplers/{name}/{own}" for name in self.datasets for own in self.own_samplers]
        names = [stem + suffix for stem in tables for suffix in TABLE]
        names += [stem + suffix for stem in figures for suffix in FIGURE]
        names += ["more_methods.csv", "runs.csv"]
        return [self._adapter.result(f"paper/{name}") for name in names]

    def written_with_the_page(self) -> list[str]:
        names = ["index.html", "summary.txt", "provenance.json"]
        names += [f"printed_and_ours{suffix}" for suffix in TABLE if self.printed]
        if self.has_audit:
            names += ["audit.md", *(stem + suffix for stem in AUDIT_FIGURES for suffix in FIGURE)]
        return [self._adapter.result(f"paper/{name}") for name in names]

    def configuration(self) -> dict[str, Any]:
        """What repeats this run of the paper, as a configuration file would give it."""
        config = self._config
        datasets = {n: config.datasets[n].model_dump(exclude_unset=True) for n in self.datasets}
        for name in self.printed:  # or a merge would bring the defaults' keys back
            datasets[name] = dict.fromkeys(("rows", "labels", "mu")) | datasets[name]
        found = config.settings | config.model_dump(include=_KEYS)
        return found | {"datasets": datasets, "select": self.datasets}

    def own_sampler(self, wildcards: Any) -> dict[str, str]:
        name = self.own_samplers[wildcards.sampler]
        plugin = self._adapter.plugins.samplers[name]
        caption = plugin.samplers[name].caption
        return {"name": name, "caption": caption, "plugin": plugin.entry, "content": plugin.content}

    def case_settings(self, wildcards: Any) -> dict[str, Any]:
        """Of one case of the sensitivity study; the study's own, if the wildcards name none."""
        config, setting = self._config, wildcards.get("setting", "default")
        own = {"draws": config.sensitivity.draws[0], "runs": config.sensitivity.runs}
        if wildcards.get("cell"):
            return config.settings | own | self.grid[wildcards.cell]
        if setting == "default":
            return config.settings | own
        return config.settings | own | {setting: config.variations()[setting, wildcards.value]}

    def case_files(self) -> list[str]:
        files = ["settings/default/default"]
        for setting, value in self._config.variations():
            files.append(f"sizes/{value}" if setting == "size" else f"settings/{setting}/{value}")
        return [self._adapter.result(f"cache/sensitivity/{file}.json") for file in files]

    def print_summary(self) -> None:
        if self._adapter.is_target("paper"):
            folder = self._adapter.results.folder / "paper"
            if (folder / "summary.txt").exists():  # not so after --until
                print(f"\n{(folder / 'summary.txt').read_text('utf-8')}")
                print(
                    f"The verdict, the claims, the figures and the audit: {folder / 'index.html'}"
                )


def file_megabytes(file: Path) -> float:
    """Roughly its size once unpacked."""
    if file.is_dir():  # of Parquet parts
        return 8e-6 * sum(part.stat().st_size for part in file.rglob("*"))
    packing = 8 if file.suffix in (".gz", ".bz2", ".xz", ".zst", ".xlsx", ".parquet") else 1
    return 1e-6 * packing * file.stat().st_size if file.is_file() else 0
