# The comparison with the printed tables, its side experiments, and the page that holds it all.


rule run_side_experiments:
    """The literal random walk, the blind chain, and what the SVM answers."""
    input:
        model=MODEL,
        compiled=COMPILED,
    output:
        experiments=EXPERIMENTS,
    log:
        results("logs/run_side_experiments/{dataset}.log"),
    group:
        "tables"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(
            250, lambda wildcards: density_megabytes(wildcards) + 12 * run_megabytes(wildcards)
        ),
        runtime=minutes(lambda wildcards: 5 * (run_seconds(wildcards) + density_seconds(wildcards))),
    params:
        code=library_code("run_side_experiments"),
        seed=CONFIG.seed,
        draws=CONFIG.draws,
        kernel=KERNEL,
        rho=CONFIG.rho,
        bandwidth=CONFIG.bandwidth,
    script:
        "../../scripts/run_side_experiments.py"


rule measure_density_error:
    """The density estimate's error in 2 to 10 dimensions."""
    input:
        compiled=COMPILED,
    output:
        errors=DENSITY_ERRORS,
    log:
        results("logs/measure_density_error.log"),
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
        **replication_inputs(list(PRINTED)),
    output:
        page=shown(results("paper/audit.md"), "audit_page", "Audit"),
        printed=shown(results("paper/audit.png"), "audit", "Audit"),
        drift=shown(results("paper/audit_drift.png"), "audit_drift", "Audit"),
        density_error=shown(results("paper/audit_kde_error.png"), "audit_kde_error", "Audit"),
    log:
        results("logs/write_audit.log"),
    group:
        "tables"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(170),
        runtime=minutes(),
    params:
        **replication_params(list(PRINTED)),
        code=library_code("write_audit"),
    script:
        "../../scripts/write_audit.py"


rule write_page:
    """The verdict, the tables, the claims, the figures and the audit."""
    input:
        **replication_inputs(CONFIG.selected),
        chains=[results(f"paper/{stem}.png") for stem in stems("chain")],
        own_rows=own_sampler_files(OWN_ROW),
        own_mixings=own_sampler_files(OWN_MIXING),
        own_chains=own_sampler_files(f"{OWN_FIGURE}.png"),
        audit_pictures=[results(f"paper/{name}") for name in audit_files() if name.endswith(".png")],
    output:
        page=shown(results("paper/index.html"), "page", "Paper"),
        summary=results("paper/summary.txt"),
        more_methods=shown(results("paper/more_methods.csv"), "more_methods", "Paper"),
    log:
        results("logs/write_page.log"),
    group:
        "tables"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(150),
        runtime=minutes(),
    params:
        **replication_params(CONFIG.selected),
        code=library_code("write_page"),
        own=lambda wildcards: {
            name: [plugin.samplers[name].caption, plugin.entry, plugin.content]
            for name, plugin in PLUGINS.samplers.items()
        },
        all_code=lambda wildcards: paper_code(),
    script:
        "../../scripts/write_page.py"
