"""The workflow inside another one, under a prefix."""

import os
import re
import shutil

import pytest
from forked import run_snakemake
from support import INPUTS, ROOT, SMALL, copy_workflow, run

CONFIG = SMALL | {
    "datasets": {"mine": {"file": "rows.csv"}},
    "comparison": {"datasets": ["pima"], "splits": 1, "methods": ["margin"]},
    "certificates": [{"file": "rows.svm", "model": "svm.model", "trained_on": True}],
}
TARGETS = {
    "pac_import_dataset": "theirs/results/cache/paper/mine/examples.npz",
    "pac_compare_methods": "theirs/results/cache/comparison/pima/ours/1-1/peers.json",
    "pac_certify_file": "theirs/results/certificates/rows/certificate.json",
}
FILES = {
    "rows.csv": ("clean.csv", "pac_import_dataset"),
    "data/pima.csv.gz": ("clean.csv", "pac_compare_methods"),
    "rows.svm": ("svm_plain.libsvm", "pac_certify_file"),
    "svm.model": ("lib_label_1_m1.model", "pac_certify_file"),
}


def imported(folder, more=""):
    (folder / "Snakefile").write_text(
        f'module pac:\n    snakefile: "{ROOT / "Snakefile"}"\n    config: {CONFIG}\n'
        f'    prefix: "theirs"\n\nuse rule * from pac as pac_*\n\n{more}'
    )

    def rules_run(*arguments):
        done = run_snakemake([*arguments, "--cores", "2"], folder, {})
        assert done.returncode == 0, done.stdout[-4000:]
        return set(re.findall(r"^\s*(?:local)?rule (\w+):", done.stdout, re.MULTILINE))

    return rules_run


@pytest.mark.slow
def test_an_edit_of_any_users_file_is_noticed_by_its_content(tmp_path):
    (tmp_path / "theirs" / "data").mkdir(parents=True)
    for name, (source, _) in FILES.items():
        shutil.copy(INPUTS / source, tmp_path / "theirs" / name)
    rules_run = imported(tmp_path)
    assert "pac_write_page" in rules_run("pac_paper", "--dry-run")
    assert rules_run(*TARGETS.values()) == set(TARGETS)
    for name, (source, rule) in FILES.items():
        path = tmp_path / "theirs" / name
        path.write_bytes(path.read_bytes() + b"\n")
        os.utime(path, (0, 0))
        assert rules_run(*TARGETS.values(), "--dry-run") == {rule}
        shutil.copy(INPUTS / source, path)


@pytest.mark.slow
def test_a_file_that_the_other_workflow_makes_again_is_read_again_in_the_same_run(tmp_path):
    rule = 'rule make:\n    input: "raw.csv"\n    output: "theirs/rows.csv"\n'
    rules_run = imported(tmp_path, rule + '    shell: "cp {input} {output}"\n')
    target = TARGETS["pac_import_dataset"]
    shutil.copy(INPUTS / "clean.csv", tmp_path / "raw.csv")
    assert rules_run(target) == {"make", "pac_import_dataset"}
    assert not rules_run(target, "--dry-run")
    shutil.copy(INPUTS / "csv_imbalanced.csv", tmp_path / "raw.csv")
    assert rules_run(target, "--dry-run") == {"make", "pac_import_dataset"}


def test_a_module_from_a_git_repository_runs_and_is_not_stale(tmp_path):
    copy_workflow(clone := tmp_path / "clone")
    author = "-c", "user.name=test", "-c", "user.email=test@example.org"
    for words in (["init"], ["add", "."], [*author, "commit", "-m", "All"], ["tag", "v1"]):
        run(["git", *words], clone)
    source, table = f'gitfile("{clone}", path="Snakefile", tag="v1")', "results/paper/table1.csv"
    for cost in (1, 0.5):
        (tmp_path / "Snakefile").write_text(
            f"module pac:\n    snakefile: {source}\n    config: {{'cost': {cost}}}\n\n"
            "use rule * from pac as pac_*\n"
        )
        shutil.rmtree(tmp_path / ".snakemake", ignore_errors=True)
        done = run_snakemake([table, "-c1"], tmp_path, {"XDG_CACHE_HOME": str(tmp_path / "cache")})
        assert done.returncode == 0, done.stdout[-4000:]
        assert (tmp_path / table).read_text().endswith(f",{-cost:.1f}\n")
