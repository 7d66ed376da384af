# Regenerates the tables and figures of Tang, Zhao and Gong. See README.md.

from snakemake.utils import min_version

from pacsvm.pipeline.adapter import defaults_file

min_version("9.27")

DEFAULTS = defaults_file(workflow)  # config.yaml


configfile: DEFAULTS


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
# The paper's chain. Algorithms 1 and 2 are src/pacsvm/paper/algorithm1.py and algorithm2.py.
include: "workflow/rules/data.smk"  # 1. the training rows
include: "workflow/rules/svm.smk"  # 2. the SVM's weights
include: "workflow/rules/sampling.smk"  # 3. ten runs of each method
include: "workflow/rules/density.smk"  # 4. method E's density estimate
include: "workflow/rules/bound.smk"  # 5. KL and Q_D
include: "workflow/rules/tables.smk"  # 6. Tables I-IV and Figures I-II,
include: "workflow/rules/page.smk"  # with the audit and the page


rule paper:
    """The paper's tables and figures, and the page that sets them beside the printed ones."""
    default_target: True
    input:
        PAPER.tables_and_figures(),
        PAPER.written_with_the_page(),
        [results("cache/checked/paper")] if PAPER.own_samplers else [],


# The other targets, which a plain `snakemake` does not run.
include: "workflow/rules/check.smk"
include: "workflow/rules/sensitivity.smk"
include: "workflow/rules/coverage.smk"
include: "workflow/rules/comparison.smk"
include: "workflow/rules/certificates.smk"
include: "workflow/rules/plugins.smk"


# Each script gets the conda environment and a log, and stamps its outputs with what made them.
ADAPTER.complete_rules()
ADAPTER.remove_stale_results_before_each_run(on_success=PAPER.print_summary)
