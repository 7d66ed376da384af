# The validated configuration, code fingerprints, paths and resources, shared by all rules.

import math
import re

from snakemake.exceptions import WorkflowError

from pacsvm.paper.methods import SAMPLED_METHODS as SAMPLERS
from pacsvm.pipeline.config_files import load_config
from pacsvm.pipeline.fingerprints import fingerprint
from pacsvm.pipeline.launch import RESULTS_NOTICE

try:
    CONFIG = load_config(ROOT / "config.yaml", config, [ROOT / "config.yaml", *workflow.overwrite_configfiles])
except ValueError as error:
    raise WorkflowError(str(error)) from None

logger.info(RESULTS_NOTICE + CONFIG.results)

ENVIRONMENT = str(ROOT / "envs" / "pacsvm.yaml")
PRINTED_FILE = ROOT / "workflow" / "printed.json"
TABLE = (".csv", ".md", ".tex")
OWN_MEGABYTES = 400  # a job on a cluster also holds two Snakemake processes, measured at 330
LONGEST_MINUTES = 24 * 60  # partitions refuse a job that asks for much more


def results(path):
    return str(Path(CONFIG.results, path))


def library_code(script):
    """A param that changes with any library file that the script imports."""
    return lambda wildcards: fingerprint(ROOT / "scripts" / f"{script}.py")


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


def shown(path, caption, category):
    return report(path, caption=f"../report/{caption}.rst", category=category)


def table_files(stem, caption, category):
    """A table's three files, of which Snakemake's report shows the CSV."""
    return [shown(f"{stem}.csv", caption, category), f"{stem}.md", f"{stem}.tex"]


def figure_files(stem, caption, category):
    return [shown(f"{stem}.png", caption, category), f"{stem}.pdf"]


def megabytes(fixed, scaled=lambda wildcards: 0):
    """A script's measured peak memory, with half as much again to spare; more on each retry."""
    return lambda wildcards, attempt: math.ceil(
        attempt * (OWN_MEGABYTES + 1.5 * (fixed + scaled(wildcards)))
    )


def minutes(seconds=lambda wildcards: 0):
    """A minute to start, and four times the measured seconds; more on each retry."""
    return lambda wildcards, attempt: attempt * min(
        math.ceil(1 + 4 * seconds(wildcards) / 60), LONGEST_MINUTES
    )
