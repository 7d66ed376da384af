"""Certify a model that the user already has."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from pacsvm.certificates import issuing, provenance
from pacsvm.certificates.inspection import Anatomy, check_classifier, dissect
from pacsvm.certificates.methods import Bound, holdout_bound, margin_bound
from pacsvm.certificates.transformers import acts_row_by_row
from pacsvm.core.arrays import Array, Floats, Matrix, is_sparse
from pacsvm.core.certificate import Certificate
from pacsvm.core.features import as_features, opaque_features, select_columns
from pacsvm.core.machine import KernelMachine
from pacsvm.core.margins import normalised_margins
from pacsvm.core.screening import screen
from pacsvm.core.solver import support_vectors

UNSEEN = "The rows played no part in fitting, preprocessing, tuning or choosing the model."


@dataclass(frozen=True)
class Claim:
    """What the user states about the rows, and the δ that they ask for."""

    unseen: bool
    delta: float
    kernel_choices: int | None
    repeats_are_real: bool

    def __post_init__(self) -> None:
        object.__setattr__(self, "delta", issuing.checked_delta(self.delta))
        if not isinstance(self.unseen, bool | np.bool_):
            raise ValueError(f"unseen must be True or False, not {self.unseen!r}")
        choices = self.kernel_choices
        if choices is not None and self.unseen:
            raise ValueError("kernel_choices (--kernel-choices) applies only to training rows")
        if choices is not None and (not isinstance(choices, Integral) or choices < 1):
            raise ValueError(f"kernel_choices must be a whole number ≥ 1, not {choices!r}")


def certify(
    model: Any,
    X: Any,
    y: Any,
    *,
    unseen: bool,
    delta: float = 0.05,
    kernel_choices: int | None = None,
    repeats_are_real: bool = False,
) -> Certificate:
    """Bound the true error of a fitted two-class model's ``predict``.

    With ``unseen=True`` the rows played no part in making the model, which may be any classifier.
    With ``unseen=False`` they are the training rows of an SVC or NuSVC. That gives a certificate
    only if ``kernel_choices`` states how many kernels were listed before the data were seen, and
    nothing else was fitted on them; otherwise it gives an estimate that says why.
    """
    claim = Claim(unseen, delta, kernel_choices, repeats_are_real)
    check_classifier(model)
    anatomy = dissect(model)
    machine = None if unseen else anatomy.machine()
    X = _aligned(model, anatomy, X)
    labels = _matching_labels(y, X, getattr(model, "classes_", None))
    try:
        predictions = np.asarray(model.predict(X))
    except (ValueError, TypeError, KeyError) as error:
        raise ValueError(f"the model cannot predict from these features: {error}") from error
    if predictions.shape != labels.shape or not set(predictions) <= set(labels):
        raise ValueError("the model's predictions are not among the labels in y")
    rows = as_features(anatomy.transform(X)).numbers if anatomy.has_support_vectors else None
    if (
        anatomy.steps
        and rows is not None
        and not acts_row_by_row(anatomy.transform, X, len(labels))
    ):
        raise ValueError("a step's output for a row depends on chance or on the other rows")
    covers = f"the given {type(anatomy.final).__name__}"

    if machine is None:
        notes = (
            [] if rows is None else provenance.check_unseen(support_vectors(anatomy.final), rows)
        )
        bound = holdout_bound(int(np.sum(predictions != labels)), len(labels), claim.delta)
        certificate = _issue(bound, claim, X, labels, covers, warnings=notes)
        if hasattr(model, "certificate_") and model.certificate_.data_hash == certificate.data_hash:
            raise ValueError("these are the rows that the model was certified on, so not unseen")
        return certificate

    if kernel_choices is not None and kernel_choices < anatomy.kernels_searched:
        raise ValueError(
            f"kernel_choices is {kernel_choices}, but the search tried {anatomy.kernels_searched}"
        )
    is_positive = model.classes_[1]
    _check_import(machine, rows, model.decision_function(X), predictions == is_positive)
    signs = np.where(labels == is_positive, 1.0, -1.0)
    bound, _, doubts, notes = _on_training_rows(machine, rows, signs, claim, anatomy.doubts())
    return _issue(bound, claim, X, labels, covers, doubts, notes)


def certify_machine(
    machine: KernelMachine, classes: Array, X: Any, y: Array, claim: Claim
) -> tuple[Certificate, issuing.Evidence]:
    """The same for an imported SVM, which is positive for ``classes[1]``."""
    rows, labels = as_features(X).numbers, _matching_labels(y, X, classes)
    signs = np.where(labels == classes[1], 1.0, -1.0)
    doubts: list[str] = []
    if claim.unseen:
        notes, values = provenance.check_unseen(machine.support, rows), machine.decision(rows)
        bound = holdout_bound(int(np.sum((values > 0) != (signs > 0))), len(signs), claim.delta)
        margins = signs * values
    else:
        bound, margins, doubts, notes = _on_training_rows(machine, rows, signs, claim, [])
    certificate = _issue(bound, claim, X, labels, "the given LIBSVM model", doubts, notes)
    return certificate, issuing.Evidence(margins)


def _on_training_rows(
    machine: KernelMachine, rows: Matrix, signs: Floats, claim: Claim, doubts: list[str]
) -> tuple[Bound, Floats, list[str], list[str]]:
    """The bound, the margins, the doubts that make it an estimate, and any lesser warnings."""
    kernel = machine.kernel
    is_valid_poly = kernel.name == "poly" and kernel.coef0 >= 0
    if not (kernel.gamma > 0 and (kernel.name in ("linear", "rbf") or is_valid_poly)):
        raise ValueError(
            "the margin bound needs a linear kernel, or an RBF or polynomial one with gamma > 0 "
            f"and coef0 ≥ 0; this is {kernel.name} with gamma {kernel.gamma:g} and "
            f"coef0 {kernel.coef0:g}"
        )
    doubts = doubts or provenance.training_doubts(machine.support, rows)
    if claim.kernel_choices is None:
        doubts.append(
            "kernel_choices (--kernel-choices) does not state how many kernels were listed before "
            "the data were seen."
        )
    margins = normalised_margins(machine, rows, signs)
    bound = margin_bound(margins, claim.delta / (claim.kernel_choices or 1))
    return bound, margins, doubts, [] if doubts else provenance.gamma_warnings(kernel, rows)


def _issue(
    bound: Bound,
    claim: Claim,
    X: Any,
    labels: Array,
    covers: str,
    doubts: Sequence[str] = (),
    warnings: Sequence[str] = (),
) -> Certificate:
    assumptions = [UNSEEN] if claim.unseen else ["No preprocessing was fitted on these rows."]
    if claim.kernel_choices is not None:
        assumptions.append(
            f"The kernel is one of {claim.kernel_choices} listed before the data were seen, and "
            "δ is divided among them."
        )
    return issuing.issue(
        bound,
        screen(opaque_features(X), labels == labels[0]),
        repeats_are_real=claim.repeats_are_real,
        assumptions=assumptions,
        doubts=doubts,
        warnings=warnings,
        delta=claim.delta,
        method="holdout" if claim.unseen else "margin",
        covers=covers,
        rows=len(labels),
        prior_rows=0,
        bound_rows=len(labels),
        seed=None,
        holdout_bound=bound.value if claim.unseen else None,
    )


def _aligned(model: Any, anatomy: Anatomy, X: Any) -> Any:
    names = getattr(model, "feature_names_in_", None)
    if names is not None and isinstance(X, pd.DataFrame):
        return select_columns(X, names)
    takes_dense = anatomy.has_support_vectors and not is_sparse(anatomy.final.support_vectors_)
    return X.toarray() if is_sparse(X) and takes_dense and not anatomy.steps else X


def _matching_labels(y: Any, X: Any, classes: Array | None) -> Array:
    labels = issuing.checked_labels(y, X.shape[0] if hasattr(X, "shape") else len(X))
    found = issuing.two_classes(labels).tolist()
    if classes is not None and set(found) != set(known := np.asarray(classes).tolist()):
        raise ValueError(f"the labels {found} do not match the model's classes {known}")
    return labels


def _check_import(machine: KernelMachine, rows: Matrix, expected: Floats, positive: Array) -> None:
    """The bound is about sign f, so f has to be the model's own, and `predict` its sign."""
    values = machine.decision(rows)
    tolerance = 1e-6 * (1 + np.abs(expected).max())
    is_close = np.allclose(values, expected, rtol=0, atol=tolerance)
    if not is_close or np.any(((values > 0) != positive) & (np.abs(values) > tolerance)):
        raise ValueError("the model's predictions are not the sign of its support vectors' sum")
