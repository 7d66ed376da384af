"""What every reader of tables produces: named columns of text, not yet interpreted."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from pacsvm.core.screening import listing

LABEL_NAMES = ("label", "class", "target")


@dataclass(frozen=True)
class Column:
    """A sparse column lists the ``rows`` of its cells; its other rows hold ``default``."""

    name: str
    cells: Sequence[str]
    is_text: bool | None = None  # where the format declares it
    rows: Sequence[int] | None = None
    default: str = "0"

    def filled(self, count: int) -> Sequence[str]:
        if self.rows is None:
            return self.cells
        cells = [self.default] * count
        for row, cell in zip(self.rows, self.cells, strict=True):
            cells[row] = cell
        return cells


@dataclass(frozen=True)
class Sheet:
    columns: Sequence[Column]
    lines: Sequence[int]  # where each row starts in the file
    has_header: bool = True
    separator: str = ","
    warnings: Sequence[str] = ()

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def place(self, column: Column, cell: int) -> str:
        row = cell if column.rows is None else column.rows[cell]
        return f"line {self.lines[row]} (row {row + 1}), column {column.name!r}"

    def find(self, wanted: str | int, option: str) -> int:
        """A column by its name, else by its name in any case, else by its number from 1."""
        names = self.names
        if isinstance(wanted, str):
            if wanted in names:
                return names.index(wanted)
            similar = [place for place, name in enumerate(names) if fold(name) == fold(wanted)]
            if len(similar) == 1:
                return similar[0]
        if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
            return int(wanted) - 1
        known = listing([repr(name) for name in names], 12)
        raise ValueError(f"{option} {wanted!r} is no column's name or number; the columns: {known}")


def fold(text: str) -> str:
    """Ignore case, spacing and Unicode's variant forms."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def unique_names(names: Sequence[str]) -> list[str]:
    """Call an unnamed column by its number, and add the number to a name that is taken."""
    unique: dict[str, None] = {}
    for number, given in enumerate(names, 1):
        name = unicodedata.normalize("NFC", given) or f"column {number}"
        while name in unique:
            name = f"{name} (column {number})"
        unique[name] = None
    return list(unique)
