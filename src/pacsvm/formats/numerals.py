"""Numbers as people write them: with either decimal mark, and with or without thousands."""

import math
import re
import unicodedata
from collections.abc import Collection, Sequence

import numpy as np

from pacsvm.core.arrays import Floats

MARKS = (".", ",")
MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "null", "none", "<na>"})

_PATTERNS = {
    mark: re.compile(
        rf"[-+]?(\d+([{mark}]\d*)?|[{mark}]\d+|[1-9]\d?\d?([{other} '’]\d{{3}})+([{mark}]\d*)?)"
        r"([eE][-+]?\d+)?",
        re.ASCII,
    )
    for mark, other in (MARKS, MARKS[::-1])
}
_NOT_PLAIN = re.compile(r"[^-+.\deE]", re.ASCII)


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def parse_number(cell: str, mark: str) -> float | None:
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    if not _PATTERNS[mark].fullmatch(cell):
        return None
    return float(re.sub(rf"[^-+\deE{mark}]", "", cell).replace(",", "."))


def is_number(cell: str) -> bool:
    return any(parse_number(cell, mark) is not None for mark in MARKS)


def parse_column(cells: Sequence[str], mark: str) -> Floats | None:
    """The values, with NaN for missing ones; or None if some cell is no number under this mark."""
    if mark == "." and not _NOT_PLAIN.search("".join(cells)):
        try:
            return np.array(list(map(float, cells)))
        except ValueError:  # an empty cell, or thousands
            pass
    known: dict[str, float] = {}
    for cell in cells:
        if cell not in known:
            value = math.nan if is_missing(cell) else parse_number(cell, mark)
            if value is None:
                return None
            known[cell] = value
    return np.array([known[cell] for cell in cells], dtype=np.float64)


def are_quantities(levels: Collection[str]) -> bool:
    """Such as $5, 12 kg, 7% or (1.5), which one-hot encoding would rob of their order."""
    quantity = re.compile(r"[^\w\s]{0,2} ?[-+]?\d[\d.,]*[^\d]{0,10}")
    return len(levels) > 10 and sum(bool(quantity.fullmatch(c)) for c in levels) > 0.9 * len(levels)


def could_be_keys(cells: Sequence[str]) -> bool:
    """Row numbers or row names, but not measurements."""
    return all(cell.isdecimal() or not is_number(cell) for cell in cells)
