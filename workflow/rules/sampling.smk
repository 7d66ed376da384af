# From the SVM to one row of the table for each method. A job holds a batch of runs.


rule sample_weights:
    """A batch of runs of one of the methods B-E."""
    input:
        model=MODEL,
    output:
        draws=DRAWS,
        runs=RUNS,
    log:
        results("logs/sample_weights/{dataset}/{method}/{batch}.log"),
    group:
        "sampling"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(
            80, lambda wildcards: 6 * run_megabytes(wildcards) + 2 * gram_megabytes(wildcards)
        ),
        runtime=minutes(whole_batch(run_seconds)),
    params:
        code=library_code("sample_weights"),
        seed=CONFIG.seed,
        draws=CONFIG.draws,
        rho=lambda wildcards: CONFIG.rho if SAMPLERS[wildcards.method].has_feedback else 0.0,
        limit=lambda wildcards: CONFIG.limit(wildcards.method),
    script:
        "../../scripts/sample_weights.py"


rule compile_density:
    """Once, and not in each of the jobs that start together."""
    output:
        done=COMPILED,
    log:
        results("logs/compile_density.log"),
    group:
        "models"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(250),
        runtime=minutes(lambda wildcards: 10),
    params:
        code=library_code("compile_density"),
    script:
        "../../scripts/compile_density.py"


rule estimate_density:
    """Method E's kernel density estimate at every draw of a batch."""
    input:
        draws=DRAWS,
        runs=RUNS,
        compiled=COMPILED,
    output:
        runs=DENSITY_RUNS,
    log:
        results("logs/estimate_density/{dataset}/{method}/{batch}.log"),
    group:
        "sampling"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(
            200,
            lambda wildcards: density_megabytes(wildcards)
            + RUNS_PER_JOB * run_megabytes(wildcards),
        ),
        runtime=minutes(whole_batch(density_seconds)),
    params:
        code=library_code("estimate_density"),
        bandwidth=CONFIG.bandwidth,
    script:
        "../../scripts/estimate_density.py"


rule diagnose_chains:
    """Acceptance rate, effective sample size and R-hat across the runs."""
    input:
        **{method: each_batch(DRAWS, method) for method in CHAINS},
    output:
        mixing=MIXING,
    log:
        results("logs/diagnose_chains/{dataset}.log"),
    group:
        "tables"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(
            130, lambda wildcards: CONFIG.runs * (run_megabytes(wildcards) + 1e-4 * CONFIG.draws)
        ),
        runtime=minutes(lambda wildcards: 0.1 * CONFIG.runs * run_megabytes(wildcards)),
    params:
        code=library_code("diagnose_chains"),
        runs=CONFIG.runs,
    script:
        "../../scripts/diagnose_chains.py"


rule compute_bound:
    """KL and Q_D: of method A, and over all the runs of each other method."""
    input:
        **{method: final_runs(method) for method in SAMPLED},
        model=MODEL,
        mixing=MIXING,
    output:
        rows=ROWS,
    log:
        results("logs/compute_bound/{dataset}.log"),
    group:
        "tables"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(100, gram_megabytes),
        runtime=minutes(),
    params:
        code=library_code("compute_bound"),
        delta=CONFIG.delta,
        draws=CONFIG.draws,
        runs=CONFIG.runs,
        mu=lambda wildcards: CONFIG.datasets[wildcards.dataset].mu,
        limits={method: CONFIG.limit(method) for method in SAMPLED},
    script:
        "../../scripts/compute_bound.py"
