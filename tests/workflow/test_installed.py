"""The package from a wheel, outside the checkout. Run this with `make test-installed`."""

import json
import os
import sys
import zipfile

import pytest
from support import INPUTS, ROOT, SMALL, constant_bound, run, snakemake, tables

pytestmark = pytest.mark.installed


def test_a_read_only_install_reproduces_and_certifies(tmp_path):
    run([sys.executable, "-m", "build", "--outdir", tmp_path, ROOT], tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    assert {"pacsvm/py.typed", "pacsvm/CITATION.cff"} <= set(zipfile.ZipFile(wheel).namelist())
    run([os.environ.get("PYTHON", sys.executable), "-m", "venv", "venv"], tmp_path)
    programs = tmp_path / "venv" / "bin"
    run(
        [programs / "pip", "install", "--constraint", ROOT / "envs" / "requirements.txt", wheel],
        tmp_path,
    )

    # Root ignores permissions, so put files where Numba's two cache folders would go.
    (package,) = (tmp_path / "venv").glob("lib/*/site-packages/pacsvm")
    for cache in list(package.rglob("__pycache__")):
        cache.rename(cache.with_name("compiled"))
        cache.touch()
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / "numba").touch()
    before = sorted(package.rglob("*"))

    folder = tmp_path / "empty folder"
    folder.mkdir()
    settings = [f"{key}={value}" for key, value in SMALL.items()]
    home = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    run([programs / "pacsvm", "reproduce", "--cores", "8", "--config", *settings], folder, **home)
    snakemake(tmp_path / "checkout", SMALL)
    for name in ("table1.csv", "table2.csv", "table3.csv", "table4.csv", "audit.md"):
        assert tables(folder)[name] == tables(tmp_path / "checkout")[name]

    record = json.loads((folder / "results" / "paper" / "provenance.json").read_text())
    assert (record["commit"], record["edited"]) == (None, None)
    checked = run(
        [programs / "pacsvm", "reproduce", "check", "-c2", "--config", *settings],
        folder,
        False,
        **home,
    )
    assert "table1.csv: agrees" in checked.stdout

    (folder / "a.py").write_text(constant_bound("a", 0.25))
    (folder / "a.yaml").write_text("{plugins: [a.py], coverage: {trials: 1, methods: [a]}}")
    study = "coverage", "--cores", "1", "--configfile", "a.yaml"
    run([programs / "pacsvm", "reproduce", *study], folder, **home)
    assert ",0.25," in tables(folder, "coverage")["coverage.csv"]

    run([programs / "pacsvm", "certify", INPUTS / "clean.csv", "--out", "out"], folder, **home)
    assert json.loads((folder / "out" / "certificate.json").read_text())["kind"] == "certificate"
    assert sorted(package.rglob("*")) == before
