# From the SVM to one row of the table for each method.


rule sample_weights:
    """One run of one of the methods B-E."""
    input:
        model=MODEL,
    output:
        draws=DRAWS,
    log:
        "results/logs/sample_weights/{dataset}/{method}/run{run}.log",
    group:
        "sampling"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(80, lambda wildcards: 6 * run_megabytes(wildcards)),
        runtime=minutes(run_seconds),
    params:
        code=library_code("sample_weights"),
        seed=CONFIG.seed,
        draws=CONFIG.draws,
        rho=lambda wildcards: CONFIG.rho if SAMPLERS[wildcards.method].uses_rho else 0.0,
        limit=lambda wildcards: CONFIG.limit(wildcards.method),
    script:
        "../../scripts/sample_weights.py"


rule estimate_density:
    """Method E's kernel density estimate at every draw of one run."""
    input:
        draws=DRAWS,
    output:
        density=DENSITY,
    log:
        "results/logs/estimate_density/{dataset}/{method}/run{run}.log",
    group:
        "sampling"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(
            200, lambda wildcards: min(400, 1e-3 * CONFIG.draws) + 15 * run_megabytes(wildcards)
        ),
        runtime=minutes(lambda wildcards: 4e-10 * CONFIG.draws**2),
    params:
        code=library_code("estimate_density"),
        bandwidth=CONFIG.bandwidth,
    script:
        "../../scripts/estimate_density.py"


rule compute_bound:
    """KL and Q_D over all the runs of one of the methods B-E."""
    input:
        model=MODEL,
        draws=expand(DRAWS, run=RUNS, allow_missing=True),
        densities=lambda wildcards: (
            expand(DENSITY, run=RUNS, **wildcards)
            if SAMPLERS[wildcards.method].estimates_density
            else []
        ),
    output:
        row=ROW,
    log:
        "results/logs/compute_bound/{dataset}/{method}.log",
    wildcard_constraints:
        method=one_of(SAMPLERS),
    group:
        "tables"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(80, lambda wildcards: 6 * run_megabytes(wildcards)),
        runtime=minutes(lambda wildcards: CONFIG.runs * run_seconds(wildcards)),
    params:
        code=library_code("compute_bound"),
        delta=CONFIG.delta,
        limit=lambda wildcards: CONFIG.limit(wildcards.method),
    script:
        "../../scripts/compute_bound.py"


rule compute_traditional_bound:
    """Method A, which samples nothing."""
    input:
        model=MODEL,
    output:
        row=f"{CACHE}/A/row.json",
    log:
        "results/logs/compute_traditional_bound/{dataset}.log",
    group:
        "tables"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(100, lambda wildcards: 1e-3 * row_count(wildcards.dataset)),
        runtime=minutes(),
    params:
        code=library_code("compute_traditional_bound"),
        delta=CONFIG.delta,
        mu=lambda wildcards: CONFIG.datasets[wildcards.dataset].mu,
    script:
        "../../scripts/compute_traditional_bound.py"


rule diagnose_chains:
    """Acceptance rate, effective sample size and R-hat across the runs."""
    input:
        **{method: expand(DRAWS, method=method, run=RUNS, allow_missing=True) for method in CHAINS},
    output:
        mixing=MIXING,
    log:
        "results/logs/diagnose_chains/{dataset}.log",
    group:
        "tables"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(
            130, lambda wildcards: run_megabytes(wildcards) + 1e-4 * CONFIG.runs * CONFIG.draws
        ),
        runtime=minutes(lambda wildcards: 0.1 * CONFIG.runs * run_megabytes(wildcards)),
    params:
        code=library_code("diagnose_chains"),
    script:
        "../../scripts/diagnose_chains.py"
