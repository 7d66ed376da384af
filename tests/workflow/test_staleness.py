"""Each file under the results is what a cold run would write, or is gone; a user's are safe."""

import fcntl
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from forked import run_snakemake
from support import ROOT, constant_bound, planned, rows_of, snakemake, tables

ROWS = [[0, 1], [1, 0], [1, 1], [0.5, 0.2]]
CHOICES = {
    "seed": [0, 1000, 2000],
    "delta": [0.05, 0.5],
    "cost": [1, 10],
    "runs": [2, 3],
    "select": [["a"], ["b"], ["a", "b"]],
    "last label": [-1, 1],
    "limit": [0.2, 0.01],
    "errors": [5, 90],
    "entry": ["gate", "other gate"],
}
START = {key: values[0] for key, values in CHOICES.items()}
DELETIONS = [".snakemake", "results/cache", "results/logs", "results/paper"]
with_first_run = pytest.mark.xdist_group("staleness")


def configured(folder, state):
    """Write the user's files, one with a date that says nothing, and return the configuration."""
    lines = [f"{'ab'[n % 2]},{'ab'[(n + (n < state['errors'])) % 2]}" for n in range(200)]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "answers.csv").write_text("\n".join(["label,guess", *lines]))
    os.utime(folder / "answers.csv", (0, 0))
    (folder / "idea.py").write_text(constant_bound("constant", state["limit"]))
    entry = {"file": "answers.csv", "name": state["entry"], "label": "label", "predicted": "guess"}
    return {
        **{key: state[key] for key in ("seed", "delta", "cost", "runs", "select")},
        "draws": 100,
        "datasets": {
            "a": {"rows": ROWS, "labels": [1, -1, 1, state["last label"]]},
            "b": {"rows": ROWS[:2], "labels": [1, -1]},
        },
        "certificates": [entry | {"require": {"error": state["limit"]}}],
        "sensitivity": {"datasets": ["a"], "draws": 50, "runs": 2, "grid": {"gamma": [1, 2]}}
        | {"dimension": {"support_vectors": 2, "draws": 50}}
        | {key: [] for key in ("kernel", "cost", "gamma", "rho", "bandwidth", "delta", "size")},
        "coverage": {"trials": 1, "deltas": [0.5], "methods": ["constant"]},
        "comparison": {"splits": 1, "datasets": ["breast-cancer"], "methods": ["constant"]},
        "plugins": ["idea.py"],
    }


def arguments(folder, state, targets, is_module):
    config = configured(folder / "theirs" if is_module else folder, state)
    if not is_module:
        (folder / "mine.yaml").write_text(json.dumps(config))
        return [*targets, "-c2", "-s", str(ROOT / "Snakefile"), "--configfile", "mine.yaml"]
    (folder / "Snakefile").write_text(
        f'module pac:\n    snakefile: "{ROOT / "Snakefile"}"\n    config: {config}\n'
        '    prefix: "theirs"\n\nuse rule * from pac as pac_*\n'
    )
    return [*(f"theirs/{t}" if "/" in t else f"pac_{t}" for t in targets), "-c2"]


def finished(folder, words):
    done = run_snakemake(words, folder, {})
    assert done.returncode == 0, done.stdout[-4000:]
    return done.stdout


def killed(folder, words, jobs):
    """In real processes, soon after so many jobs have ended."""
    command = [sys.executable, "-m", "snakemake", *words]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, process_group=0) as process:
        ends = (line for line in process.stderr if line.startswith(b"Finished job"))
        for _ in range(jobs):
            next(ends)
        time.sleep(0.4)
        os.killpg(process.pid, signal.SIGKILL)
    finished(folder, [*words, "--unlock"])


def contents(results):
    files = (path for path in results.rglob("*") if path.is_file())
    named = {path.relative_to(results).as_posix(): path for path in files}
    return {n: p.read_bytes() for n, p in named.items() if not n.startswith(("logs/", ".stamps/"))}


def follow(tmp_path, seed, steps, studies, *, is_module=False, kills=False):
    """Take random steps, and after each compare all that is there with a cold run."""
    rng, state, folder = random.Random(seed), dict(START), tmp_path / "0"
    results = "theirs/results" if is_module else "results"
    finished(folder, arguments(folder, state, studies, is_module))
    for step in range(1, steps + 1):
        for key in rng.sample(sorted(CHOICES), rng.randint(1, 2)):
            state[key] = rng.choice([value for value in CHOICES[key] if value != state[key]])
        own = f"results/paper/datasets/{state['select'][0]}"
        targets = [rng.choice([*studies, f"{own}/bounds.csv", f"{own}/support_vectors.md"])]
        event = rng.choice(["delete a folder", "delete a file", "copy", *["kill"] * kills])
        if event == "delete a folder":
            doomed = rng.choice(DELETIONS).replace("results", results)
            shutil.rmtree(folder / doomed, ignore_errors=True)
        elif event == "delete a file":
            (folder / results / rng.choice(sorted(contents(folder / results)))).unlink()
        elif event == "copy":  # with new dates, and without Snakemake's history
            source, folder = folder, tmp_path / str(step)
            shutil.copytree(source / results, folder / results, copy_function=shutil.copy)
        else:
            killed(folder, arguments(folder, state | {"seed": 7}, ["paper"], is_module), step)
        words = [*arguments(folder, state, targets, is_module), "--rerun-incomplete"]
        words += rng.choice([[], ["--rerun-triggers", "mtime"]])
        finished(folder, words)

        cold = tmp_path / f"cold {step}"
        finished(cold, arguments(cold, state, studies, is_module))
        found, expected = contents(folder / results), contents(cold / results)
        # The cache may also hold what this selection, or a cold run's batches, do not need.
        compared = [name for name in found if name in expected or not name.startswith("cache/")]
        assert compared
        assert [n for n in compared if found[n] != expected.get(n)] == [], (event, state, targets)
    assert "Nothing to be done" in finished(folder, words)


@pytest.mark.slow
def test_a_short_random_sequence(tmp_path):
    follow(tmp_path, 0, 2, ["paper", "certificates"])


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "is_module"), [(1, False), (2, True)])
def test_long_random_sequences_over_every_target(tmp_path, seed, is_module):
    studies = ["paper", "certificates", "sensitivity", "coverage", "comparison"]
    follow(tmp_path, seed, 7, studies, is_module=is_module, kills=True)


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    snakemake(folder, configured(folder, START), "paper", "certificates")
    return folder


@pytest.fixture
def folder(first_run, tmp_path):
    return Path(shutil.copytree(first_run, tmp_path / "copy"))


@with_first_run
@pytest.mark.parametrize("change", [{"limit": 0.01}, {"errors": 90}])
def test_a_pass_outlives_neither_its_requirement_nor_its_file(folder, change):
    assert rows_of(tables(folder, "certificates")["summary.csv"])[0]["passed"] == "True"
    shutil.rmtree(folder / ".snakemake")
    snakemake(folder, configured(folder, START | change), "certificates")
    assert rows_of(tables(folder, "certificates")["summary.csv"])[0]["passed"] == "False"
    assert (folder / ".snakemake/removed/certificates/gate/certificate.json").exists()


@with_first_run
@pytest.mark.parametrize("lost", [["results/.stamps"], ["results/.stamps", ".snakemake"]])
def test_results_whose_stamps_were_lost_are_not_trusted(folder, lost):
    for name in lost:
        shutil.rmtree(folder / name)
    target = "results/paper/datasets/a/support_vectors.csv"
    before = (folder / target).read_text()
    snakemake(folder, configured(folder, START | {"cost": 10}), target)
    assert {Path(name).stem for name in tables(folder)} == {"support_vectors"}
    assert (folder / target).read_text() != before


@with_first_run
def test_a_users_own_files_are_neither_removed_nor_replaced(folder):
    theirs = ["paper/table1.tex", "cache/notes.txt", "paper/datasets/a/bounds.tex"]
    for name in theirs:
        (folder / "results" / name).write_text("mine")
    other = configured(folder, START | {"select": ["b"]})
    snakemake(folder, other, "results/paper/datasets/b/support_vectors.csv")
    assert not (folder / "results/paper/datasets/a/bounds.csv").exists()
    refused = snakemake(folder, other | {"select": ["a", "dataset1"]}, check=False)
    assert refused.returncode == 1
    assert "will not replace them: paper/datasets/a/bounds.tex, paper/table1.tex" in refused.stdout
    assert [(folder / "results" / name).read_text() for name in theirs] == ["mine"] * 3


@with_first_run
def test_a_dry_run_removes_nothing_and_a_damaged_cache_is_made_again(folder):
    before, config = contents(folder / "results"), configured(folder, START)
    assert planned(folder, config | {"cost": 10})["fit_svm"] == 1
    assert contents(folder / "results") == before
    (folder / "results/cache/paper/a/D/1-2/runs.json").write_text("[{")
    snakemake(folder, config)
    assert contents(folder / "results") == before


@with_first_run
def test_a_second_run_in_the_same_folder_is_refused(folder):
    descriptor = os.open(folder / "results", os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        refused = snakemake(folder, configured(folder, START | {"cost": 10}), check=False)
    finally:
        os.close(descriptor)
    assert (refused.returncode, "Another run is using" in refused.stdout) == (1, True)
    assert (folder / "results/paper/index.html").exists()
