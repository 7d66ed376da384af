import re

import pytest
import yaml
from support import DEFAULTS, ROOT

from pacsvm.pipeline.config import parse_config


def parse(text):
    return parse_config(DEFAULTS | yaml.safe_load(text))


def test_exponents_are_numbers():
    config = parse("{delta: 1e-3, draws: 1e4, gamma: 2e-1, bandwidth: 1e-1}")
    assert (config.delta, config.draws, config.gamma, config.bandwidth) == (0.001, 10_000, 0.2, 0.1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("drawz: 5", "drawz: unknown key; did you mean draws?"),
        ("delta: 1.5", "delta: should be less than 1 (got 1.5)"),
        ("delta: .nan", "delta: "),
        ("rho: no", "rho: should be a number"),
        ("runs: 2.5", "runs: "),
        ("kernel: sigmoid", "kernel: should be one of rbf, linear, poly"),
        ("bandwidth: wide", "bandwidth: should be a valid number"),
        ("certificates: ['a{b}.csv']", "braces"),
        ("certificates: [a.csv, old/a.tsv.gz]", "'a' is taken"),
        ("certificates: [{file: a.csv, lable: y}]", "certificates.0.lable: unknown key; did you"),
        ("select: [other]", "'other' is not defined"),
        ("datasets: {a: {generator: blobs}}", "datasets.a: give either"),
        ("datasets: {a: {generator: blobs, size: 9, sed: 1}}", "datasets.a.sed: unknown key"),
        ("datasets: {a: {rows: [[1], [1, 2]], labels: [1, -1]}}", "same number of values"),
        ("datasets: {a: {rows: [[1], [2]], labels: [1, 1]}}", "one of each"),
        ("datasets: {../a: {generator: blobs, size: 9}}", "datasets.../a: a name starts"),
    ],
)
def test_a_bad_key_or_value_is_named(text, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        parse(text)


def test_the_conda_environment_has_the_pinned_versions():
    environment = yaml.safe_load((ROOT / "envs" / "pacsvm.yaml").read_text())
    lines = (ROOT / "envs" / "requirements.txt").read_text().lower().splitlines()
    pinned = {line.split(";")[0] for line in lines if 'python_version < "3.12"' not in line}
    packages = [name for name in environment["dependencies"] if name != "python=3.13"]
    assert {re.sub("(-base|-core)?=", "==", name) for name in packages} <= pinned
    assert environment["channels"] == ["conda-forge"]
