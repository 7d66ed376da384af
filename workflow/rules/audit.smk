# The comparison with the printed tables, and its side experiments.


rule gather_evidence:
    """The literal random walk, and the refined chain's true KL."""
    input:
        model=MODEL,
    output:
        evidence=f"{CACHE}/evidence.npz",
    log:
        "results/logs/gather_evidence/{dataset}.log",
    group:
        "tables"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(60, lambda wildcards: 12 * run_megabytes(wildcards)),
        runtime=minutes(lambda wildcards: 3 * run_seconds(wildcards)),
    params:
        code=library_code("gather_evidence"),
        seed=CONFIG.seed,
        draws=CONFIG.draws,
    script:
        "../../scripts/gather_evidence.py"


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
        **{name: expand(ROW, dataset=name, method=list("ABCDE")) for name in PRINTED},
        printed=ROOT / "workflow" / "printed.json",
        models=expand(MODEL, dataset=PRINTED),
        evidence=expand(f"{CACHE}/evidence.npz", dataset=PRINTED),
        errors="results/cache/audit/density_errors.json",
    output:
        page=report("results/paper/audit.md", caption="../report/audit_page.rst", category="Audit"),
        comparison=report(
            "results/paper/audit.png", caption="../report/audit.rst", category="Audit"
        ),
        drift=report(
            "results/paper/audit_drift.png", caption="../report/audit_drift.rst", category="Audit"
        ),
        density_error=report(
            "results/paper/audit_kde_error.png",
            caption="../report/audit_kde_error.rst",
            category="Audit",
        ),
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
        delta=CONFIG.delta,
        runs=CONFIG.runs,
        mu_is_given={name: CONFIG.datasets[name].mu is not None for name in PRINTED},
    script:
        "../../scripts/write_audit.py"
