"""Orange's .tab header: a line of names, one of types and one of roles."""

import re

import numpy as np

from pacsvm.data.grid import Grid
from pacsvm.data.names import unique_names
from pacsvm.data.raw_table import Column

HEADER_LINES = 3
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


def declared_columns(grid: Grid) -> list[Column] | None:
    """The columns, still without cells; or None if this is no such header."""
    if len(grid) <= HEADER_LINES:
        return None
    width = len(grid.columns)
    names, types, roles = ((row + [""] * width)[:width] for row in grid.rows(np.arange(3)))
    flags = [[word for word in re.split(r"(?<!\\) ", role) if "=" not in word] for role in roles]
    is_typed = all(kind in _IS_TEXT or " " in kind for kind in types)  # or it lists its values
    has_roles = all(word in _ROLES for words in flags for word in words if word)
    if not (all(names) and is_typed and has_roles and any(types)):
        return None
    if not any(roles) and not any(kind in _IS_TEXT for kind in types if kind):
        return None
    found = [next((_ROLES[word] for word in words if word), None) for words in flags]
    if "weight" in found:
        raise ValueError("line 3 gives the rows weights, which no certificate here covers")
    return [
        Column(name, None, _IS_TEXT.get(kind, True), role)
        for name, kind, role in zip(unique_names(names), types, found, strict=True)
    ]
