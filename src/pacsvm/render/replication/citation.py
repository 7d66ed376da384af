"""What it takes to cite a run, and to repeat it."""

from dataclasses import dataclass
from importlib.metadata import version

import yaml

import pacsvm
from pacsvm.paper.replication import Replication

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba")


@dataclass(frozen=True)
class Citation:
    version: str
    libraries: str
    command: str
    configuration: str  # the file that the command names, if it names one


def citation(replication: Replication) -> Citation:
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    studies = replication.studies
    is_whole = all(row.kl is not None for study in studies for row in study.rows.values())
    is_usual = is_whole and not replication.departures() and not replication.plugins
    if len(studies) == len(replication.cases) == 2 and is_usual:
        return Citation(pacsvm.__version__, libraries, "snakemake --cores 8", "")
    configuration = {
        **replication.settings,
        "max_support_vectors": dict(replication.limits),
        "datasets": {
            study.name: dict(study.definition)
            for study in studies
            if not (study.case and study.case.has_printed_data and study.case.has_printed_mu)
        },
        "select": [study.name for study in studies],
    }
    if replication.plugins:
        configuration["plugins"] = list(replication.plugins)
    text = yaml.safe_dump(
        configuration, sort_keys=False, allow_unicode=True, default_flow_style=None
    )
    return Citation(
        pacsvm.__version__, libraries, "snakemake --cores 8 --configfile replication.yaml", text
    )
