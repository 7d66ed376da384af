"""The scikit-learn classifier that comes with a certificate."""

import secrets
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from pacsvm.certificates import issuing
from pacsvm.certificates.methods import METHODS, holdout
from pacsvm.certificates.progress import reporter
from pacsvm.certificates.split import deciding_rows, make_split, shuffle
from pacsvm.certificates.transformers import fit_transformer, take
from pacsvm.core.arrays import Array, Floats
from pacsvm.core.classifier import Classifier
from pacsvm.core.features import Features, as_features, check_finite, opaque_features
from pacsvm.core.kernels import KERNEL_NAMES
from pacsvm.core.screening import screen
from pacsvm.core.seeds import stream

FEWEST_ROWS = 10
ASSUMPTIONS = (
    "Nothing was fitted to, or selected by, these rows beforehand.",
    "The seed, method, kernel and δ were not chosen by comparing results on these rows.",
)


class CertifiedSVC(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A two-class kernel classifier whose ``certificate_`` bounds the true error of ``predict``.

    Parameters
    ----------
    method : "mcmc", "gaussian", "margin" or "holdout"
    delta : the probability with which the bound may fail
    kernel : "rbf", "linear" or "poly"; its parameters and C are chosen inside ``fit``
    preprocessor : None to standardise numbers and one-hot encode text; "impute" to fill in missing
        numbers as well; or an unfitted transformer, which takes the place of the standardising.
        Fitting a transformer on the rows outside this class voids the certificate.
    repeats_are_real : state that repeated rows arose naturally, and were not copied
    random_state : the seed; by default a fresh one, which the certificate records
    verbose : print progress to standard error

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> model = CertifiedSVC(random_state=0).fit(*load_breast_cancer(return_X_y=True))
    >>> model.certificate_.bound < 0.1
    True
    """

    def __init__(
        self,
        *,
        method: str = "mcmc",
        delta: float = 0.05,
        kernel: str = "rbf",
        preprocessor: Any = None,
        repeats_are_real: bool = False,
        random_state: int | np.random.RandomState | np.random.Generator | None = None,
        verbose: bool = False,
    ) -> None:
        self.method = method
        self.delta = delta
        self.kernel = kernel
        self.preprocessor = preprocessor
        self.repeats_are_real = repeats_are_real
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any) -> Self:
        delta, seed, progress = self._checked_settings(), self._seed(), reporter(self.verbose)
        is_custom, impute = hasattr(self.preprocessor, "transform"), self.preprocessor == "impute"
        given = opaque_features(X) if is_custom else _checked_features(X, impute)
        labels = issuing.checked_labels(y, len(given))
        if len(labels) < FEWEST_ROWS:
            raise ValueError(
                f"too few rows: {len(labels)} sample(s), where {FEWEST_ROWS} are needed"
            )
        classes = issuing.two_classes(labels)

        order = shuffle(len(labels), seed)
        features, transformer = given, None
        if is_custom:
            used = order[deciding_rows(len(order))]
            rng = stream(seed, "prior")
            transformer = fit_transformer(self.preprocessor, take(X, used), labels[used], rng)
            features = _checked_features(transformer.transform(X), impute=False)
        # The first row's class is +1, so that how the labels are spelt changes nothing.
        positive = labels == labels[order[0]]
        signs = np.where(positive[order], 1.0, -1.0)
        split = make_split(
            features[order],
            signs,
            self.kernel,
            impute=impute,
            scale=not is_custom,
            progress=progress,
        )
        progress("Scoring the bound part", 0)
        baseline = holdout(split, delta, stream(seed, "holdout"), progress)
        outcome = METHODS[self.method](split, delta, stream(seed, self.method), progress)

        certificate = issuing.issue(
            outcome.bound,
            screen(given, labels == labels[0]),
            repeats_are_real=self.repeats_are_real,
            assumptions=ASSUMPTIONS,
            delta=delta,
            method=self.method,
            covers=outcome.description,
            rows=len(labels),
            prior_rows=split.start,
            bound_rows=len(split.bound_signs),
            seed=seed,
            holdout_bound=baseline.bound.value,
        )
        rule = outcome.rule if labels[order[0]] == classes[1] else outcome.rule.negated()
        validate_data(self, X, skip_check_array=True)  # last, so that a failed fit changes nothing
        self._transformer = transformer
        self._classifier = Classifier(
            features.schema, split.preprocessing, rule, classes, certificate
        )
        self._evidence = issuing.Evidence(outcome.margins, outcome.trace)
        self.classes_, self.certificate_ = classes, certificate
        return self

    def decision_function(self, X: Any) -> Floats:
        """Positive for ``classes_[1]``. The certificate covers its sign, and no other threshold."""
        rows = self._transformed(X)
        return self._classifier.decision_function(rows)

    def predict(self, X: Any) -> Array:
        rows = self._transformed(X)
        return self._classifier.predict(rows)

    def _transformed(self, X: Any) -> Any:
        check_is_fitted(self)
        if self._transformer is not None:
            return self._transformer.transform(X)
        if not hasattr(X, "shape"):
            X = np.asarray(X, dtype=object)
        if len(X.shape) != 2:
            raise ValueError(
                f"X must have rows and columns, not shape {X.shape}. Reshape your data."
            )
        return validate_data(self, X, reset=False, skip_check_array=True)

    def _checked_settings(self) -> float:
        for name, choices in (("method", tuple(METHODS)), ("kernel", KERNEL_NAMES)):
            if (value := getattr(self, name)) not in choices:
                raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
        if not hasattr(self.preprocessor, "transform") and self.preprocessor not in (
            None,
            "impute",
        ):
            raise ValueError(
                f'preprocessor must be None, "impute" or a transformer, not {self.preprocessor!r}'
            )
        return issuing.checked_delta(self.delta)

    def _seed(self) -> int:
        state = self.random_state
        if state is None:
            return secrets.randbits(32)
        if isinstance(state, np.random.RandomState | np.random.Generator):
            return int.from_bytes(state.bytes(4))
        if not isinstance(state, Integral) or state < 0:
            raise ValueError(f"random_state, the seed, must be a whole number ≥ 0, not {state!r}")
        return int(state)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        tags.input_tags.allow_nan = self.preprocessor == "impute"
        return tags


def _checked_features(X: Any, impute: bool) -> Features:
    features = as_features(X)
    if features.schema.width == 0:
        raise ValueError(
            f"X has 0 feature(s) (shape=({len(features)}, 0)) while a minimum of 1 is required."
        )
    check_finite(features, allow_missing=impute)
    return features
