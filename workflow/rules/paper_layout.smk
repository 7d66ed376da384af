# Where the paper's study puts its files, and how large its jobs are.

CACHE = "results/cache/paper/{dataset}"
MODEL = f"{CACHE}/model.npz"
DRAWS = f"{CACHE}/{{method}}/run{{run}}/draws.npy"
DENSITY = f"{CACHE}/{{method}}/run{{run}}/density.npy"
ROW = f"{CACHE}/{{method}}/row.json"

MIXING = f"{CACHE}/mixing.json"
TIDIED = "results/cache/tidied/done"
AUDIT = ("audit.md", "audit.png", "audit_drift.png", "audit_kde_error.png")

LETTERS = ["A", *SAMPLERS]
CHAINS = [letter for letter, sampler in SAMPLERS.items() if sampler.is_chain]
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
    method=one_of(LETTERS),
    run=r"\d+",


def stems(kind, names=CONFIG.selected):
    """The data set behind each output of one kind, by its path under results/paper."""
    return {
        PRINTED[name][kind] if name in PRINTED else f"datasets/{name}/{kind}": name
        for name in names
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
        paths += [f"results/paper/{name}" for name in AUDIT]
    return paths


def dataset_hash(name):
    file = CONFIG.datasets[name].file
    return file and content_hash(file)


def result_bases(is_written):
    """The data behind each result that this run writes, or behind each that it leaves out."""
    names = {Path(file).stem: list(PRINTED) for file in AUDIT}
    for kind in ("support_vectors", "bounds", "chain"):
        names |= {stem: [name] for stem, name in stems(kind, CONFIG.datasets).items()}

    def bases(wildcards):
        written = {
            path.removeprefix("results/paper/").rpartition(".")[0] for path in paper_outputs()
        }
        return {
            stem: [
                [CONFIG.datasets[n].model_dump_json(exclude_defaults=True), dataset_hash(n)]
                for n in own
            ]
            for stem, own in names.items()
            if (stem in written) == is_written
        }

    return bases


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
