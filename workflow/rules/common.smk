# The validated configuration, code fingerprints and resources, shared by all rules.

import math
import re

from snakemake.exceptions import WorkflowError

from pacsvm.paper.samplers import SAMPLERS
from pacsvm.pipeline.config import load_config
from pacsvm.pipeline.fingerprints import content_hash, fingerprint

try:
    CONFIG = load_config(ROOT / "config.yaml", config, workflow.configfiles)
except ValueError as error:
    raise WorkflowError(str(error)) from None

ENVIRONMENT = str(ROOT / "envs" / "pacsvm.yaml")
TABLE = (".csv", ".md", ".tex")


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


def file_megabytes(path):
    """Roughly its size once unpacked. A missing file is reported by the job that needs it."""
    file = Path(path)
    packing = 8 if file.suffix in (".gz", ".bz2", ".xz", ".zst", ".xlsx", ".parquet") else 1
    return 1e-6 * packing * file.stat().st_size if file.is_file() else 0


def megabytes(fixed, scaled=lambda wildcards: 0):
    """The measured peak memory, with half as much again to spare; more on each retry."""
    return lambda wildcards, attempt: math.ceil(1.5 * attempt * (fixed + scaled(wildcards)))


def minutes(seconds=lambda wildcards: 0):
    """A minute to start, and four times the measured seconds; more on each retry."""
    return lambda wildcards, attempt: attempt * math.ceil(1 + 4 * seconds(wildcards) / 60)
