# Stage 3: the runs of each sampled method, and how well the chains mix.


rule sample_weights:
    """A batch of runs of one of the methods B-F: Algorithm 1, and lines 2-7 of Algorithm 2."""
    input:
        model=results("cache/paper/{dataset}/model.npz"),
    output:
        draws=results("cache/paper/{dataset}/{method}/{batch}/draws.npy"),
        runs=results("cache/paper/{dataset}/{method}/{batch}/runs.json"),
    group:
        "sampling"
    resources:
        **asking(COSTS.sampling),
    params:
        seed=CONFIG.seed,
        draws=CONFIG.draws,
        rho=lambda wildcards: CONFIG.rho if SAMPLED_METHODS[wildcards.method].has_feedback else 0.0,
        limit=lambda wildcards: CONFIG.limit(wildcards.method),
    script:
        "../../scripts/sample_weights.py"


rule diagnose_chains:
    """Acceptance rate, effective sample size and R-hat across the runs."""
    input:
        **{m: PAPER.batches("cache/paper/{dataset}/{method}/{batch}/draws.npy", m) for m in CHAINS},
    output:
        mixing=results("cache/paper/{dataset}/mixing.json"),
    group:
        "tables"
    resources:
        **asking(COSTS.reading_draws),
    params:
        runs=CONFIG.runs,
    script:
        "../../scripts/diagnose_chains.py"
