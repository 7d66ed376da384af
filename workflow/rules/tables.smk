# Stage 6: the tables and figures. A {stem} is table3, say, or datasets/NAME/bounds.


rule tabulate_support_vectors:
    """Tables I and II."""
    input:
        model=PAPER.of_its_dataset("cache/paper/{dataset}/model.npz"),
    output:
        reported("paper/{stem}", TABLE, "support_vectors", "Paper"),
    wildcard_constraints:
        stem=one_of(PAPER.stems("support_vectors")),
    group:
        "tables"
    resources:
        **asking(COSTS.reading_draws),
    params:
        title=PAPER.title,
    script:
        "../../scripts/tabulate_support_vectors.py"


rule tabulate_bounds:
    """Tables III and IV."""
    input:
        model=PAPER.of_its_dataset("cache/paper/{dataset}/model.npz"),
        rows=PAPER.of_its_dataset("cache/paper/{dataset}/rows.json"),
    output:
        reported("paper/{stem}", TABLE, "bounds", "Paper"),
    wildcard_constraints:
        stem=one_of(PAPER.stems("bounds")),
    group:
        "tables"
    resources:
        **asking(COSTS.reading_draws),
    params:
        title=PAPER.title,
        settings=CONFIG.model_dump(include={"draws", "runs", "delta"}),
    script:
        "../../scripts/tabulate_bounds.py"


rule plot_chain:
    """Figures I and II, from the first run of method D."""
    input:
        model=PAPER.of_its_dataset("cache/paper/{dataset}/model.npz"),
        draws=PAPER.batches("cache/paper/{dataset}/{method}/{batch}/draws.npy", "D", most=1),
        mixing=PAPER.of_its_dataset("cache/paper/{dataset}/mixing.json"),
    output:
        reported("paper/{stem}", FIGURE, "chain", "Paper"),
    wildcard_constraints:
        stem=one_of(PAPER.stems("chain")),
    group:
        "tables"
    resources:
        **asking(COSTS.reading_draws),
    script:
        "../../scripts/plot_chain.py"


rule tabulate_methods:
    """The tables that span all data sets."""
    input:
        rows=PAPER.of_each("cache/paper/{dataset}/rows.json"),
        mixings=PAPER.of_each("cache/paper/{dataset}/mixing.json"),
        own_rows=PAPER.of_each("cache/samplers/{dataset}/{sampler}/rows.json"),
        own_mixings=PAPER.of_each("cache/samplers/{dataset}/{sampler}/mixing.json"),
    output:
        diagnostics=reported("paper/diagnostics", TABLE, "diagnostics", "Paper"),
        more_methods=reported("paper/more_methods", [".csv"], "more_methods", "Paper")[0],
        runs=results("paper/runs.csv"),
    group:
        "page"
    resources:
        **SMALL,
    params:
        settings=CONFIG.model_dump(include={"draws", "runs"}),
    script:
        "../../scripts/tabulate_methods.py"
