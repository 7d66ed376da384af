# Stage 1: from a data set's definition to its rows and labels.


rule generate_dataset:
    """The rows of Tables I and II, or a seeded generator's."""
    output:
        examples=results("cache/paper/{dataset}/examples.npz"),
    wildcard_constraints:
        dataset=one_of(name for name, entry in CONFIG.datasets.items() if not entry.file),
    group:
        "models"
    resources:
        **asking(COSTS.data),
    params:
        source=lambda wildcards: CONFIG.datasets[wildcards.dataset].model_dump(exclude={"mu"}),
    script:
        "../../scripts/generate_dataset.py"


rule import_dataset:
    """A user's file. It shares no job on a cluster, so a bad one fails alone."""
    input:
        file=lambda wildcards: ADAPTER.users_file(CONFIG.datasets[wildcards.dataset].file),
    output:
        examples=results("cache/paper/{dataset}/examples.npz"),
    wildcard_constraints:
        dataset=one_of(name for name, entry in CONFIG.datasets.items() if entry.file),
    priority: 1  # so that a bad file stops the run early
    resources:
        **asking(COSTS.data),
    params:
        options=lambda wildcards: CONFIG.datasets[wildcards.dataset].reading,
        sample=lambda wildcards: CONFIG.datasets[wildcards.dataset].model_dump(
            include={"size", "seed"}
        ),
        scale=lambda wildcards: CONFIG.datasets[wildcards.dataset].scale,
    script:
        "../../scripts/import_dataset.py"
