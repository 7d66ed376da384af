# The comparison with the printed tables, and its side experiments.


rule run_side_experiments:
    """The literal random walk, and method F."""
    input:
        model=MODEL,
    output:
        experiments=f"{CACHE}/experiments.npz",
    log:
        "results/logs/run_side_experiments/{dataset}.log",
    group:
        "tables"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(60, lambda wildcards: 12 * run_megabytes(wildcards)),
        runtime=minutes(lambda wildcards: CONFIG.runs * run_seconds(wildcards)),
    params:
        code=library_code("run_side_experiments"),
        seed=CONFIG.seed,
        draws=CONFIG.draws,
        runs=CONFIG.runs,
    script:
        "../../scripts/run_side_experiments.py"


rule measure_density_error:
    """The density estimate's error in 2 to 10 dimensions."""
    output:
        errors="results/cache/audit/density_errors.json",
    log:
        "results/logs/measure_density_error.log",
    group:
        "tables"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(250),
        runtime=minutes(lambda wildcards: 5),
    params:
        code=library_code("measure_density_error"),
        seed=CONFIG.seed,
        draws=min(CONFIG.draws, 10_000),
        bandwidth=CONFIG.bandwidth,
    script:
        "../../scripts/measure_density_error.py"


rule write_audit:
    """Every printed cell beside the regenerated one."""
    input:
        **{name: expand(ROW, dataset=name, method=LETTERS) for name in PRINTED},
        printed=ROOT / "workflow" / "printed.json",
        models=expand(MODEL, dataset=PRINTED),
        experiments=expand(f"{CACHE}/experiments.npz", dataset=PRINTED),
        mixing=expand(MIXING, dataset=PRINTED),
        errors="results/cache/audit/density_errors.json",
    output:
        page=shown("results/paper/audit.md", "audit_page", "Audit"),
        printed=shown("results/paper/audit.png", "audit", "Audit"),
        drift=shown("results/paper/audit_drift.png", "audit_drift", "Audit"),
        density_error=shown("results/paper/audit_kde_error.png", "audit_kde_error", "Audit"),
    log:
        "results/logs/write_audit.log",
    group:
        "tables"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(170),
        runtime=minutes(),
    params:
        code=library_code("write_audit"),
        settings=CONFIG.settings,
        mu_is_given={name: CONFIG.datasets[name].mu is not None for name in PRINTED},
    script:
        "../../scripts/write_audit.py"
