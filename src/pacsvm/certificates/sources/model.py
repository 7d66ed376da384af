"""A fitted model in Python."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pacsvm.certificates.guards.inspection import ModelParts, model_parts
from pacsvm.certificates.guards.provenance import check_unseen
from pacsvm.certificates.guards.traces import sightings
from pacsvm.certificates.request import Request
from pacsvm.certificates.sources.given import (
    GivenTest,
    all_rows_test,
    on_training_rows,
    on_unseen_rows,
)
from pacsvm.certificates.sources.partition import Partition
from pacsvm.certificates.sources.source import Evaluation
from pacsvm.core.arrays import Array, Integers, is_sparse
from pacsvm.core.features import as_features
from pacsvm.core.findings import warning
from pacsvm.core.frames import column_names, select_columns
from pacsvm.core.progress import Progress
from pacsvm.data.answers import ABSTAINED
from pacsvm.data.dataset import Dataset
from pacsvm.models.batches import DEPENDS_ON_THE_BATCH, depends_on_the_batch
from pacsvm.models.transformers import acts_row_by_row

_UNCHECKED = warning(
    "unchecked_rows",
    "The model keeps some of its training rows, but a copy of it could not be run, so these rows "
    "were not checked against them. Make sure that they are unseen.",
)


@dataclass(frozen=True, eq=False)
class FittedModel:
    model: Any

    def examine(self, dataset: Dataset, request: Request, progress: Progress) -> Evaluation:
        model, parts = self.model, model_parts(self.model)
        if request.trained_on:
            parts.check_has_margins()
        classes = (
            np.asarray(model.classes_) if getattr(model, "classes_", None) is not None else None
        )
        test = all_rows_test(dataset, request, f"the given {type(parts.final).__name__}", classes)

        X = _aligned(model, parts, dataset.X)
        labels = _predicted(model, X, len(test.partition.truth))
        answers = _places(labels, test.partition, classes is not None, request.abstain)
        is_checked = parts.steps and parts.has_support_vectors
        if is_checked and not acts_row_by_row(parts.transform, X, len(answers)):
            raise ValueError("a step's output for a row depends on chance or on the other rows")
        if request.trained_on:
            return _as_trained(test, model, parts, X, answers)
        warnings = [_UNCHECKED]
        if (found := sightings(model, X)) is not None:
            warnings = [note for seen, rows in found for note in check_unseen(seen, rows)]
        evaluation = on_unseen_rows(test, answers, warnings[:1])
        if depends_on_the_batch(model, X, labels):
            return replace(evaluation, findings=[*evaluation.findings, DEPENDS_ON_THE_BATCH])
        return evaluation


def _predicted(model: Any, X: Any, rows: int) -> Array:
    try:
        labels = np.asarray(model.predict(X))
    except (ValueError, TypeError, KeyError) as error:
        raise ValueError(f"the model cannot predict from these features: {error}") from error
    if labels.shape not in ((rows,), (rows, 1)):
        raise ValueError(f"the model should predict one label a row, not an array {labels.shape}")
    return labels.ravel()


def _places(labels: Array, partition: Partition, has_classes: bool, abstain: object) -> Integers:
    codes, found = pd.factorize(labels, use_na_sentinel=False)
    places = {label: place for place, label in enumerate(partition.labels.tolist())}
    known = {*places, *([] if abstain is None else [abstain])}
    strays = [label for label in found.tolist() if label not in known]
    is_alien = len(strays) >= (len(found) if len(places) == 1 else min(len(found), len(places)))
    if strays and (has_classes or is_alien):
        raise ValueError("the model's predictions are not among the labels in y")
    places |= {label: place for place, label in enumerate(strays, len(places))}
    predicted: Integers = np.array([places.get(label, ABSTAINED) for label in found.tolist()])[
        codes
    ]
    return predicted


def _as_trained(
    test: GivenTest, model: Any, parts: ModelParts, X: Any, predicted: Integers
) -> Evaluation:
    choices, searched = test.request.kernel_choices, parts.kernels_searched()
    if choices is not None and choices < searched:
        raise ValueError(f"kernel_choices is {choices}, but the search tried {searched}")
    svm, rows = parts.svm(), as_features(parts.transform(X)).numbers
    # The bound is about sign f, so f has to be the model's own, and `predict` its sign.
    values, expected = svm.decision(rows), model.decision_function(X)
    tolerance = 1e-6 * (1 + np.abs(expected).max())
    is_close = np.all(np.abs(values - expected) < tolerance)  # false for NaN and infinity
    if not is_close or np.any(((values > 0) != predicted) & (np.abs(values) > tolerance)):
        raise ValueError("the model's predictions are not the sign of its support vectors' sum")
    return on_training_rows(test, svm, rows, parts.doubts())


def _aligned(model: Any, parts: ModelParts, X: Any) -> Any:
    names = getattr(model, "feature_names_in_", None)
    if names is not None and column_names(X) is not None:
        return select_columns(X, names)
    takes_dense = parts.has_support_vectors and not is_sparse(parts.final.support_vectors_)
    return X.toarray() if is_sparse(X) and takes_dense and not parts.steps else X
