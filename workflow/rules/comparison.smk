# Is each bound tight? Set it beside the peers' bounds, the published ones and the test error.

COMPARISON_RESULTS = [
    results(f"comparison/{stem}{end}")
    for stem in ("comparison", "holdout")
    for end in TABLE + FIGURE
]
SPLITS = asking(lambda wildcards: COSTS.splits(COMPARISON.file(wildcards), wildcards.batch))


rule comparison:
    """Our bounds beside the peers' and the published ones, on public data or your own."""
    input:
        COMPARISON_RESULTS,
        [results("cache/checked/comparison")] if COMPARISON.bound_files else [],
        COMPARISON.warn_of_absent,


rule download:
    """Fetch the published data sets that comparison.folder lacks."""
    input:
        [COMPARISON.download_of(name) for name in COMPARISON.missing],


rule download_dataset:
    """Only for absent files, so that none is overwritten. Compute nodes may be offline."""
    output:
        file=COMPARISON.download_of("{name}"),
    wildcard_constraints:
        name=one_of(COMPARISON.missing),
    localrule: True
    params:
        seed=CONFIG.seed,
    script:
        "../../scripts/download_dataset.py"


rule compare_methods:
    """Our own methods and the peers, on a batch of splits of one data set."""
    input:
        file=COMPARISON.input,
    output:
        measurements=results("cache/comparison/{name}/ours/{batch}/measurements.json"),
        peers=results("cache/comparison/{name}/ours/{batch}/peers.json"),
    resources:
        **SPLITS,
    params:
        seed=CONFIG.seed,
        delta=CONFIG.comparison.delta,
        reading=COMPARISON.reading,
        methods=COMPARISON.methods,
    script:
        "../../scripts/compare_methods.py"


rule compare_bounds:
    """Published bounds or a plug-in's, on the same splits."""
    input:
        file=COMPARISON.input,
    output:
        results=results("cache/comparison/{name}/{bounds}/{batch}/results.json"),
        faults=results("cache/comparison/{name}/{bounds}/{batch}/faults.json"),
    resources:
        **SPLITS,
    params:
        seed=CONFIG.seed,
        delta=CONFIG.comparison.delta,
        reading=COMPARISON.reading,
        bounds=lambda wildcards: COMPARISON.bound_files[wildcards.bounds],
    script:
        "../../scripts/compare_bounds.py"


rule summarise_comparison:
    """The tables and the figures."""
    input:
        peers=COMPARISON.batches("cache/comparison/{name}/ours/{batch}/peers.json"),
        ours=COMPARISON.batches("cache/comparison/{name}/ours/{batch}/measurements.json"),
        others=COMPARISON.batches("cache/comparison/{name}/{bounds}/{batch}/results.json"),
        faults=COMPARISON.batches("cache/comparison/{name}/{bounds}/{batch}/faults.json"),
    output:
        table=reported("comparison/comparison", TABLE, "comparison", "Certificates"),
        figure=reported("comparison/comparison", FIGURE, "comparison", "Certificates"),
        holdout_table=reported("comparison/holdout", TABLE, "holdout", "Certificates"),
        holdout_figure=reported("comparison/holdout", FIGURE, "holdout", "Certificates"),
    resources:
        **SMALL,
    params:
        delta=CONFIG.comparison.delta,
        methods=CONFIG.comparison.methods,
        absent=COMPARISON.absent,
    script:
        "../../scripts/summarise_comparison.py"
