# Where the paper's study puts its files.

import hashlib
from functools import cache

from pacsvm.pipeline.batches import plan_batches
from pacsvm.pipeline.folders import as_folder

CACHE = results("cache/paper/{dataset}")
MODEL, MIXING, ROWS = f"{CACHE}/model.npz", f"{CACHE}/mixing.json", f"{CACHE}/rows.json"
EXPERIMENTS = f"{CACHE}/experiments.npz"
BATCH = f"{CACHE}/{{method}}/{{batch}}"
DRAWS, RUNS, DENSITY_RUNS = f"{BATCH}/draws.npy", f"{BATCH}/runs.json", f"{BATCH}/density_runs.json"

OWN_SAMPLERS = {as_folder(name): name for name in PLUGINS.samplers}
OWN_ROW, OWN_MIXING, OWN_FAULTS = (
    results(f"cache/samplers/{{dataset}}/{{sampler}}/{name}.json")
    for name in ("row", "mixing", "faults")
)
OWN_STEM = "samplers/{dataset}/{sampler}"
OWN_FIGURE = results(f"paper/{OWN_STEM}")

COMPILED = results("cache/compiled")
DENSITY_ERRORS = results("cache/audit/density_errors.json")
TIDIED = results("cache/tidied/done")
AUDIT = ("audit.md", "audit.png", "audit_drift.png", "audit_kde_error.png")

KERNEL = CONFIG.model_dump(include={"kernel", "gamma", "coef0", "degree"})
SAMPLED = list(SAMPLERS)
CHAINS = [letter for letter, sampler in SAMPLERS.items() if sampler.is_chain]
RUNS_PER_JOB = max(1, min(10, 2_500_000 // CONFIG.draws))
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
    method=one_of(SAMPLERS),
    batch=r"\d+-\d+",


@cache
def planned_batches(dataset, method):
    folder = on_disk(Path(CACHE.format(dataset=dataset), method))
    return plan_batches(folder, CONFIG.runs, RUNS_PER_JOB)


def batch_files(pattern, dataset, method):
    return expand(pattern, dataset=dataset, method=method, batch=planned_batches(dataset, method))


def each_batch(pattern, method):
    return lambda wildcards: batch_files(pattern, wildcards.dataset, method)


def final_runs(method):
    has_density = method in SAMPLERS and SAMPLERS[method].estimates_density
    return each_batch(DENSITY_RUNS if has_density else RUNS, method)


def stems(kind, names=CONFIG.selected):
    """The data set behind each output of one kind, by its path under paper/."""
    return {
        PRINTED[name][kind] if name in PRINTED else f"datasets/{name}/{kind}": name
        for name in names
    }


def behind_stem(kind, pattern):
    return lambda wildcards: expand(pattern, dataset=stems(kind)[wildcards.stem])


def title(kind):
    titles = {stem: PRINTED.get(name, {}).get("title", name) for stem, name in stems(kind).items()}
    return lambda wildcards: titles[wildcards.stem]


def audited():
    """The paper's data sets on which this run has every method."""
    return [n for n in CONFIG.selected if n in PRINTED and CONFIG.limit("E") >= row_count(n)]


def audit_files():
    return list(AUDIT) if set(audited()) == set(PRINTED) else []


def own_sampler_files(pattern, datasets=CONFIG.selected):
    return expand(pattern, dataset=datasets, sampler=list(OWN_SAMPLERS))


def paper_files():
    tables = [*stems("support_vectors"), *stems("bounds"), "diagnostics"]
    return [
        *(f"{stem}{suffix}" for stem in tables for suffix in TABLE),
        *(f"{stem}.{kind}" for stem in stems("chain") for kind in ("png", "pdf")),
        *(f"{stem}.{kind}" for stem in own_sampler_files(OWN_STEM) for kind in ("png", "pdf")),
        *audit_files(),
        "more_methods.csv",
        "index.html",
        "summary.txt",
    ]


def paper_outputs():
    return [results(f"paper/{name}") for name in paper_files()]


def replication_inputs(names):
    """What `read_replication` reads."""
    return {
        "printed": PRINTED_FILE,
        "models": expand(MODEL, dataset=names),
        "rows": expand(ROWS, dataset=names),
        "experiments": expand(EXPERIMENTS, dataset=audited()),
        "errors": [DENSITY_ERRORS] if audited() else [],
    }


def replication_params(names):
    return {
        "settings": CONFIG.settings,
        "limits": CONFIG.max_support_vectors.model_dump(),
        "datasets": {name: CONFIG.datasets[name].model_dump(exclude_unset=True) for name in names},
        "hashes": lambda wildcards: {name: dataset_hash(name) for name in names},
    }


def paper_code():
    scripts = ["fit_svm", "sample_weights", "estimate_density"]
    scripts += ["diagnose_chains", "compute_bound", "run_side_experiments", "write_page"]
    hashes = "".join(fingerprint(ROOT / "scripts" / f"{script}.py") for script in scripts)
    return hashlib.sha256(hashes.encode()).hexdigest()[:12]


def dataset_hash(name):
    return user_hash(CONFIG.datasets[name].file)


def result_bases(is_written):
    """The data behind each result that this run writes, or behind each that it leaves out."""
    names = {Path(file).stem: list(PRINTED) for file in AUDIT}
    for kind in ("support_vectors", "bounds", "chain"):
        names |= {stem: [name] for stem, name in stems(kind, CONFIG.datasets).items()}
    for name in CONFIG.datasets:
        names |= {stem: [name] for stem in own_sampler_files(OWN_STEM, [name])}

    def bases(wildcards):
        written = {name.rpartition(".")[0] for name in paper_files()}
        return {
            stem: [
                [CONFIG.datasets[n].model_dump_json(exclude_defaults=True), dataset_hash(n)]
                for n in own
            ]
            for stem, own in names.items()
            if (stem in written) == is_written
        }

    return bases


def datasets_where(has_file):
    return one_of(name for name, data in CONFIG.datasets.items() if bool(data.file) == has_file)
