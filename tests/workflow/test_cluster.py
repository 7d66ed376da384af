"""The workflow on a real Slurm. Run these with `make test-cluster`."""

import re
import subprocess
import time

import pytest
from support import INPUTS, ROOT, SMALL, STUDIES, run, snakemake, snakemake_command, tables

pytestmark = pytest.mark.cluster
# The test cluster keeps no accounts, and should not idle between polls.
SITE = [
    *["--default-resources", "slurm_partition=only"],
    *["--profile", str(ROOT / "workflow" / "profiles" / "slurm")],
    *["--slurm-status-command", "squeue", "--slurm-no-account"],
    *["--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2"],
]


def submitted(output):
    return len(re.findall(r"has been submitted with SLURM jobid", output))


def test_the_papers_ten_runs_take_few_jobs_and_equal_the_local_tables(tmp_path):
    config = {"draws": 2000}
    snakemake(tmp_path / "local", config)
    output = run(snakemake_command(tmp_path / "slurm", config, *SITE), tmp_path / "slurm").stdout
    assert 3 <= submitted(output) <= 25
    assert tables(tmp_path / "slurm") == tables(tmp_path / "local")


def test_the_other_studies_equal_their_local_tables_and_a_bad_file_fails_alone(tmp_path):
    config = {
        "coverage": {"trials": 1, "deltas": [0.05]},
        "comparison": {"splits": 1, "datasets": ["breast-cancer"]},
        "sensitivity": STUDIES["sensitivity"],
        "certificates": [str(INPUTS / "csv my data_v1.2.csv")],
    }
    snakemake(tmp_path / "local", config, *config)
    folder, bad = tmp_path / "slurm", str(INPUTS / "csv_ragged.csv")
    with_bad = config | {"certificates": [*config["certificates"], bad]}
    failed = run(
        snakemake_command(folder, with_bad, *config, *SITE, "--retries", "0"), folder, False
    )
    assert failed.returncode != 0
    assert len(list(folder.glob("results/certificates/*/certificate.json"))) == 1
    run(snakemake_command(folder, config, *SITE, *config), folder)
    for study in config:
        assert tables(folder, study) == tables(tmp_path / "local", study)


def test_a_job_cancelled_in_mid_run_is_retried(tmp_path):
    config = SMALL | {"datasets": {"my blobs_v1.2": {"generator": "blobs", "size": 8}}}
    config["select"] = ["my blobs_v1.2"]
    snakemake(tmp_path / "local", config)
    folder, log = tmp_path / "slurm", tmp_path / "output.txt"
    command = snakemake_command(folder, config, *SITE)
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
    try:
        while process.poll() is None and not any(folder.rglob("draws.npy")):
            time.sleep(0.05)
        running = run(["squeue", "--noheader", "--states=R", "--format=%i"], folder).stdout.split()
        run(["scancel", running[0]], folder)
        assert process.wait(timeout=900) == 0, log.read_text()[-6000:]
    finally:
        process.kill()
    assert "CANCELLED" in run(["scontrol", "show", "job", running[0]], folder).stdout
    assert tables(folder) == tables(tmp_path / "local")
