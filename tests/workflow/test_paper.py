"""The paper's workflow, end to end on a small configuration, and its cache."""

import csv
import os
import shutil
import signal
import subprocess
import time

import pytest
from support import ROOT, SMALL, needs, planned, run, snakemake, snakemake_command, tables

pytestmark = pytest.mark.xdist_group("paper")
COLUMNS = "method,kl,kl_var,qs,qd_paper,qd_paper_var,qd_theorem,qd_theorem_var"


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    snakemake(folder, SMALL, cores=8)
    return folder


def test_writes_the_tables_figures_and_audit(done):
    results = done / "results" / "paper"
    assert {path.name for path in (done / "results").iterdir()} == {"paper", "cache", "logs"}
    for number, kl in [(3, 0.7695), (4, 0.7128)]:
        lines = (results / f"table{number}.csv").read_text().splitlines()
        assert lines[0] == COLUMNS
        rows = {row["method"]: row for row in csv.DictReader(lines)}
        assert list(rows) == list("ABCDE")
        assert float(rows["B"]["kl"]) == pytest.approx(kl, abs=0.08)
        assert float(rows["D"]["qs"]) < float(rows["B"]["qs"])
        assert rows["D"]["qs"] != rows["E"]["qs"]
        assert float(rows["B"]["kl_var"]) > 0
    for name in ("figure1.png", "figure1.pdf", "figure2.png", "figure2.pdf", "audit.png"):
        assert (results / name).stat().st_size > 10_000
    assert "| impossible under Theorem 1 | 8 |" in (results / "audit.md").read_text()
    assert len((results / "diagnostics.csv").read_text().splitlines()) == 1 + 2 * 3


@needs("pdflatex")
def test_the_latex_tables_compile(done, tmp_path):
    for table in (done / "results" / "paper").glob("*.tex"):
        run(["pdflatex", "-halt-on-error", "-interaction=nonstopmode", table], tmp_path)
    assert len(list(tmp_path.glob("*.pdf"))) == 5


def test_a_second_run_does_nothing(done):
    assert not planned(done, SMALL)


def test_delta_reruns_no_sampling(done):
    jobs = planned(done, SMALL | {"delta": "1e-3"})
    assert jobs["compute_bound"] == 8
    assert not {"sample_weights", "estimate_density", "fit_svm", "plot_chain"} & set(jobs)


def test_more_runs_sample_only_the_new_ones(done):
    jobs = planned(done, SMALL | {"runs": 3})
    assert (jobs["sample_weights"], jobs["estimate_density"]) == (2 * 4, 2)


@pytest.mark.parametrize(
    ("change", "samples"),
    [({"rho": 0.5}, 8), ({"seed": 1}, 16), ({"C": 2}, 16), ({"bandwidth": 1}, 0)],
)
def test_a_setting_reruns_what_depends_on_it(done, change, samples):
    jobs = planned(done, SMALL | change)
    assert (jobs["sample_weights"], jobs["estimate_density"]) == (samples, 4)


@pytest.mark.parametrize(
    ("module", "rerun", "kept"),
    [
        ("core/summation/tiles.py", "estimate_density", "sample_weights"),
        ("paper/samplers.py", "sample_weights", "fit_svm"),
        ("core/bounds.py", "compute_bound", "estimate_density"),
        ("render/audit_page.md.j2", "write_audit", "tabulate_bounds"),
    ],
)
def test_editing_the_library_reruns_what_uses_it(done, tmp_path, module, rerun, kept):
    shutil.copytree(ROOT / "src", tmp_path / "src", ignore=shutil.ignore_patterns("__pycache__"))
    with (tmp_path / "src" / "pacsvm" / module).open("a") as file:
        file.write("# edited\n")
    jobs = planned(done, SMALL, PYTHONPATH=str(tmp_path / "src"))
    assert rerun in jobs
    assert kept not in jobs


def test_a_killed_run_on_one_core_finishes_with_the_same_tables(done, tmp_path):
    command = snakemake_command(tmp_path, SMALL, "--cores", "1")
    process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL, process_group=0)
    try:
        while process.poll() is None and len(list(tmp_path.rglob("draws.npy"))) < 3:
            time.sleep(0.02)
    finally:
        os.killpg(process.pid, signal.SIGKILL)
    assert process.wait() == -signal.SIGKILL
    snakemake(tmp_path, SMALL, "--unlock")
    snakemake(tmp_path, SMALL, "--rerun-incomplete", cores=1)
    assert tables(tmp_path) == tables(done)


def test_the_report_has_captions(done):
    snakemake(done, SMALL, "--report", "report.html")
    assert "Trace, autocorrelation and histogram" in (done / "report.html").read_text()


def test_a_bad_config_stops_before_any_job(tmp_path):
    output = snakemake(tmp_path, {"detla": 0.1}, check=False)
    assert output.returncode != 0
    assert "detla: unknown key" in output.stdout
    assert "Traceback" not in output.stdout
    assert not (tmp_path / "results").exists()


def test_new_data_sets_need_no_code(tmp_path):
    datasets = {
        "my blobs_v1.2": {"generator": "blobs", "size": 8, "seed": 3},
        "middling": {"generator": "twonorm", "size": 20},
        "large": {"generator": "ringnorm", "size": 200},
    }
    snakemake(tmp_path, SMALL | {"datasets": datasets, "select": list(datasets)})
    written = tables(tmp_path)
    for name, empty in [("my blobs_v1.2", ""), ("middling", "E"), ("large", "BCDE")]:
        lines = written[f"datasets/{name}/bounds.csv"].splitlines()
        assert lines[0] == COLUMNS + (",note" if empty else "")
        assert "".join(row["method"] for row in csv.DictReader(lines) if not row["kl"]) == empty
    assert "exceed the configured limit of 10" in written["datasets/middling/bounds.md"]
    assert "exceed the configured limit of 50" in written["datasets/large/bounds.tex"]
