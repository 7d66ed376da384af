"""Orange's .tab header: a line of names, one of types and one of roles."""

import numpy as np

from pacsvm.core.arrays import Integers
from pacsvm.data.grid import Grid
from pacsvm.data.names import unique_names
from pacsvm.data.raw_table import Column

_IS_TEXT = {
    **dict.fromkeys(["c", "continuous", "numeric", "n"], False),
    **dict.fromkeys(["d", "discrete", "categorical", "s", "string", "text"], True),
    **dict.fromkeys(["t", "time", ""], None),
}
_ROLES = {
    **dict.fromkeys(["c", "class"], "label"),
    **dict.fromkeys(["m", "meta", "i", "ignore", "skip"], "ignore"),
    **dict.fromkeys(["w", "weight"], "weight"),
}


def declared_columns(grid: Grid, records: Integers) -> tuple[Integers, list[Column]] | None:
    """The header's records and its columns, still without cells; or None if there is no such.

    ``records`` are the first few that are not blank.
    """
    width = len(grid.columns)
    rows = [(row + [""] * width)[:width] for row in grid.rows(records)]
    for place, (names, types, roles) in enumerate(zip(rows, rows[1:], rows[2:], strict=False)):
        heading = records[place : place + 3]
        flags = [[word for word in role.split() if "=" not in word] for role in roles]
        if all(roles) or not all(word in _ROLES for words in flags for word in words):
            if heading[2] == heading[1] + 1 or not set(types) <= set(_IS_TEXT):
                continue
            heading, flags = np.r_[heading[:2], heading[1] + 1], [[]] * width  # no roles at all
        is_typed = all(kind in _IS_TEXT or " " in kind for kind in types)  # or it lists its values
        if all(names) and any(types) and is_typed:
            return heading, list(map(_column, unique_names(names), types, flags))
    return None


def _column(name: str, kind: str, flags: list[str]) -> Column:
    role = _ROLES[flags[0]] if flags else None
    if role == "weight":
        raise ValueError(
            f"column {name!r} gives the rows weights, which no certificate here covers"
        )
    is_free = role == "label" and kind in _IS_TEXT  # its classes are not listed
    return Column(name, None, None if is_free else _IS_TEXT.get(kind, True), role)
