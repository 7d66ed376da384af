"""The training rows that a fitted model keeps, wherever it keeps them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from joblib import parallel_config
from scipy import sparse

from pacsvm.core.arrays import Matrix, is_sparse
from pacsvm.core.features import opaque_features
from pacsvm.models.classifier import Classifier

Sighting = tuple[Matrix, Matrix]  # rows that a part was trained on, and the rows it was just given
_METHODS = ("predict", "decision_function", "predict_proba", "predict_log_proba")
_MOST_PARTS, _DEEPEST = 8, 12


@contextmanager
def watching(model: Any) -> Iterator[list[Sighting]]:
    """Note what each part that keeps training rows is given while the model predicts.

    So the rows arrive through whatever wrappers and steps there are, and none need be known.
    """
    parts = [part for part in _walk(model, set(), 0) if _kept_rows(part) is not None][:_MOST_PARTS]
    given: dict[int, Any] = {}
    watched = [(p, n) for p in parts for n in _METHODS if hasattr(p, n) and n not in vars(p)]
    sightings: list[Sighting] = []
    try:
        for part, name in watched:
            vars(part)[name] = _noting(getattr(part, name), given, id(part))
        with parallel_config(backend="sequential"):  # another process would not report back
            yield sightings
    finally:
        for part, name in watched:
            vars(part).pop(name, None)
    for part in parts:
        if id(part) in given:
            X, kept = given[id(part)], _kept_rows(part)
            rows = part.rows_of(X) if isinstance(part, Classifier) else opaque_features(X).numbers
            if getattr(part, "kernel", None) == "precomputed":
                kept = rows[: _MOST_PARTS * 10 * _is_symmetric(rows)]
            if kept.shape[0] and kept.shape[1] == rows.shape[1] > 0:
                sightings.append((kept, rows))


def _noting(method: Any, given: dict[int, Any], key: int) -> Any:
    @wraps(method)
    def noting(X: Any, *arguments: Any, **keywords: Any) -> Any:
        given.setdefault(key, X)
        return method(X, *arguments, **keywords)

    return noting


def _walk(thing: Any, visited: set[int], depth: int) -> Iterator[Any]:
    """Every object that can be reached through attributes and containers."""
    if (
        id(thing) in visited
        or depth > _DEEPEST
        or isinstance(thing, type | ModuleType | FunctionType)
    ):
        return
    visited.add(id(thing))
    if isinstance(thing, Mapping):
        children = list(thing.values())
    elif isinstance(thing, list | tuple) or (
        isinstance(thing, np.ndarray) and thing.dtype == object
    ):
        children = list(thing.flat[:1000] if isinstance(thing, np.ndarray) else thing[:1000])
    elif hasattr(thing, "__dict__") and not hasattr(thing, "shape"):
        yield thing
        children = list(vars(thing).values())
    else:
        return
    for child in children:
        yield from _walk(child, visited, depth + 1)


def _kept_rows(part: Any) -> Matrix:
    """None if it keeps none."""
    if isinstance(part, Classifier):
        return part.witnesses if part.witnesses.shape[0] else part.predictor.support
    own = vars(part)
    if "support_vectors_" in own and callable(own.get("kernel")):
        return opaque_features(own["_BaseLibSVM__Xfit"]).numbers[own["support_"]]
    rows = own.get("support_vectors_", own.get("_fit_X"))  # an SVM's, or nearest neighbours'
    return sparse.csr_array(rows) if is_sparse(rows) else rows


def _is_symmetric(gram: Matrix) -> bool:
    """A precomputed kernel is, among the training rows."""
    is_square = gram.shape[0] == gram.shape[1]
    return bool(is_square and abs(gram - gram.T).max() <= 1e-9 * abs(gram).max())
