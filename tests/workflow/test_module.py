"""The workflow inside another one, under a prefix."""

import json
import os
import re
import shutil

import pytest
from forked import run_snakemake
from small_runs import answers
from support import INPUTS, ROOT, SMALL, copy_workflow, run

CONFIG = SMALL | {
    "datasets": {"mine": {"file": "rows.csv"}},
    "select": ["mine"],
    "comparison": {"datasets": ["pima"], "splits": 1, "methods": ["margin"]},
    "certificates": [{"file": "rows.svm", "model": "svm.model", "trained_on": True}],
}
TARGETS = "pac_paper", "pac_comparison", "pac_certificates"
FILES = {
    "rows.csv": ("clean.csv", "pac_import_dataset"),
    "data/pima.csv.gz": ("clean.csv", "pac_compare_methods"),
    "rows.svm": ("svm_plain.libsvm", "pac_certify_file"),
    "svm.model": ("lib_label_1_m1.model", "pac_certify_file"),
}
READERS = {rule for _, rule in FILES.values()}
GATE = {"certificates": [{"file": "log.csv", "label": "label", "predicted": "guess"}]}


def imported(folder, more="", config=CONFIG):
    (folder / "Snakefile").write_text(
        f'module pac:\n    snakefile: "{ROOT / "Snakefile"}"\n    config: {config}\n'
        f'    prefix: "theirs"\n\nuse rule * from pac as pac_*\n\n{more}'
    )

    def rules_run(*arguments, status=0):
        done = run_snakemake([*arguments, "--cores", "2"], folder, {})
        assert done.returncode == status, done.stdout[-4000:]
        return set(re.findall(r"^\s*(?:local)?rule (\w+):", done.stdout, re.MULTILINE))

    return rules_run


@pytest.mark.slow
def test_an_edit_of_any_users_file_is_noticed_by_its_content(tmp_path):
    (tmp_path / "theirs" / "data").mkdir(parents=True)
    for name, (source, _) in FILES.items():
        shutil.copy(INPUTS / source, tmp_path / "theirs" / name)
    rules_run = imported(tmp_path)
    assert rules_run(*TARGETS, "--dry-run") >= {"pac_write_page", *READERS}
    assert rules_run(*TARGETS) >= READERS
    for name, (source, rule) in FILES.items():
        path = tmp_path / "theirs" / name
        path.write_bytes(path.read_bytes() + b"\n")
        os.utime(path, (0, 0))
        assert rules_run(*TARGETS, "--dry-run") & READERS == {rule}
        shutil.copy(INPUTS / source, path)
    assert not rules_run(*TARGETS)


@pytest.mark.slow
def test_another_workflow_makes_the_file_and_uses_its_certificate_in_one_run(tmp_path):
    rules = "".join(
        f'rule {name}:\n    input: "{source}"\n    output: "{target}"\n'
        '    shell: "cp {input} {output}"\n'
        for name, source, target in [
            ("make", "raw.csv", "theirs/log.csv"),
            ("ship", "theirs/results/certificates/log/certificate.json", "shipped.json"),
        ]
    )
    rules_run = imported(tmp_path, rules, GATE)
    for errors in (10, 50, 10):
        (tmp_path / "raw.csv").write_text(answers(errors))
        assert rules_run("ship") >= {"make", "ship"}
        record = json.loads((tmp_path / "shipped.json").read_text())
        assert record["observed_error"] == errors / 200
        assert not rules_run("ship")
    (tmp_path / "theirs" / "log.csv").unlink()
    assert "make" in rules_run("ship")
    (tmp_path / "raw.csv").write_text(answers(20))
    rules_run("pac_certificates")
    assert ",0.1," in (tmp_path / "theirs/results/certificates/summary.csv").read_text()
    for name in ("raw.csv", "theirs/log.csv"):
        (tmp_path / name).unlink()
    rules_run("pac_certificates", status=1)


@pytest.mark.parametrize("rule", ["certify_predictions", "certificates", "publish"])
def test_use_rule_may_name_one_rule_again(tmp_path, rule):
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs" / "log.csv").write_text(answers(10))
    again = f"use rule {rule} from pac as pac_{rule} with:\n    priority: 5\n"
    planned = imported(tmp_path, again, GATE)("pac_certificates", "--dry-run")
    assert planned >= {"pac_certify_predictions", "pac_summarise_certificates", "pac_publish"}


@pytest.mark.slow
def test_a_module_from_a_git_repository_runs_and_is_not_stale(tmp_path):
    copy_workflow(clone := tmp_path / "clone")
    author = "-c", "user.name=test", "-c", "user.email=test@example.org"
    for words in (["init"], ["add", "."], [*author, "commit", "-m", "All"], ["tag", "v1"]):
        run(["git", *words], clone)
    source, table = f'gitfile("{clone}", path="Snakefile", tag="v1")', "results/paper/table1.csv"
    for cost in (1, 0.5):
        config = SMALL | {"cost": cost, "select": ["dataset1"]}
        (tmp_path / "Snakefile").write_text(
            f"module pac:\n    snakefile: {source}\n    config: {config}\n\n"
            "use rule * from pac as pac_*\n"
        )
        shutil.rmtree(tmp_path / ".snakemake", ignore_errors=True)
        done = run_snakemake([table, "-c1"], tmp_path, {"XDG_CACHE_HOME": str(tmp_path / "cache")})
        assert done.returncode == 0, done.stdout[-4000:]
        assert (tmp_path / table).read_text().endswith(f",{-cost:.1f}\n")
