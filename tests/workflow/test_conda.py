"""The jobs in their conda environment. Run this with `make test-conda`."""

import json

import pytest
from support import SMALL, real_snakemake, rows_of, snakemake, tables

pytestmark = pytest.mark.conda


def test_conda_gives_the_same_tables_and_records_its_own_versions(tmp_path):
    real_snakemake(tmp_path / "conda", SMALL, "--sdm", "conda")
    snakemake(tmp_path / "local", SMALL)
    for name in ("table3.csv", "table4.csv"):
        found, expected = (rows_of(tables(tmp_path / way)[name]) for way in ("conda", "local"))
        for column in ("kl", "qd_inferred", "qd_theorem"):
            values = [float(row[column]) for row in expected]
            assert [float(row[column]) for row in found] == pytest.approx(values)
    record = json.loads((tmp_path / "conda/results/paper/provenance.json").read_text())
    assert record["packages"]["python"].startswith("3.13")
    again = real_snakemake(tmp_path / "conda", SMALL, "--sdm", "conda")
    assert "Nothing to be done" in again.stdout
