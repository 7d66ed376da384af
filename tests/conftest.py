import os

# Tests run in parallel processes, where threaded BLAS only gets in its own way.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import sys
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from pacsvm.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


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
