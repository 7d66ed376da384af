import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.preprocessing import StandardScaler
from support import SAMPLES, noisy_problem

import pacsvm
from pacsvm.certificates import METHOD_NAMES
from pacsvm.core.atomic import write_files

X, Y = noisy_problem()
FRAME = pd.DataFrame(
    {
        "a": X[:, 0],
        "town": np.where(X[:, 1] > 0, "n", "s"),
        "b": np.where(X[:, 2] > 1, np.nan, X[:, 2]),
    }
)
WIDE = sparse.hstack([sparse.csr_array(X), sparse.random_array((200, 9000), density=0.005, rng=0)])


@pytest.mark.parametrize("method", METHOD_NAMES)
@pytest.mark.parametrize(
    ("rows", "labels"),
    [(X, Y), (FRAME, Y == "yes"), (WIDE, np.where(Y == "no", 7, -2))],
    ids=range(3),
)
def test_a_loaded_classifier_is_exactly_the_certified_one(tmp_path, method, rows, labels):
    model = pacsvm.CertifiedSVC(method=method, preprocessor="impute", random_state=0).fit(
        rows, labels
    )
    pacsvm.save(model, tmp_path / "model")
    loaded = pacsvm.load(tmp_path / "model")
    assert np.array_equal(loaded.decision_function(rows), model.decision_function(rows))
    assert loaded.predict(rows).dtype == model.predict(rows).dtype
    assert np.array_equal(loaded.predict(rows), model.predict(rows))
    assert loaded.certificate_ == model.certificate_
    pacsvm.save(loaded, tmp_path)
    assert (tmp_path / "classifier.npz").read_bytes() == (tmp_path / "model").read_bytes()


@pytest.mark.parametrize("name", ["mcmc", "gaussian", "sparse", "imported"])
def test_format_version_1_still_opens(name, command):
    folder = SAMPLES / "version1"
    expected = json.loads((folder / "expected.json").read_text())[name]
    classifier = pacsvm.load(folder / name)
    rows = pacsvm.read_dataset(folder / expected["data"], impute=True).X
    assert classifier.decision_function(rows) == pytest.approx(expected["decisions"], abs=1e-7)
    stored = json.loads((folder / name / "certificate.json").read_text())
    assert classifier.certificate_ == pacsvm.Certificate(**stored)
    assert (
        command("predict", folder / name, folder / expected["data"]).out.split()
        == expected["labels"]
    )


def test_what_needs_a_pickle_or_is_unfitted_is_refused(tmp_path):
    model = pacsvm.CertifiedSVC(preprocessor=StandardScaler())
    with pytest.raises(ValueError, match="only a fitted"):
        pacsvm.save(model, tmp_path)
    with pytest.raises(ValueError, match="StandardScaler cannot be saved"):
        pacsvm.save(model.fit(X, Y), tmp_path)
    assert not any(tmp_path.iterdir())


def test_a_damaged_pickled_or_newer_file_is_refused(tmp_path):
    path, good = (
        tmp_path / "file.npz",
        (SAMPLES / "version1" / "mcmc" / "classifier.npz").read_bytes(),
    )
    for content in (good[:-99], good[:2000] + bytes(9) + good[2009:], b""):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="damaged"):
            pacsvm.load(path)
    for weights, version, message in [([print], 1, "allow_pickle"), ([1.0], 2, "version 2")]:
        np.savez(path, weights=np.array(weights))
        with zipfile.ZipFile(path, "a") as archive:
            archive.writestr(
                "classifier.json", json.dumps({"format": "pacsvm classifier", "version": version})
            )
        with pytest.raises(ValueError, match=message):
            pacsvm.load(path)


def test_a_failed_write_leaves_the_old_files(tmp_path):
    (tmp_path / "first").write_text("old")
    (tmp_path / "second").mkdir()
    with pytest.raises(IsADirectoryError):
        write_files({tmp_path / "first": b"new", tmp_path / "second": b"new"})
    assert (tmp_path / "first").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2
