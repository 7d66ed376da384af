"""Each sample file, through the command."""

import csv
import json

import numpy as np
import pandas as pd
import pytest
from support import INPUTS

import pacsvm

CASES = list(csv.DictReader((INPUTS / "expected.tsv").read_text().splitlines(), delimiter="\t"))
CLEAN = pd.read_csv(INPUTS / "clean.csv")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_sample(case, command, tmp_path):
    path, is_model = INPUTS / case["file"], case["file"].endswith(".model")
    data = INPUTS / case["data"] if is_model else path
    options = ["--model", path, "--trained-on", "--out", tmp_path] if is_model else ["--seed", 1]
    done = command("certify", data, *options, "--json")

    if case["expected"] == "refuse":
        assert (done.status, done.out, done.err.count("Error: ")) == (2, "", 1)
        assert not any(tmp_path.iterdir())
        message = done.err.partition("Error: ")[2].replace(str(path), "")
    else:
        assert done.status == 0
        message = " ".join(json.loads(done.out)["warnings"])
    for part in case["must_name"].split(";"):
        assert part == "-" or any(word in message.lower() for word in part.split("|"))

    if case["expected"] == "same" and is_model:
        dataset, classifier = pacsvm.read_dataset(data), pacsvm.load(tmp_path)
        sign = 1 if classifier.classes_[1] == dataset.y[CLEAN.label == "pos"][0] else -1
        expected = pd.read_csv(INPUTS / "decision.csv").reference
        assert np.allclose(sign * classifier.decision_function(dataset.X), expected, atol=2e-3)
    elif case["expected"] == "same":
        clean = pacsvm.CertifiedSVC(random_state=1).fit(CLEAN.drop(columns="label"), CLEAN.label)
        assert json.loads(done.out) == json.loads(json.dumps(clean.certificate_.to_dict()))
