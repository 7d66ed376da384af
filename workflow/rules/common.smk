# What all rules share. The helpers behind these names are typed Python, in pacsvm/pipeline/.

import re

from pacsvm.paper.methods import SAMPLED_METHODS
from pacsvm.pipeline.adapter import Adapter
from pacsvm.pipeline.paper_plan import AUDIT_FIGURES, CHAINS, FIGURE, TABLE, PaperPlan
from pacsvm.pipeline.provenance import revision
from pacsvm.pipeline.resources import SMALL, Costs, asking
from pacsvm.pipeline.study_plan import ComparisonPlan, CoveragePlan

ADAPTER = Adapter(workflow, config, DEFAULTS)
CONFIG, results = ADAPTER.config, ADAPTER.result
PAPER, COVERAGE, COMPARISON = PaperPlan(ADAPTER), CoveragePlan(ADAPTER), ComparisonPlan(ADAPTER)
COSTS = Costs(ADAPTER, PAPER)


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


def reported(stem, suffixes, caption, category):
    """A result's files, of which Snakemake's report shows the first."""
    first, *others = (results(stem + suffix) for suffix in suffixes)
    return [report(first, caption=f"../report/{caption}.rst", category=category), *others]


def no_certificates():
    raise WorkflowError("List your files under `certificates` in a file given by --configfile.")


wildcard_constraints:
    dataset="[^/]+",
    method=one_of(SAMPLED_METHODS),
    batch=r"\d+-\d+",
    bounds="[^/]+",
    name="[^/]+",
