import os

# Tests run in parallel processes, where threaded BLAS only gets in its own way.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import gc
import json
import shlex
import shutil
import sys
from types import SimpleNamespace

import pandas as pd
import pytest
from hypothesis import HealthCheck, settings
from support import FAULTS, INPUTS, SMALL, STUDIES, real_snakemake, snakemake

from pacsvm.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # or each full collection walks through every imported library
    gc.set_threshold(50_000)


@pytest.fixture
def command(monkeypatch, capsys):
    """Run `pacsvm ...` in this process."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["pacsvm", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=err)

    return call


@pytest.fixture
def certify(command, tmp_path):
    """Run `pacsvm certify --json` on a frame, or on a file among the faults."""

    def run(file, options):
        if isinstance(file, pd.DataFrame):
            file.to_csv(tmp_path / "log.csv", index=False)
            file = tmp_path / "log.csv"
        done = command("certify", FAULTS / file, *shlex.split(options), "--json")
        done.record = json.loads(done.out) if done.status != 2 else None
        return done

    return run


@pytest.fixture(scope="session")
def paper_run(tmp_path_factory):
    """One small run of the paper. Its tests share the group "paper"."""
    folder = tmp_path_factory.mktemp("paper")
    (folder / "output.txt").write_text(real_snakemake(folder, SMALL).stdout)
    return folder


@pytest.fixture(scope="session")
def studies_run(tmp_path_factory):
    """One run of every other target. Its tests share the group "studies"."""
    folder = tmp_path_factory.mktemp("studies")
    for name in ("my data_v1.2.csv", "=a[b]$(c)&'.csv"):
        shutil.copy(INPUTS / "clean.csv", folder / name)
    frame = pd.read_csv(INPUTS / "clean.csv").assign(guess="pos", site=lambda f: f.index // 4)
    frame.to_csv(folder / "काम.csv", index=False)
    shutil.copy(INPUTS / "csv_three_classes.csv", folder / "three.csv")
    snakemake(folder, STUDIES, *STUDIES)
    return folder
