"""A certified classifier, whole: what `predict` applies and what `save` stores."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from pacsvm.core.arrays import Array, Floats, Matrix, blocks, is_sparse
from pacsvm.core.certificate import Certificate
from pacsvm.core.concepts import Vote
from pacsvm.core.features import Schema, as_features, check_finite, column_names, select_columns
from pacsvm.core.machine import KernelMachine
from pacsvm.core.preprocessing import Preprocessing


@dataclass(frozen=True, eq=False)
class Classifier:
    schema: Schema
    preprocessing: Preprocessing | None
    rule: KernelMachine | Vote  # positive for classes_[1]
    classes_: Array
    certificate_: Certificate

    @property
    def imputes(self) -> bool:
        return self.preprocessing is not None and self.preprocessing.fills is not None

    def decision_function(self, X: Any) -> Floats:
        """Positive for ``classes_[1]``. A data frame's columns are matched by name."""
        rule, width = self.rule, self.schema.width
        if column_names(X) is not None and self.schema.names is not None:
            X = select_columns(X, self.schema.names)
        elif is_sparse(X) and self.schema.index_base is not None:
            # A LIBSVM file has no fixed width. Only an imported SVM reads indices that are new.
            if self.preprocessing is None and isinstance(rule, KernelMachine):
                width = max(width, X.shape[1])
                rule = replace(rule, support=with_width(rule.support, width))
            X = with_width(X, width)
        if (shape := np.shape(X))[1:] != (width,):
            raise ValueError(f"the classifier expects rows of {width} features, but X is {shape}")

        features = as_features(X, self.schema)
        check_finite(features, allow_missing=self.imputes)
        if self.preprocessing is None:
            return rule.decision(features.numbers)
        values = np.empty(len(features))
        for block in blocks(len(values), 100):
            values[block] = rule.decision(self.preprocessing.apply(features[block]))
        return values

    def predict(self, X: Any) -> Array:
        labels: Array = self.classes_[(self.decision_function(X) > 0).astype(int)]
        return labels


def with_width(matrix: Matrix, width: int) -> Matrix:
    """A sparse copy, cut or padded with zero columns."""
    copy = sparse.csr_array(matrix, copy=True)
    copy.resize(copy.shape[0], width)
    return copy
