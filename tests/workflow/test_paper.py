"""The paper's workflow, end to end on a small configuration, and its cache."""

import csv
import html
import os
import re
import shutil
import signal
import subprocess
import sys
import time

import pytest
import yaml
from support import (
    INPUTS,
    ROOT,
    SMALL,
    needs,
    paper_model,
    paper_row,
    planned,
    rows_of,
    run,
    snakemake,
    snakemake_command,
    tables,
)

from pacsvm.core.seeds import stream

pytestmark = pytest.mark.xdist_group("paper")
RUN = "sample", "dataset1", "C"
COLUMNS = (
    "method,kl,kl_var,qs,qd_paper,qd_paper_var,qd_theorem,qd_theorem_var,"
    "qd_inferred,qd_inferred_var"
)


@pytest.fixture
def done(paper_run):
    return paper_run


def test_make_shows_progress_and_then_the_result(done):
    output = (done / "output.txt").read_text()
    assert len(output.splitlines()) < 80
    assert "rule tabulate_bounds" not in output
    assert all(
        part in output for part in ("Regenerating", "Table III", "Table IV", "Q_D, inferred")
    )
    assert output.endswith("the audit: results/paper/index.html\n")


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
    audit = (results / "audit.md").read_text()
    assert audit.count("| differs | not comparable |") == 2
    assert audit.count("| Q_D | 10 | 0 | 2 | 8 |") == 2
    assert "| rbf | 1.0 | auto | 0.0 | 3 | 0.0 | scott | 2000 | 2 | 0.05 | 0 |" in audit
    assert "| III | 0.7695 | 0.7701 | 0.7677 | +1 on all 3 | 100,000 of 100,000 |" in audit
    more = (results / "more_methods.csv").read_text()
    assert more.startswith(f"dataset,{COLUMNS}\n")
    exact = {(row["dataset"], row["method"]): float(row["kl"]) for row in rows_of(more)}
    assert exact == pytest.approx({("dataset1", "F"): 0.808, ("dataset2", "F"): 0.790}, abs=0.01)
    assert len((results / "diagnostics.csv").read_text().splitlines()) == 1 + 2 * 3


@needs("pdflatex")
def test_the_latex_tables_compile(done, tmp_path):
    for table in (done / "results" / "paper").glob("*.tex"):
        run(["pdflatex", "-halt-on-error", "-interaction=nonstopmode", table], tmp_path)
    assert len(list(tmp_path.glob("*.pdf"))) == 5


def test_the_page_needs_no_other_file_and_says_how_to_repeat_it(done):
    page = (done / "results" / "paper" / "index.html").read_text()
    addresses = re.findall(r'(?:src|href)="(.{0,10})', page)
    assert sum(address == "data:image" for address in addresses) == 5
    assert all(address.startswith(("data:image", "#")) for address in addresses)
    assert "departs from our default one: draws = 2000; runs = 2." in page
    repeated = yaml.safe_load(html.unescape(re.search("<pre.*?>(.*)</pre>", page, re.DOTALL)[1]))
    assert not {"sample_weights", "compute_bound", "fit_svm"} & set(planned(done, repeated))


def test_a_second_run_does_nothing(done):
    assert not planned(done, SMALL)


def test_delta_reruns_no_sampling(done):
    jobs = planned(done, SMALL | {"delta": "1e-3"})
    assert jobs["compute_bound"] == 2
    assert not {"sample_weights", "estimate_density", "fit_svm", "plot_chain"} & set(jobs)


def test_more_runs_sample_only_the_new_ones_and_fewer_sample_nothing(done, tmp_path):
    shutil.copytree(done, tmp_path, dirs_exist_ok=True)
    config, table = SMALL | {"runs": 3}, "results/paper/table3.csv"
    output = snakemake(tmp_path, config, table).stdout
    assert set(re.findall(r"wildcards: .*batch=(\S+)", output)) == {"3-3"}
    assert not planned(tmp_path, config, table)
    row = paper_row("C", paper_model("dataset1"), 2000, [stream(0, *RUN, n) for n in (1, 2, 3)])
    assert float(rows_of((tmp_path / table).read_text())[2]["kl"]) == pytest.approx(row.kl)
    assert "sample_weights" not in planned(tmp_path, SMALL)


def test_another_results_folder_takes_every_target_with_its_cache_and_logs(done):
    config = SMALL | {"results": "./other run/", "certificates": [str(INPUTS / "clean.csv")]}
    targets = "paper", "sensitivity", "coverage", "comparison", "certificates"
    output = snakemake(done, config, *targets, "--dry-run").stdout
    lines = re.findall(r"^ +(?:output|log): (.*)", output, re.MULTILINE)
    assert len(lines) > 100
    assert all(path.startswith("other run/") for line in lines for path in line.split(", "))


@pytest.mark.parametrize(
    ("change", "samples"),
    [
        ({"rho": 0.5}, 4),
        ({"seed": 1}, 10),
        ({"C": 2}, 10),
        ({"cost": 2}, 10),
        ({"bandwidth": 1}, 0),
    ],
)
def test_a_setting_reruns_what_depends_on_it(done, change, samples):
    jobs = planned(done, SMALL | change)
    assert (jobs["sample_weights"], jobs["estimate_density"]) == (samples, 2)


@pytest.mark.parametrize(
    ("module", "rerun", "kept"),
    [
        ("core/summation/tiles.py", "estimate_density", "sample_weights"),
        ("paper/algorithm1.py", "sample_weights", "fit_svm"),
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


@pytest.mark.slow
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


def test_results_from_other_settings_do_not_stay_beside_new_ones(done, tmp_path):
    shutil.copytree(done, tmp_path, dirs_exist_ok=True)
    config, tidy = SMALL | {"select": ["dataset1"]}, "results/cache/tidied/done"
    assert "remove_stale_results" in planned(tmp_path, config)
    snakemake(tmp_path, config, tidy)
    assert {"audit.md", "table4.csv"} <= set(tables(tmp_path))
    snakemake(tmp_path, config | {"delta": 0.1})
    page = (tmp_path / "results" / "paper" / "index.html").read_text()
    assert all(part in page for part in ("delta = 0.1", "only Table III", "not comparable"))
    assert "Table IV" not in page
    left = {path.stem for path in (tmp_path / "results" / "paper").iterdir()}
    assert left == {
        "table1",
        "table3",
        "figure1",
        "diagnostics",
        "more_methods",
        "index",
        "summary",
    }


def test_reproduce_takes_c_and_needs_no_home(tmp_path):
    command = [
        sys.executable,
        "-c",
        "from pacsvm.cli import main; main()",
        "reproduce",
        "--dry-run",
    ]
    done = run(
        [*command, "--config", "C=-1"], tmp_path, False, HOME="/proc/none", XDG_CACHE_HOME=""
    )
    assert "cost: should be greater than 0" in done.stdout
    assert "Traceback" not in done.stdout


def test_the_report_has_captions(done):
    snakemake(done, SMALL, "--report", "report.html")
    assert "Trace, autocorrelation and histogram" in (done / "report.html").read_text()


def test_a_bad_config_stops_before_any_job_and_make_shows_why(tmp_path):
    command = [
        sys.executable,
        "-m",
        "pacsvm.cli.first_run",
        "--cores",
        "1",
        "--config",
        "detla=0.1",
    ]
    output = run(command, tmp_path, check=False)
    assert output.returncode != 0
    assert "detla: unknown key" in output.stdout
    assert "Traceback" not in output.stdout
    assert not (tmp_path / "results").exists()
