import os
import signal
import sys

import pytest
from support import run

from pacsvm.core.atomic import write_set

# Kills itself at the nth call that changes a folder.
KILLED = """
import os, signal, sys
from pathlib import Path
from pacsvm.core.atomic import write_set

def count(event, arguments, calls=[]):
    if event in ("open", "os.link", "os.remove", "os.rename"):
        calls.append(event)
        if len(calls) == int(sys.argv[1]):
            os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(count)
write_set(Path(), {"first": b"new", "gone": None, "last": b"new"})
"""


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}


@pytest.mark.skipif(not hasattr(os, "O_TMPFILE"), reason="needs Linux's nameless files")
def test_a_kill_at_any_moment_leaves_no_draft_and_no_mixture(tmp_path):
    old, new = (
        dict.fromkeys(["first", "gone", "last"], "old"),
        dict.fromkeys(["first", "last"], "new"),
    )
    for moment in range(1, 99):
        for name in old:
            (tmp_path / name).write_text("old")
        status = run([sys.executable, "-c", KILLED, str(moment)], tmp_path, check=False).returncode
        found = contents(tmp_path)
        assert found.items() <= old.items() or found.items() <= new.items()
        assert "last" not in found or found in (old, new)
        if status != -signal.SIGKILL:
            break
    assert (status, found, moment > 8) == (0, new, True)


@pytest.mark.parametrize("has_nameless_files", [True, False])
def test_a_failed_write_leaves_the_old_files(tmp_path, monkeypatch, has_nameless_files):
    if not has_nameless_files:
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
        monkeypatch.setattr("tempfile._O_TMPFILE_WORKS", False)
    write_set(tmp_path, {"first": b"old"})
    (tmp_path / "second").mkdir()
    with pytest.raises(ValueError, match="is a folder"):
        write_set(tmp_path, {"first": b"new", "second": b"new"})
    with pytest.raises(FileNotFoundError):
        write_set(tmp_path, {"first": b"new", "no/where": b"new"})
    assert contents(tmp_path) == {"first": "old"}
