"""Signs that the rows are not independent draws."""

from typing import Any

import numpy as np
import pandas as pd

from pacsvm.certificates.guards.oversampling import oversampling
from pacsvm.certificates.outcome import Findings
from pacsvm.core.arrays import ranks_within
from pacsvm.data.dataset import Dataset
from pacsvm.data.names import names_a_key, names_a_unit

TOO_MANY_REPEATS, TOO_MANY_SHARED_KEYS, FEWEST_NAMED_UNITS = 0.25, 0.02, 10
_OVERRIDE = "If they arose naturally, say so with repeats_are_real=True (--repeats-are-real)."


def check_independence(dataset: Dataset, repeats_are_real: bool) -> Findings:
    units = "rows" if dataset.groups is None else "groups"
    findings = Findings(
        (f"The {units} are independent draws from the distribution that future {units} come from.",)
    )
    if dataset.groups is None:
        for name, values in dataset.named_columns.items():
            findings += _shared_key(name, values, is_ignored=dataset.predicted is not None)
    if dataset.predicted is None and (doubt := _made_rows(dataset)):
        stated = Findings(("The repeated or very close rows arose naturally, as the user stated.",))
        findings += stated if repeats_are_real else Findings(doubts=(f"{doubt} {_OVERRIDE}",))
    return findings


def _shared_key(name: str, values: Any, is_ignored: bool) -> Findings:
    """Leaving such a column out does not make its rows independent."""
    fewest = 2 if names_a_key(name) else FEWEST_NAMED_UNITS if names_a_unit(name) else None
    if fewest is None:
        return Findings()
    present = values.dropna()
    if values.dtype.kind not in "iuf":
        present = present.astype(str)[lambda texts: texts != ""]
    elif np.any(present % 1):
        return Findings()
    levels = present.nunique()
    if levels < fewest or levels == len(present):
        return Findings()
    seen = (
        f"{name!r} is named like an identifier, and has {levels:,} values in {len(values):,} rows"
    )
    if isinstance(values.dtype, pd.CategoricalDtype):
        return Findings(
            (f"Rows that share a value of the category {name!r} are independent.",),
            warnings=(f"Column {seen}. As a category it is taken for a feature, not for groups.",),
        )
    remedy = "If rows that share it belong together, name it with --group (groups=)"
    if is_ignored or len(present) - levels <= TOO_MANY_SHARED_KEYS * len(values):
        return Findings(warnings=(f"Column {seen}. {remedy}, or the bound may be false.",))
    feature = "if it really is a feature, with --categorical (a pandas category)"
    return Findings(doubts=(f"column {seen}. {remedy}; {feature}.",))


def _made_rows(dataset: Dataset) -> str | None:
    screening, groups = dataset.screening, dataset.group_codes
    remedy = "Certify the original rows, with --class-weight balanced if a class is rare."
    if screening.repeated_share > TOO_MANY_REPEATS:
        share = f"{screening.repeated_share:.0%}"
        return f"{share} of the rows are repeats, so they may not be independent. {remedy}"
    rows = screening.distinct
    if groups is not None:
        rows = rows[ranks_within(groups[rows]) == 0]
    numbers = dataset.features.numbers
    sign = oversampling(
        numbers if len(rows) == len(dataset.y) else numbers[rows], dataset.codes[rows]
    )
    grouped = "If close rows come from one source, name it with --group."
    return sign and f"the rows look oversampled: {sign}. {remedy} {grouped}"
