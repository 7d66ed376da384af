"""Tiny runs of every target, with the user's files that they read, as Snakemake may be started."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from forked import run_snakemake
from support import ROOT, constant_bound, rules_in

ROWS = [[0, 1], [1, 0], [1, 1], [0.5, 0.2]]
CHOICES = {
    "seed": [0, 1000],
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
TARGETS = ["paper", "certificates", "sensitivity", "coverage", "comparison"]


def answers(errors):
    lines = [f"{'ab'[n % 2]},{'ab'[(n + (n * 67 % 200 < errors)) % 2]}" for n in range(200)]
    return "\n".join(["label,guess", *lines])


def configuration(state):
    entry = {"file": "answers.csv", "name": state["entry"], "label": "label", "predicted": "guess"}
    return {
        **{key: state[key] for key in ("seed", "delta", "cost", "runs", "select")},
        "draws": 100,
        "max_support_vectors": {"density": 1},  # which spares these tests the compilation
        "datasets": {
            "a": {"rows": ROWS, "labels": [1, -1, 1, state["last label"]]},
            "b": {"rows": ROWS[:2], "labels": [1, -1]},
        },
        "certificates": [entry | {"require": {"error": state["limit"]}}],
        "sensitivity": {"datasets": ["a"], "draws": 50, "runs": 2, "grid": {"gamma": [1]}}
        | {"dimension": {"support_vectors": 2, "draws": 50}}
        | {key: [] for key in ("kernel", "cost", "gamma", "rho", "bandwidth", "delta", "size")},
        "coverage": {"trials": 1, "deltas": [0.5], "methods": ["constant"]},
        "comparison": {"splits": 1, "datasets": ["breast-cancer"], "methods": ["constant"]},
        "plugins": ["idea.py"],
    }


@dataclass(frozen=True)
class Project:
    """A working folder. It runs the workflow as it is, as a module, or with a storage plug-in."""

    folder: Path
    way: str = "plain"

    @property
    def top(self):
        """Where the user's data and the results lie."""
        return self.folder / {"plain": "", "module": "theirs", "storage": "far"}[self.way]

    @property
    def results(self):
        return self.top / "results"

    def write_files(self, state):
        """The data gets a date that says nothing."""
        self.top.mkdir(parents=True, exist_ok=True)
        (self.top / "answers.csv").write_text(answers(state["errors"]))
        os.utime(self.top / "answers.csv", (0, 0))
        plugins = self.folder if self.way == "storage" else self.top
        (plugins / "idea.py").write_text(constant_bound("constant", state["limit"]))

    def arguments(self, config, targets):
        if self.way == "module":
            (self.folder / "Snakefile").write_text(
                f'module pac:\n    snakefile: "{ROOT / "Snakefile"}"\n    config: {config}\n'
                '    prefix: "theirs"\n\nuse rule * from pac as pac_*\n'
            )
            return [*(f"theirs/{t}" if "/" in t else f"pac_{t}" for t in targets), "-c2"]
        (self.folder / "mine.yaml").write_text(json.dumps(config))
        words = [*targets, "-c2", "-s", str(ROOT / "Snakefile"), "--configfile", "mine.yaml"]
        if self.way == "storage":
            words += ["--default-storage-provider", "fs", "--default-storage-prefix", "far"]
        return words

    def run(self, state, *targets, options=(), status=0):
        """Snakemake's output. The user's files stay as they are."""
        words = [*self.arguments(configuration(state), targets), *options]
        done = run_snakemake(words, self.folder, {})
        assert done.returncode == status, done.stdout[-4000:]
        return done.stdout

    def contents(self, under):
        files = (path for path in (self.results / under).rglob("*") if path.is_file())
        return {path.relative_to(self.results).as_posix(): path.read_bytes() for path in files}

    def published(self):
        return {name: data for t in TARGETS for name, data in self.contents(t).items()}

    def cached(self):
        """A draft is what a killed job had not finished."""
        return {n: data for n, data in self.contents("cache").items() if not n.endswith(".draft")}


def computed(output):
    """The rules that ran, other than the targets and the publishing."""
    names = {name.removeprefix("pac_") for name in rules_in(output)}
    return names - {*TARGETS, "publish", "provide_file"}
