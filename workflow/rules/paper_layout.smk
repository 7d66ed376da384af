# Where the paper's study puts its files, and how large its jobs are.

CACHE = "results/cache/paper/{dataset}"
MODEL = f"{CACHE}/model.npz"
DRAWS = f"{CACHE}/{{method}}/run{{run}}/draws.npy"
DENSITY = f"{CACHE}/{{method}}/run{{run}}/density.npy"
ROW = f"{CACHE}/{{method}}/row.json"

METHODS, CHAINS = list("ABCDE"), list("CDE")
RUNS = range(1, CONFIG.runs + 1)
PRINTED = {
    "dataset1": {
        "title": "Data set 1",
        "support_vectors": "table1",
        "bounds": "table3",
        "chain": "figure1",
    },
    "dataset2": {
        "title": "Data set 2",
        "support_vectors": "table2",
        "bounds": "table4",
        "chain": "figure2",
    },
}


wildcard_constraints:
    method=one_of(METHODS),
    run=r"\d+",


def stems(kind):
    """The data set behind each output of one kind, by its path under results/paper."""
    return {
        PRINTED[name][kind] if name in PRINTED else f"datasets/{name}/{kind}": name
        for name in CONFIG.selected
    }


def behind_stem(kind, pattern, **values):
    return lambda wildcards: expand(pattern, dataset=stems(kind)[wildcards.stem], **values)


def title(kind):
    titles = {stem: PRINTED.get(name, {}).get("title", name) for stem, name in stems(kind).items()}
    return lambda wildcards: titles[wildcards.stem]


def paper_outputs():
    tables = [*stems("support_vectors"), *stems("bounds"), "diagnostics"]
    paths = [f"results/paper/{stem}{suffix}" for stem in tables for suffix in TABLE]
    paths += [f"results/paper/{stem}.{kind}" for stem in stems("chain") for kind in ("png", "pdf")]
    # The audit needs every row of both of the paper's tables.
    if set(PRINTED) <= set(CONFIG.selected) and CONFIG.limit("E") >= max(map(row_count, PRINTED)):
        audit = ("audit.md", "audit.png", "audit_drift.png", "audit_kde_error.png")
        paths += [f"results/paper/{name}" for name in audit]
    return paths


def row_count(name):
    dataset = CONFIG.datasets[name]
    if dataset.file:
        return 1e5 * file_megabytes(dataset.file)  # a row takes at least ten bytes or so
    return dataset.size or len(dataset.rows)


def datasets_where(has_file):
    return one_of(name for name, data in CONFIG.datasets.items() if bool(data.file) == has_file)


def run_megabytes(wildcards):
    """The size of one run's draws, if every row became a support vector."""
    weights = min(row_count(wildcards.dataset), CONFIG.max_support_vectors.sampling)
    return 8e-6 * CONFIG.draws * weights


def run_seconds(wildcards):
    """The time to score one run's draws on the training rows, one by one."""
    return CONFIG.draws * (6e-6 + 2e-8 * row_count(wildcards.dataset))
