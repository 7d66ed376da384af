"""LIBSVM's sparse rows. scikit-learn's loader names no line in its errors, and sets no limits."""

import math
import re
from array import array
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from pacsvm.core.arrays import Integers, Matrix
from pacsvm.formats.limits import check_limit

_USUAL = 0.5  # a feature that this share of one side's rows use should not be absent from the other


@dataclass(frozen=True, eq=False)
class SparseRows:
    matrix: Matrix  # column i holds index i, whatever the file's base
    heads: list[str]  # the label or weight that starts each row
    lines: list[int]
    has_queries: bool

    @property
    def base(self) -> int:
        return 0 if 0 in self.matrix.indices else 1


def is_libsvm(text: str, suffixes: Iterable[str]) -> bool:
    extensions = {suffix.lower() for suffix in suffixes}
    if extensions & {".libsvm", ".svm", ".svmlight"}:
        return True
    # In a file that calls itself a table, "1 12:30,5" is a time and a number.
    value = r"[-+.\w]+" if extensions & {".csv", ".tsv"} else r"[^\s;:]+"
    row = re.compile(rf"([^\s:;]+\s+)?((qid|\d+):{value}\s*)++")
    content = (line.partition("#")[0].strip() for line in text[:1_000_000].split("\n")[:200])
    lines = [line for line in content if ":" in line or len(line.split()) > 1 or "," in line]
    return 2 * sum(bool(row.fullmatch(line)) for line in lines) > len(lines)


def read_rows(lines: Iterable[str], first_line: int = 1, allow_missing: bool = False) -> SparseRows:
    indices, values, starts = array("q"), array("d"), [0]
    heads, numbers, has_queries = [], [], False
    for number, line in enumerate(lines, first_line):
        check_limit("cells", len(values) + line.count(":"))
        if not (tokens := line.partition("#")[0].split()):
            continue
        head = "" if ":" in tokens[0] else tokens.pop(0)
        if "," in head:
            raise ValueError(f"line {number}: {head!r} is several labels, or has a decimal comma")
        if tokens and tokens[0].startswith("qid:"):
            has_queries, tokens = True, tokens[1:]
        entries = _entries(tokens, number, allow_missing)
        indices.extend(entries)
        values.extend(entries.values())
        starts.append(len(values))
        heads.append(head)
        numbers.append(number)
    shape = len(heads), max(indices, default=0) + 1
    matrix = sparse.csr_array((np.array(values), np.array(indices), starts), shape=shape)
    return SparseRows(matrix.sorted_indices(), heads, numbers, has_queries)


def _entries(tokens: list[str], line: int, allow_missing: bool) -> dict[int, float]:
    entries: dict[int, float] = {}
    for token in tokens:
        key, _, text = token.partition(":")
        try:
            index, value = int(key), math.nan if text == "?" else float(text)
        except ValueError:
            index, value = -1, 0.0
        if index < 0 or "_" in token or math.isinf(value):
            hint = " (a decimal comma should be a point)" if "," in text else ""
            raise ValueError(f"line {line}: {token!r} is not index:number{hint}")
        if index in entries:
            raise ValueError(f"line {line}: index {index} is repeated")
        if math.isnan(value) and not allow_missing:
            raise ValueError(
                f"line {line}, column {index}: a number is missing ({text!r}); certify with "
                "--impute to fill in such gaps"
            )
        entries[index] = value
    if entries:
        check_limit("sparse features", max(entries), f"line {line}: index {max(entries)}")
    return entries


def usual_but_absent(matrix: Matrix, present: Integers) -> int | None:
    """A column that most rows of ``matrix`` use, and that is not among ``present``."""
    columns, counts = np.unique(matrix.indices[matrix.data != 0], return_counts=True)
    absent = columns[(counts > _USUAL * matrix.shape[0]) & ~np.isin(columns, present)]
    return int(absent[0]) if len(absent) else None
