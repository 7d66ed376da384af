# Is each bound valid? Count how often it falls below the exact true risk.

COVERAGE_RESULTS = [results(f"coverage/coverage{end}") for end in TABLE + FIGURE]
if "holdout" in COVERAGE.methods:
    COVERAGE_RESULTS += [results(f"coverage/requirements{end}") for end in TABLE + FIGURE]


rule coverage:
    """How often each bound falls below the true risk, and how often a false requirement passes."""
    input:
        COVERAGE_RESULTS,
        [results("cache/checked/coverage")] if COVERAGE.bound_files else [],


rule run_coverage_trials:
    """A batch of trials of our own methods, on every distribution."""
    output:
        trials=results("cache/coverage/ours/{batch}/trials.json"),
    resources:
        **asking(COSTS.trials),
    params:
        seed=CONFIG.seed,
        deltas=COVERAGE.deltas,
        methods=COVERAGE.methods,
    script:
        "../../scripts/run_coverage_trials.py"


rule run_bound_trials:
    """The same trials, of published bounds or a plug-in's."""
    output:
        results=results("cache/coverage/{bounds}/{batch}/results.json"),
        faults=results("cache/coverage/{bounds}/{batch}/faults.json"),
    resources:
        **asking(COSTS.trials),
    params:
        seed=CONFIG.seed,
        deltas=COVERAGE.deltas,
        bounds=lambda wildcards: COVERAGE.bound_files[wildcards.bounds],
    script:
        "../../scripts/run_bound_trials.py"


rule summarise_coverage:
    """The table and the figure of the bounds."""
    input:
        ours=COVERAGE.batches("cache/coverage/ours/{batch}/trials.json") if COVERAGE.methods else [],
        others=COVERAGE.batches("cache/coverage/{bounds}/{batch}/results.json"),
        faults=COVERAGE.batches("cache/coverage/{bounds}/{batch}/faults.json"),
    output:
        table=reported("coverage/coverage", TABLE, "coverage", "Certificates"),
        figure=reported("coverage/coverage", FIGURE, "coverage", "Certificates"),
    resources:
        **asking(COSTS.summary_of_trials),
    script:
        "../../scripts/summarise_coverage.py"


rule run_pass_trials:
    """A batch of trials of requirements."""
    output:
        trials=results("cache/passes/{batch}/trials.json"),
    resources:
        **asking(COSTS.trials),
    params:
        seed=CONFIG.seed,
        deltas=COVERAGE.deltas,
    script:
        "../../scripts/run_pass_trials.py"


if "holdout" in COVERAGE.methods:

    rule summarise_passes:
        """The table and the figure of the requirements."""
        input:
            trials=COVERAGE.batches("cache/passes/{batch}/trials.json"),
        output:
            table=reported("coverage/requirements", TABLE, "coverage", "Certificates"),
            figure=reported("coverage/requirements", FIGURE, "coverage", "Certificates"),
        resources:
            **asking(COSTS.summary_of_trials),
        script:
            "../../scripts/summarise_passes.py"
