# A plug-in's sampler, and plug-ins' faults. Their jobs note a fault and end well, so that it costs
# no other result.

FINAL_RESULTS = {
    "paper": [results("paper/index.html")],
    "comparison": COMPARISON_RESULTS,
    "coverage": COVERAGE_RESULTS,
}
FAULTS = {
    "paper": lambda wildcards: PAPER.of_each("cache/samplers/{dataset}/{sampler}/faults.json"),
    "comparison": COMPARISON.batches("cache/comparison/{name}/{bounds}/{batch}/faults.json"),
    "coverage": COVERAGE.batches("cache/coverage/{bounds}/{batch}/faults.json"),
}


rule run_own_sampler:
    """A batch of runs. In no group, since a job that dies takes its group's results with it."""
    input:
        model=results("cache/paper/{dataset}/model.npz"),
    output:
        runs=results("cache/samplers/{dataset}/{sampler}/{batch}/runs.json"),
        draws=results("cache/samplers/{dataset}/{sampler}/{batch}/draws.npy"),
        faults=results("cache/samplers/{dataset}/{sampler}/{batch}/faults.json"),
    wildcard_constraints:
        dataset=one_of(PAPER.datasets),
        sampler=one_of(PAPER.own_samplers),
    resources:
        **asking(COSTS.own_sampler),
    params:
        sampler=PAPER.own_sampler,
        seed=CONFIG.seed,
        draws=CONFIG.draws,
        limit=CONFIG.limit("F"),
    script:
        "../../scripts/run_own_sampler.py"


rule judge_own_sampler:
    """Its row, its diagnostics and its figure."""
    input:
        model=results("cache/paper/{dataset}/model.npz"),
        runs=PAPER.batches("cache/samplers/{dataset}/{sampler}/{batch}/runs.json"),
        draws=PAPER.batches("cache/samplers/{dataset}/{sampler}/{batch}/draws.npy"),
        faults=PAPER.batches("cache/samplers/{dataset}/{sampler}/{batch}/faults.json"),
    output:
        rows=results("cache/samplers/{dataset}/{sampler}/rows.json"),
        mixing=results("cache/samplers/{dataset}/{sampler}/mixing.json"),
        faults=results("cache/samplers/{dataset}/{sampler}/faults.json"),
        figure=reported("paper/samplers/{dataset}/{sampler}", FIGURE, "own_sampler", "Paper"),
    wildcard_constraints:
        dataset=one_of(PAPER.datasets),
        sampler=one_of(PAPER.own_samplers),
    resources:
        **asking(COSTS.own_sampler),
    params:
        sampler=PAPER.own_sampler,
        runs=CONFIG.runs,
        delta=CONFIG.delta,
        limit=CONFIG.limit("F"),
    script:
        "../../scripts/judge_own_sampler.py"


rule report_faults:
    """Fail, once a study's other results are written."""
    input:
        faults=lambda wildcards: FAULTS[wildcards.study](wildcards),
        results=lambda wildcards: FINAL_RESULTS[wildcards.study],
    output:
        done=results("cache/checked/{study}"),
    wildcard_constraints:
        study=one_of(FAULTS),
    retries: 0
    localrule: True
    script:
        "../../scripts/report_faults.py"
