# From a data set's definition to its fitted SVM.


rule generate_dataset:
    """Tables I and II's rows, or a seeded generator's."""
    output:
        examples=f"{CACHE}/examples.npz",
    log:
        "results/logs/generate_dataset/{dataset}.log",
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
        source=lambda wildcards: CONFIG.datasets[wildcards.dataset].model_dump(exclude={"mu"}),
    script:
        "../../scripts/generate_dataset.py"


rule fit_svm:
    """Algorithm 2, line 1."""
    input:
        examples=f"{CACHE}/examples.npz",
    output:
        model=MODEL,
    log:
        "results/logs/fit_svm/{dataset}.log",
    group:
        "models"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=megabytes(200, lambda wildcards: 0.02 * row_count(wildcards.dataset)),
        runtime=minutes(lambda wildcards: 1e-7 * row_count(wildcards.dataset) ** 2),
    params:
        code=library_code("fit_svm"),
        kernel=CONFIG.model_dump(include={"kernel", "gamma", "coef0", "degree"}),
        cost=CONFIG.C,
        limit=CONFIG.max_support_vectors.sampling,
    script:
        "../../scripts/fit_svm.py"
