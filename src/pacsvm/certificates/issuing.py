"""What every certificate goes through: checks on its inputs, and the choice of its kind."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import column_or_1d

from pacsvm.certificates.methods import Bound
from pacsvm.core.arrays import Array, Floats, Integers
from pacsvm.core.certificate import Certificate
from pacsvm.core.screening import Screening, listing

TOO_MANY_REPEATS = 0.25
INDEPENDENCE = "The rows are independent draws from the distribution that future rows come from."


@dataclass(frozen=True, eq=False)
class Evidence:
    """What the report draws beside a certificate."""

    margins: Floats
    trace: Integers | None = None


def checked_delta(delta: object) -> float:
    if not isinstance(delta, Real) or not 0 < float(delta) < 1:
        raise ValueError(f"delta must be a number strictly between 0 and 1, not {delta!r}")
    return float(delta)


def checked_labels(y: Any, rows: int) -> Array:
    if y is None:
        raise ValueError("a certificate requires y to be passed, but the target y is None")
    # NumPy would turn a NaN among text labels into the text "nan".
    missing = pd.isna(np.asarray(y, dtype=object)).ravel()
    labels: Array = column_or_1d(y, warn=True)
    if len(labels) != rows:
        raise ValueError(f"X has {rows} rows, but y has {len(labels)} labels")
    if missing.any():
        raise ValueError(f"y holds NaN or a missing label, first in row {missing.argmax() + 1}")
    if labels.dtype.kind == "f" and np.isinf(labels).any():
        raise ValueError("y holds infinity")
    return labels


def two_classes(labels: Array) -> Array:
    try:
        classes = np.unique(labels)
    except TypeError:
        raise ValueError("y mixes numbers and text; use one or the other") from None
    names = listing([repr(name) for name in classes.tolist()])
    if len(classes) < 2:
        raise ValueError(f"y has only one class ({names}); two are needed")
    if len(classes) > 2:
        is_continuous = labels.dtype.kind == "f" and np.any(classes % 1)
        raise ValueError(
            f"Only binary classification is supported. y has {len(classes)} "
            f"{'continuous values' if is_continuous else 'classes'}: {names}"
        )
    return classes


def issue(
    bound: Bound,
    screening: Screening,
    *,
    repeats_are_real: bool,
    assumptions: Sequence[str],
    doubts: Sequence[str] = (),
    warnings: Sequence[str] = (),
    **fields: Any,
) -> Certificate:
    """Any doubt that a theorem applies makes the result an estimate."""
    assumptions, doubts = [INDEPENDENCE, *assumptions], list(doubts)
    if screening.repeated_share > TOO_MANY_REPEATS:
        if repeats_are_real:
            assumptions.append("The repeated rows arose naturally, as the user stated.")
        else:
            doubts.append(
                f"{screening.repeated_share:.0%} of the rows are repeats, so they may not be "
                "independent. If they arose naturally, say so with repeats_are_real=True "
                "(--repeats-are-real)."
            )
    reasons = [f"This is an estimate, not a certificate: {doubt}" for doubt in doubts]
    return Certificate(
        bound=bound.value,
        randomised_bound=bound.randomised,
        theorem=bound.theorem,
        terms=bound.terms,
        kind="estimate" if doubts else "certificate",
        data_hash=screening.data_hash,
        majority_error=screening.majority_error,
        assumptions=tuple(assumptions),
        warnings=(*reasons, *warnings, *screening.warnings),
        **fields,
    )
