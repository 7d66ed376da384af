"""The targets that plain `snakemake` does not run."""

import csv
import json
import shutil
import sys

import pytest
from support import INPUTS, SMALL, planned, run, snakemake, tables

from pacsvm import read_dataset

# Stands in for OpenML in every process that the workflow starts.
FAKE_OPENML = """
import sys

def stay_offline(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise RuntimeError("a test tried to use the network")

sys.addaudithook(stay_offline)
if "download_dataset" in sys.argv[0]:
    import numpy, sklearn.datasets

    def fetch_openml(*, data_id, return_X_y, as_frame):
        rows, features, classes = {
            28: (5620, 64, list("0123456789")),
            37: (768, 8, ["tested_negative", "tested_positive"]),
            44: (4601, 57, ["0", "1"]),
        }[data_id]
        X = numpy.random.default_rng(0).standard_normal((rows, features))
        return X, numpy.resize(numpy.array(classes, dtype=object), rows)

    sklearn.datasets.fetch_openml = fetch_openml
"""


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))


def test_coverage(tmp_path):
    snakemake(tmp_path, {"coverage": {"trials": 3}}, "coverage")
    rows = rows_of(tables(tmp_path, "coverage")["coverage.csv"])
    assert len(rows) == 6 * 8 * 2
    assert {row["trials"] for row in rows} == {"3"}
    assert (tmp_path / "results" / "coverage" / "coverage.png").exists()


def test_comparison_names_absent_files_and_download_supplies_them(tmp_path):
    config = {"comparison": {"splits": 2, "datasets": ["pima", "breast-cancer"]}}
    snakemake(tmp_path, config, "comparison")
    written = tables(tmp_path, "comparison")
    assert "absent: pima" in written["comparison.md"]
    rows = {row["method"]: row for row in rows_of(written["comparison.csv"])}
    assert float(rows["mcmc"]["test_error"]) < float(rows["mcmc"]["bound"]) < 0.15

    (tmp_path / "mock").mkdir()
    (tmp_path / "mock" / "sitecustomize.py").write_text(FAKE_OPENML)
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "spambase.csv.gz").write_text("mine")
    mocked = {"PYTHONPATH": str(tmp_path / "mock")}
    run(
        [sys.executable, "-c", "import sitecustomize; sitecustomize.stay_offline"],
        tmp_path,
        **mocked,
    )
    snakemake(tmp_path, config, "download", **mocked)
    assert (tmp_path / "data" / "spambase.csv.gz").read_text() == "mine"
    digits = read_dataset(tmp_path / "data" / "optdigits.csv.gz")
    assert digits.y[:4].tolist() == [1, -1, 1, -1]
    assert read_dataset(tmp_path / "data" / "waveform.csv.gz").X.shape == (5000, 21)
    assert "download_dataset" not in planned(tmp_path, config, "download")

    snakemake(tmp_path, config, "comparison")
    written = tables(tmp_path, "comparison")
    assert "absent" not in written["comparison.md"]
    assert rows_of(written["comparison.csv"])[0]["published_best"] == "0.341"


def test_certificates_for_files_with_any_name(tmp_path, command):
    for name in ("my data_v1.2.csv", "=a[b]$(c)&'.csv"):
        shutil.copy(INPUTS / "clean.csv", tmp_path / name)
    files = [
        "my data_v1.2.csv",
        {"file": "=a[b]$(c)&'.csv", "method": "gaussian", "delta": "1e-2"},
        {
            "file": str(INPUTS / "csv_text_column.csv"),
            "name": "keyed",
            "drop": "sample",
            "label": 6,
        },
        {
            "file": str(INPUTS / "svm_plain.libsvm"),
            "model": str(INPUTS / "lib_label_1_m1.model"),
            "trained_on": True,
        },
    ]
    snakemake(tmp_path, {"certificates": files}, "certificates")
    rows = rows_of(tables(tmp_path, "certificates")["summary.csv"])
    assert [row["name"] for row in rows] == ["my data_v1.2", "'=a[b]$(c)&'", "keyed", "svm_plain"]
    assert [row["kind"] for row in rows] == ["certificate"] * 3 + ["estimate"]
    direct = json.loads(command("certify", INPUTS / "clean.csv", "--seed", 0, "--json").out)
    assert float(rows[0]["bound"]) == float(rows[2]["bound"]) == pytest.approx(direct["bound"])
    assert len(list((tmp_path / "results" / "certificates").glob("*/report.html"))) == 4
    assert not planned(tmp_path, {"certificates": files}, "certificates")


def test_a_bad_file_or_an_empty_list_gets_its_message(tmp_path):
    output = snakemake(
        tmp_path, {"certificates": [str(INPUTS / "csv_ragged.csv")]}, "certificates", check=False
    )
    assert output.returncode != 0
    assert "line 31 (row 30) has 4 fields" in output.stdout
    assert "List your files" in snakemake(tmp_path, {}, "certificates", check=False).stdout


def test_a_file_can_be_a_data_set_of_the_papers_study(tmp_path):
    (tmp_path / "few rows.csv").write_text("".join((INPUTS / "clean.csv").open().readlines()[:9]))
    datasets = {"my file_v1.2": {"file": "few rows.csv", "drop": "x4"}}
    snakemake(tmp_path, SMALL | {"datasets": datasets, "select": list(datasets)})
    written = tables(tmp_path)
    assert all(float(row["kl"]) > 0 for row in rows_of(written["datasets/my file_v1.2/bounds.csv"]))
    assert written["datasets/my file_v1.2/support_vectors.csv"].startswith("label,x1,x2,x3,weight")
