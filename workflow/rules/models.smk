# From a data set's definition to its fitted SVM.


rule generate_dataset:
    """Tables I and II's rows, or a seeded generator's."""
    output:
        examples=f"{CACHE}/examples.npz",
    log:
        results("logs/generate_dataset/{dataset}.log"),
    wildcard_constraints:
        dataset=datasets_where(has_file=False),
    group:
        "models"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(50, lambda wildcards: 1e-3 * row_count(wildcards.dataset)),
        runtime=minutes(),
    params:
        code=library_code("generate_dataset"),
        source=lambda wildcards: CONFIG.datasets[wildcards.dataset].model_dump(
            include={"rows", "labels", "generator", "size", "seed", "scale"}
        ),
    script:
        "../../scripts/generate_dataset.py"


rule import_dataset:
    """A user's file."""
    input:
        file=lambda wildcards: user_input(CONFIG.datasets[wildcards.dataset].file),
    output:
        examples=f"{CACHE}/examples.npz",
    log:
        results("logs/import_dataset/{dataset}.log"),
    wildcard_constraints:
        dataset=datasets_where(has_file=True),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(220, lambda wildcards: 4e-4 * row_count(wildcards.dataset)),
        runtime=minutes(lambda wildcards: 1e-5 * row_count(wildcards.dataset)),
    params:
        code=library_code("import_dataset"),
        options=lambda wildcards: CONFIG.datasets[wildcards.dataset].reading,
        scale=lambda wildcards: CONFIG.datasets[wildcards.dataset].scale,
        content=lambda wildcards: dataset_hash(wildcards.dataset),
    script:
        "../../scripts/import_dataset.py"


rule fit_svm:
    """Algorithm 2, line 1."""
    input:
        examples=f"{CACHE}/examples.npz",
    output:
        model=MODEL,
    log:
        results("logs/fit_svm/{dataset}.log"),
    group:
        "models"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(
            160,
            lambda wildcards: min(200, 0.1 * row_count(wildcards.dataset))
            + 1e-3 * row_count(wildcards.dataset),
        ),
        runtime=minutes(lambda wildcards: min(3600, 1e-7 * row_count(wildcards.dataset) ** 2)),
    params:
        code=library_code("fit_svm"),
        kernel=KERNEL,
        cost=CONFIG.settings["cost"],
        limit=CONFIG.max_support_vectors.sampling,
    script:
        "../../scripts/fit_svm.py"
