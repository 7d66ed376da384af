"""All that we use of Snakemake's internals. tests/workflow/ runs each of these uses.

Snakemake has no public hook before it plans, and a module gets no hooks at all.
"""

import fcntl
import os
import posixpath
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import yaml
from snakemake.exceptions import WorkflowError
from snakemake.io import WILDCARD_REGEX, IOFile, ancient
from snakemake.iocontainers import Wildcards
from snakemake.logging import logger
from snakemake.sourcecache import LocalGitFile, LocalSourceFile

from pacsvm.core.wording import counted, listing
from pacsvm.pipeline import staleness
from pacsvm.pipeline.batches import plan_batches
from pacsvm.pipeline.config_files import load_config
from pacsvm.pipeline.plugins import is_module_name, load_plugins
from pacsvm.pipeline.staleness import PlannedJob
from pacsvm.pipeline.stamps import Results, digest, installed_version

_CONDA = "../../envs/pacsvm.yaml"  # from the rules' folder
_FOLDERS = ("cache", "paper", "sensitivity", "comparison", "coverage", "certificates")


def _join_in_repository(folder: Any, path: Any) -> Any:
    """Snakemake's own fails beside a top-level Snakefile, and for the path of any script."""
    joined = posixpath.normpath(posixpath.join(folder.path, getattr(path, "path", path)))
    return LocalGitFile(folder.repo_path, joined, ref=folder.ref)


LocalGitFile.join = _join_in_repository


def defaults_file(workflow: Any) -> str:
    """The config.yaml beside the Snakefile, also where that is a module in a git repository."""
    file = workflow.current_basedir.join("config.yaml")
    return str(
        file.path if isinstance(file, LocalSourceFile) else workflow.sourcecache.get_path(file)
    )


class Adapter:
    """Holds the checked configuration, and stands between our rules and Snakemake."""

    def __init__(self, workflow: Any, given: dict[str, Any], defaults: str) -> None:
        self._workflow, self._module = workflow, workflow.modifier
        self._rules_folder = workflow.current_basedir
        self._is_executing = self._is_reporting = False
        files = sorted(
            workflow.configfiles, key=lambda file: file in workflow.overwrite_configfiles
        )
        try:
            self.config = load_config(defaults, given, files)
            entries = self.config.plugins
            self.plugins = load_plugins(
                entry if is_module_name(entry) else str(self.on_disk(entry)) for entry in entries
            )
            self.config.check_methods(self.plugins.bounds)
        except ValueError as error:
            raise WorkflowError(str(error)) from None
        listed = {*self.config.comparison.methods, *self.config.coverage.methods}
        if idle := sorted(set(self.plugins.bounds) - listed):
            logger.warning(f"Not run, as neither study lists it among its `methods`: {idle}")
        self.results = Results(self.on_disk(self.config.results))

    def result(self, name: str) -> str:
        return str(Path(self.config.results, name))

    def on_disk(self, path: str | Path) -> Path:
        """A module's `prefix` moves the rules' paths, but not those that we open ourselves."""
        return Path(self._module.path_modifier.replace_prefix(str(path), "input"))

    def batches(
        self, pattern: str, count: int, size: int, *, may_exceed: bool = False
    ) -> list[str]:
        """The results whose names match the pattern, with each planned batch for its {batch}."""
        folder = pattern.partition("/{batch}")[0]
        made = {
            name.removeprefix(f"{folder}/").split("/")[0] for name in self.results.names(folder)
        }
        plan = plan_batches(made, count, size, may_exceed=may_exceed)
        return [self.result(pattern.replace("{batch}", batch)) for batch in plan]

    def users_file(self, path: str) -> Any:
        """As an input whose date does not count, unless an importing workflow makes it."""
        is_made = any(rule.is_producer(str(self.on_disk(path))) for rule in self._workflow.rules)
        if self.on_disk(path).is_fifo():  # which no job could read twice, nor a stamp hash
            raise WorkflowError(f"{path} is a pipe; save its content to a file.")
        return path if is_made else ancient(path)

    def is_target(self, rule: str, file: str | Path | None = None) -> bool:
        """Whether this run was asked for that rule of ours, or for that file."""
        dag, name = self._workflow.dag, self._module.modify_rulename(rule)
        is_named = file is not None and str(self.on_disk(file)) in dag.targetfiles
        return is_named or any(target.name == name for target in dag.targetrules)

    def complete_rules(self) -> None:
        """Give each rule with a script what all need: the environment, a log and its stamp."""
        for rule in self._module.rules:
            if rule.script:
                rule.conda_env = rule.conda_env or _CONDA
                rule.set_params(stamp=partial(self._stamp_param, rule, dict(rule.params.items())))
            if rule.script and not rule.log:
                pattern = str(rule.output[0]) if rule.output else ""
                places = [f"{{{found['name']}}}" for found in WILDCARD_REGEX.finditer(pattern)]
                rule.log_modifier = self._module.path_modifier
                rule.set_log(
                    self.result("/".join(["logs", Path(rule.script).stem, *places]) + ".log")
                )

    def remove_stale_results_before_each_run(self, on_success: Callable[[], None]) -> None:
        """``on_success`` also runs if there was nothing to be done."""
        workflow = self._workflow
        if not workflow.is_main_process:  # a job on a cluster
            return
        execute, create_report = workflow.execute, workflow.create_report

        def run(*arguments: Any, **options: Any) -> None:
            self._is_executing = True
            execute(*arguments, **options)
            if not workflow.dryrun:
                on_success()

        def report(*arguments: Any, **options: Any) -> None:
            self._is_reporting = True
            create_report(*arguments, **options)

        workflow.execute, workflow.create_report = run, report
        workflow._build_dag = partial(self._plan, workflow._build_dag)

    def _stamp_param(self, rule: Any, params: dict[str, Any], wildcards: Any) -> dict[str, str]:
        values = {name: p(wildcards) if callable(p) else p for name, p in params.items()}
        script = _script_hash(self._workflow.sourcecache, rule.basedir.join(rule.script))
        recipe = digest([script, values])
        return {"results": str(self.results.folder), "script": script, "recipe": recipe}

    def _plan(self, build_dag: Callable[[], None]) -> None:
        """A dry run or a report removes nothing."""
        results, workflow = self.results, self._workflow
        is_real = self._is_executing and not workflow.dryrun
        if is_real and results.folder.is_dir():
            _lock(results.folder.resolve())
        found = staleness.survey(results, self._job_of, self._has_version)
        unstamped = self._ours_without_stamps()
        stale, ours = [*found.stale, *sorted(unstamped)], found.intact | unstamped
        workflow.dag.forcefiles.update(str(results.folder / name) for name in stale)
        if is_real:
            # A certificate from before there were stamps stays, until a job writes a new one.
            kept = {name for name in unstamped if name.startswith("certificates/")}
            if removed := staleness.remove(results, (n for n in stale if n not in kept), ours):
                print(
                    f"Moved {counted(len(removed), 'result')} of other settings, data or code to "
                    f"{staleness.REMOVED}: {listing(removed)}."
                )
        build_dag()
        jobs = (job for job in workflow.dag.jobs if job.rule in self._module.rules)
        present = [results.name(str(f)) for job in jobs for f in job.output if os.path.lexists(f)]
        if foreign := sorted(set(present) - ours):
            raise WorkflowError(
                f"In {results.folder}, these files are not as pacsvm wrote them, so it will not "
                f"replace them: {listing(foreign, 20)}. Move or delete them, or name another "
                "folder with `results`."
            )
        if self._is_reporting and (outdated := sorted(set(present) & set(stale))):
            raise WorkflowError(
                f"Other settings, data or code made {listing(outdated)}. Give the report the same "
                "--config and --configfile as the run, or run again first."
            )
        if is_real and len(workflow.dag):
            results.folder.mkdir(parents=True, exist_ok=True)
            _lock(results.folder.resolve())

    def _job_of(self, path: Path) -> PlannedJob | None:
        """None unless the configuration provides for that file."""
        for rule in self._workflow.rules:
            if "stamp" in rule.params.keys() and rule.is_producer(str(path)):  # noqa: SIM118
                return _planned_job(rule, tuple(rule.get_wildcards(str(path)).items()))
        return None

    def _ours_without_stamps(self) -> set[str]:
        """Outputs without stamps that are in the cache, Snakemake's history or the provenance."""
        results, found = self.results, set()
        files = (file for folder in _FOLDERS for file in (results.folder / folder).rglob("*"))
        unstamped = {results.name(file) for file in files if file.is_file()} - set(results.names())
        for name in unstamped:
            path = results.folder / name
            record = self._workflow.persistence.metadata(IOFile(str(path)))
            is_recorded = record is not None and record.endtime == path.stat().st_mtime
            if (is_recorded or name.startswith(staleness.CACHE)) and self._job_of(path):
                found.add(name)
        return found | (unstamped and unstamped & staleness.listed_in_provenance(results))

    @cached_property
    def _conda_pins(self) -> dict[str, str] | None:
        methods = self._workflow.deployment_settings.deployment_method
        if not any(method.name == "CONDA" for method in methods):
            return None
        with self._workflow.sourcecache.open(self._rules_folder.join(_CONDA)) as file:
            pins = yaml.safe_load(file)["dependencies"]
        return dict(pin.replace("-base=", "=").split("=") for pin in pins)

    def _has_version(self, package: str, version: str) -> bool:
        """Whether a job would get that version today."""
        if self._conda_pins is None:
            return installed_version(package) == version
        return f"{version}.".startswith(f"{self._conda_pins.get(package, version)}.")


@cache
def _script_hash(sources: Any, script: Any) -> str:
    with sources.open(script) as file:
        return digest(file.read().rstrip())  # git's own reading drops the last newline


@cache
def _planned_job(rule: Any, wildcards: tuple[tuple[str, str], ...]) -> PlannedJob | None:
    try:
        recipe = rule.params.stamp(Wildcards(fromdict=dict(wildcards)))["recipe"]
        inputs = rule.expand_input(dict(wildcards))[0]
    except (LookupError, WorkflowError):  # as for a data set that is no longer defined
        return None
    return PlannedJob(recipe, [Path(str(path)) for path in inputs])


@cache
def _lock(folder: Path) -> None:
    """Until this process ends. A second run would take the first one's unfinished files away."""
    descriptor = os.open(folder, os.O_RDONLY)
    with suppress(OSError):  # some network file systems have no locks
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise WorkflowError(f"Another run is using {folder}; wait for it to end.") from None
