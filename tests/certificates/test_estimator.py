import dataclasses
import pickle

import numpy as np
import pandas as pd
import pytest
from pacsvm.certificates.split import shuffle
from scipy import sparse
from scipy.special import ndtr
from scipy.stats import beta
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.preprocessing import FunctionTransformer, StandardScaler, scale
from sklearn.random_projection import GaussianRandomProjection
from sklearn.utils.estimator_checks import check_estimator
from support import noisy_problem

from pacsvm import CertifiedSVC
from pacsvm.certificates import METHOD_NAMES

X, Y = noisy_problem()
PRIOR, BOUND = np.split(shuffle(len(Y), 1), [60])


def fit(X=X, y=Y, **settings):
    return CertifiedSVC(**{"random_state": 1} | settings).fit(X, y)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("method", METHOD_NAMES)
def test_is_a_scikit_learn_classifier(method):
    results = check_estimator(CertifiedSVC(method=method), on_fail=None)
    assert len(results) > 40
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
@pytest.mark.parametrize("method", METHOD_NAMES)
def test_the_bound_covers_the_error_on_fresh_rows(method, kernel):
    model = fit(method=method, kernel=kernel)
    certificate = model.certificate_
    assert 1 - model.score(*noisy_problem(5000, seed=1)) < min(0.2, certificate.bound)
    assert (certificate.kind, certificate.rows, certificate.bound_rows) == ("certificate", 200, 140)
    if method in ("gaussian", "margin"):
        assert certificate.bound == min(1, 2 * certificate.randomised_bound)
    else:
        assert certificate.randomised_bound is None
        assert certificate.bound < 0.3
        assert certificate.terms["errors"] == np.sum(model.predict(X[BOUND]) != Y[BOUND])


def test_the_terms_give_the_bound():
    model = fit()
    certificate, terms = model.certificate_, model.certificate_.terms
    root = (0.05 * np.exp(terms["log_weight"])) ** (1 / 140)
    assert certificate.bound == pytest.approx((1 - root) / (1 - np.exp(-terms["temperature"])))
    assert model._evidence.trace[-1] == terms["errors"]
    errors = fit(method="holdout").certificate_.terms["errors"]
    assert certificate.holdout_bound == pytest.approx(beta.ppf(0.95, errors + 1, 140 - errors))


def test_the_gaussian_weight_is_that_of_the_vote_that_predicts():
    model = fit(method="gaussian")
    vote, terms = model._classifier.rule, model.certificate_.terms
    # ln W = −λ·E[errors] − KL, for the mixture posterior against the uniform mixture prior.
    expected_errors = np.sum(
        0.5 - np.where(Y[BOUND] == "yes", 1, -1) * model.decision_function(X[BOUND])
    )
    kl = vote.shares @ (np.log(5 * vote.shares) + (vote.means**2).sum(axis=1) / 2)
    assert terms["log_weight"] == pytest.approx(-terms["temperature"] * expected_errors - kl)
    assert (terms["gibbs_error"], terms["kl"]) == pytest.approx((expected_errors / 140, kl))


def test_the_margin_bound_is_that_of_the_svm_that_predicts():
    model = fit(method="margin")
    svm, terms = model._classifier.rule, model.certificate_.terms
    gram = svm.kernel.matrix(svm.support, svm.support)
    norm = np.sqrt(2 * (svm.weights @ gram @ svm.weights + svm.intercept**2))
    margins = np.where(Y[BOUND] == "yes", 1, -1) * model.decision_function(X[BOUND]) / norm
    assert terms["gibbs_error"] == pytest.approx(ndtr(-terms["mu"] * margins).mean())


@pytest.mark.parametrize("preprocessor", ["impute", StandardScaler()])
def test_the_bound_part_changes_nothing_that_the_prior_part_decides(preprocessor):
    frame = pd.DataFrame(X, columns=list("abc")).assign(unused=0.0)
    if preprocessor == "impute":
        frame["town"] = np.where(X[:, 2] > 0, "north", "south")
        frame.loc[::7, "b"] = np.nan
    changed, labels = frame.copy(), Y.copy()
    changed.iloc[BOUND, :4] = np.random.default_rng(1).normal(50, 9, (140, 4))
    labels[BOUND] = "yes"
    if preprocessor == "impute":
        changed.loc[BOUND, "town"] = "east"

    def decided(data, y):
        centre = fit(data, y, method="holdout", preprocessor=preprocessor)
        vote = fit(data, y, method="gaussian", preprocessor=preprocessor)
        whitener = vote._classifier.rule.space.whitener
        return [
            *centre.decision_function(frame),
            *whitener.ravel(),
            vote.certificate_.terms["temperature"],
        ]

    assert decided(changed, labels) == decided(frame, Y)
    changed.iloc[PRIOR[0], 0] += 1
    assert decided(changed, labels) != decided(frame, Y)


@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_the_container_and_the_labels_spelling_change_nothing(kernel):
    plain = fit(kernel=kernel)
    for rows, labels in [
        (sparse.csc_matrix(X), Y == "yes"),
        (
            pd.DataFrame(X, columns=list("abc")),
            pd.Series(np.where(Y == "yes", "a", "b"), dtype="category"),
        ),
        (X.tolist(), np.where(Y == "yes", 0.5, 1.5)),
    ]:
        other = fit(rows, labels, kernel=kernel)
        assert other.certificate_ == plain.certificate_
        assert np.array_equal(other.predict(rows) == labels, plain.predict(X) == Y)


def test_text_columns_carry_the_signal_and_a_new_level_is_allowed():
    frame = pd.DataFrame({"noise": X[:, 2], "town": np.where(X[:, 0] + X[:, 1] > 0, "north", None)})
    model = fit(frame)
    assert model.certificate_.bound < 0.3
    assert set(model.predict(frame.assign(town="nowhere"))) <= {"yes", "no"}


def test_wide_sparse_data_stay_sparse():
    noise = sparse.random_array((200, 1_000_000), density=1e-5, rng=0)
    model = fit(sparse.hstack([sparse.csr_array(10 * X[:, :2]), noise]), kernel="linear")
    assert sparse.issparse(model._classifier.rule.support)
    assert model._classifier.rule.support.shape[1] < 1000


def test_a_transformer_may_take_documents_and_is_seeded():
    documents = [
        f"{'good fine' if label == 'yes' else 'bad poor'} w{n % 50} v{n}"
        for n, label in enumerate(Y)
    ]
    assert fit(documents, preprocessor=TfidfVectorizer()).score(documents, Y) > 0.95
    first, second = (fit(preprocessor=GaussianRandomProjection(2)) for _ in range(2))
    assert first.certificate_ == second.certificate_


def test_a_fresh_seed_is_recorded_and_gives_the_same_result():
    first, second = (CertifiedSVC().fit(X, Y).certificate_ for _ in range(2))
    assert first.seed != second.seed
    assert fit(random_state=first.seed).certificate_ == first


@pytest.mark.parametrize("method", METHOD_NAMES)
@pytest.mark.parametrize(
    "case", ["one class in the prior part", "constant", "huge", "tiny outlier"]
)
def test_poor_data_still_get_a_finite_bound(method, case):
    rows, labels = X.copy(), Y.copy()
    if case == "one class in the prior part":
        labels[PRIOR] = "no"
    elif case == "constant":
        rows[:] = 3.0
    elif case == "huge":
        rows *= 1e300
    else:
        rows *= 1e-300
        rows[BOUND[0]] = 1e300
    model = fit(rows, labels, method=method, kernel="poly")
    assert np.mean(model.predict(rows[BOUND]) != labels[BOUND]) <= model.certificate_.bound <= 1


def test_copied_rows_make_an_estimate_unless_they_are_real():
    rows, labels = np.tile(X, (2, 1)), np.tile(Y, 2)
    doubtful = fit(rows, labels).certificate_
    assert doubtful.kind == "estimate"
    assert str(doubtful).startswith("As an estimate only")
    assert "50% of the rows are repeats" in doubtful.warnings[0]
    assert fit(rows, labels, repeats_are_real=True).certificate_.kind == "certificate"


def test_the_certificate_is_frozen_and_reads_as_one_sentence():
    certificate = fit().certificate_
    with pytest.raises(dataclasses.FrozenInstanceError):
        certificate.bound = 0
    with pytest.raises(TypeError):
        certificate.terms["errors"] = 0
    assert pickle.loads(pickle.dumps(certificate)) == certificate
    sentence = str(dataclasses.replace(certificate, bound=0.12341, delta=1e-9))
    assert "at least 0.999999999 over" in sentence
    assert "at most 0.1235 " in sentence
    assert "majority" not in sentence
    assert "no better than always guessing" in str(dataclasses.replace(certificate, bound=0.6))
    assert "vacuous" in str(dataclasses.replace(certificate, bound=1.0))


def test_progress_is_shown_on_request(capsys):
    fit()
    assert capsys.readouterr().err == ""
    fit(verbose=True)
    assert "Annealing" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("rows", "labels", "settings", "message"),
    [
        (X, np.full(200, "a"), {}, "only one class"),
        (X, np.arange(200) % 3, {}, "3 classes"),
        (X, [*Y[:-1].tolist(), np.nan], {}, "missing label, first in row 200"),
        (X, Y[:-1], {}, "200 rows, but y has 199"),
        (np.vstack([X[:-1], [0, np.nan, 0]]), Y, {}, "NaN, first in row 200, column number 2"),
        (np.vstack([X[:-1], [0, np.inf, 0]]), Y, {"preprocessor": "impute"}, "infinity"),
        (pd.DataFrame({"a": ["x", 1] * 100}), Y, {}, "'a' mixes numbers and text"),
        (X[:5], Y[:5], {}, "too few rows"),
        *((X, Y, {"delta": delta}, "delta") for delta in (0, 1, -1, np.nan, "0.1", True)),
        (X, Y, {"method": "best"}, "method"),
        (X, Y, {"kernel": "sigmoid"}, "kernel"),
        (X, Y, {"random_state": -1}, "seed"),
        (X, Y, {"preprocessor": "scale"}, "preprocessor"),
        (X, Y, {"preprocessor": FrozenEstimator(StandardScaler().fit(X))}, "FrozenEstimator"),
        (X, Y, {"preprocessor": FunctionTransformer(scale)}, "other rows"),
    ],
)
def test_bad_input_is_named(rows, labels, settings, message):
    with pytest.raises(ValueError, match=message):
        fit(rows, labels, **settings)
