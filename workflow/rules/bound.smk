# Stage 5: KL and Q_D.


rule compute_bound:
    """Algorithm 2, line 8, for each run of B-F; and method A."""
    input:
        **{m: PAPER.batches("cache/paper/{dataset}/{method}/{batch}/runs.json", m) for m in "BCDF"},
        E=PAPER.batches("cache/paper/{dataset}/{method}/{batch}/density_runs.json", "E"),
        model=results("cache/paper/{dataset}/model.npz"),
        mixing=results("cache/paper/{dataset}/mixing.json"),
    output:
        rows=results("cache/paper/{dataset}/rows.json"),
    group:
        "tables"
    resources:
        **asking(COSTS.reading_draws),
    params:
        delta=CONFIG.delta,
        draws=CONFIG.draws,
        runs=CONFIG.runs,
        mu=lambda wildcards: CONFIG.datasets[wildcards.dataset].mu,
        limits={method: CONFIG.limit(method) for method in SAMPLED_METHODS},
    script:
        "../../scripts/compute_bound.py"
