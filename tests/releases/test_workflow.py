"""The workflow's released keys, targets, files, columns and values. They must keep working."""

import csv

import pytest
from support import FAULTS, INPUTS, SAMPLES, constant_bound, planned, tables

READING = {
    **{"label": "label", "positive": "pos", "drop": ["x1"], "categorical": [], "impute": True},
    **{"header": True, "separator": ",", "decimal": ".", "encoding": "utf-8", "sheet": "any"},
}
EVERY_KEY = {
    **{"results": "elsewhere", "plugins": ["mine.py"], "seed": 0, "delta": 0.05},
    **{"draws": 100, "runs": 2, "rho": 0, "bandwidth": "scott"},
    **{"kernel": "rbf", "C": 1, "cost": 2, "gamma": "auto", "coef0": 0, "degree": 3},
    "max_support_vectors": {"sampling": 50, "density": 10},
    "datasets": {
        "literal": {"rows": [[0, 1], [1, 0]], "labels": [1, -1], "mu": 1},
        "generated": {"generator": "blobs", "size": 8, "seed": 1},
        "read": {"file": str(INPUTS / "clean.csv"), **READING},
    },
    "select": ["literal", "generated", "read"],
    "sensitivity": {
        **{"datasets": ["dataset2"], "runs": 2, "draws": [100, 200], "kernel": ["poly"]},
        **{"cost": 10, "gamma": ["auto", 1], "rho": [0.5], "bandwidth": ["silverman", 0.5]},
        **{"delta": [0.1], "size": [10]},
        "dimension": {"draws": []},  # which came later, and takes a minute
    },
    "comparison": {
        **{"folder": "data", "splits": 1, "delta": 0.01},
        "datasets": [
            *("optdigits", "waveform", "pima", "ringnorm", "spambase", "breast-cancer"),
            *("generated-ringnorm", "generated-twonorm", "generated-waveform"),
        ],
        "methods": ["mcmc", "gaussian", "margin", "holdout", "mine"],
        "files": [
            str(INPUTS / "clean.csv"),
            {"file": str(INPUTS / "csv_three_classes.csv"), "name": "three", "drop": "x1"},
        ],
    },
    "coverage": {
        **{"trials": 1, "deltas": [0.05]},
        "methods": [
            *("mcmc", "holdout", "gaussian", "margin", "langford", "prior", "eta-prior"),
            *("recursive", "pick-to-learn", "refined", "annealed", "mine"),
        ],
    },
    "certificates": [
        {
            **{"file": str(INPUTS / "clean.csv"), "name": "fitted", "method": "margin"},
            **{"kernel": "poly", "delta": 0.1, "seed": 2, "repeats_are_real": True, **READING},
        },
        {
            **{"file": str(INPUTS / "svm_plain.libsvm"), "unseen": False, "trained_on": True},
            **{"model": str(INPUTS / "lib_label_1_m1.model"), "kernel_choices": 2},
        },
        {
            **{"file": str(FAULTS / "groups_patients.csv"), "group": "patient_id"},
            **{"class_weight": "balanced", "kernel": "auto"},
        },
        {"file": str(SAMPLES / "examples" / "vendor.csv"), "label": 3, "predicted": "vendor"},
        {
            **{"file": str(SAMPLES / "examples" / "triage.csv"), "label": "diagnosis"},
            **{"score": "risk", "positive": "ill", "threshold": 0.5, "title": "Triage"},
            **{"by": "site", "against": "old", "require": {"recall:ill": 0.9}},
        },
        {
            **{"file": str(INPUTS / "csv_text_column.csv"), "text": ["sample"]},
            **{"abstain": "refer", "require": {"error": 0.1}},
        },
        {"file": str(INPUTS / "csv_imbalanced.csv"), "prevalence": {"pos": 0.02}},
    ],
}
BOUNDS = "kl,kl_var,qs,qd_paper,qd_paper_var,qd_theorem,qd_theorem_var"
COVERAGE = (
    "distribution,method,delta,trials,misses,miss_rate,p_value,verdict,median_bound,median_risk,"
    "theorem"
)
TABLE, FIGURE = (".csv", ".md", ".tex"), (".png", ".pdf")
# Each file's stem, its suffixes, and the first columns of its CSV file.
PAPER = [
    ("paper/table1", TABLE, "label,x1,x2,x3,x4,x5,weight"),
    ("paper/table2", TABLE, "label,x1,x2,x3,x4,x5,weight"),
    ("paper/table3", TABLE, f"method,{BOUNDS}"),
    ("paper/table4", TABLE, f"method,{BOUNDS}"),
    ("paper/diagnostics", TABLE, "dataset,method,acceptance_rate,ess,rhat"),
    ("paper/more_methods", [".csv"], f"dataset,method,{BOUNDS}"),
    ("paper/figure1", FIGURE, None),
    ("paper/figure2", FIGURE, None),
    ("paper/index", [".html"], None),
    ("paper/audit", [".md", ".png", "_drift.png", "_kde_error.png"], None),
]
STUDIES = [
    (
        "certificates/summary",
        TABLE,
        "name,kind,method,rows,delta,bound,randomised_bound,holdout_bound,majority_error,seed,"
        "warnings,observed_error,groups,passed",
    ),
    ("certificates/keyed/", ["certificate.json", "classifier.npz", "report.html"], None),
    (
        "comparison/comparison",
        TABLE + FIGURE,
        "dataset,method,splits,bound,bound_sd,randomised_bound,test_error,published_langford,"
        "published_best,svc_bound,boosting_bound,svc_error,holdout_bound,theorem",
    ),
    (
        "comparison/holdout",
        TABLE + FIGURE,
        "dataset,method,rows,bound,test_error,holdout_bound,theorem",
    ),
    ("coverage/coverage", TABLE + FIGURE, COVERAGE),
    ("coverage/requirements", TABLE + FIGURE, COVERAGE),
    (
        "sensitivity/bounds",
        [".csv"],
        f"dataset,setting,value,method,support_vectors,{BOUNDS},test_error,ess,rhat,note",
    ),
    ("sensitivity/claims", [".md"], None),
    ("sensitivity/settings", FIGURE, None),
    ("sensitivity/size", FIGURE, None),
]


def check_files(folder, stem, suffixes, columns):
    assert [s for s in suffixes if not (folder / f"results/{stem}{s}").is_file()] == []
    if columns:
        assert (folder / f"results/{stem}.csv").read_text().startswith(columns)


def test_every_key_and_target_is_accepted(tmp_path):
    (tmp_path / "mine.py").write_text(constant_bound("mine", 0.5))
    targets = "paper", "sensitivity", "certificates", "comparison", "coverage", "download"
    assert set(planned(tmp_path, EVERY_KEY, *targets)) >= set(targets)


@pytest.mark.xdist_group("paper")
@pytest.mark.parametrize(("stem", "suffixes", "columns"), PAPER)
def test_the_paper_keeps_its_files_and_columns(paper_run, stem, suffixes, columns):
    check_files(paper_run, stem, suffixes, columns)


@pytest.mark.xdist_group("studies")
@pytest.mark.parametrize(("stem", "suffixes", "columns"), STUDIES)
def test_the_studies_keep_their_files_and_columns(studies_run, stem, suffixes, columns):
    check_files(studies_run, stem, suffixes, columns)


@pytest.mark.xdist_group("paper")
def test_tables_1_to_4_keep_their_values(paper_run):
    written = tables(paper_run)
    for released in sorted((SAMPLES / "tables").glob("*.csv")):
        old, new = (
            list(csv.reader(t.splitlines())) for t in (released.read_text(), written[released.name])
        )
        assert new[0][: len(old[0])] == old[0]
        for old_row, new_row in zip(old[1:], new[1:], strict=True):
            for was, now in zip(old_row, new_row, strict=False):
                assert was == now or float(now) == pytest.approx(float(was), rel=1e-5)
