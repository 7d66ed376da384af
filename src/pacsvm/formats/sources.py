"""Recognise a data file by its content, and hand it to the right reader."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from pacsvm.formats.arff import is_arff, read_arff
from pacsvm.formats.atomic import PathLike
from pacsvm.formats.delimited import split_cells
from pacsvm.formats.layout import arrange
from pacsvm.formats.libsvm import SparseRows, is_libsvm, read_rows
from pacsvm.formats.numerals import MARKS
from pacsvm.formats.sheet import LABEL_NAMES, Sheet, fold
from pacsvm.formats.text import decode, read_bytes


@dataclass(frozen=True)
class Dialect:
    """How a file is written. Whatever is None is worked out from the file."""

    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, *MARKS):
            raise ValueError(f"--decimal should be a point or a comma, not {self.decimal!r}")


def read_source(
    path: PathLike, dialect: Dialect, names: Collection[str], allow_missing: bool
) -> Sheet | SparseRows:
    """``names`` are columns that the caller expects; they help to find the header."""
    content = read_bytes(path)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("this is an old .xls file, or a protected one; save it as .xlsx or CSV")
    if content.startswith(b"PK\x03\x04"):
        from pacsvm.formats.workbook import read_workbook  # openpyxl is slow to import

        (rows, warnings), separator = read_workbook(content, dialect.sheet), ","
    else:
        text, warnings = decode(content, dialect.encoding)
        if is_arff(text):
            return replace(read_arff(text), warnings=warnings)
        if dialect.separator is None and is_libsvm(text, Path(path).suffixes[-2:]):
            found = read_rows(text.split("\n"), allow_missing=allow_missing)
            if not found.lines:
                raise ValueError("the file is empty: it has no data rows")
            return found
        rows, separator = split_cells(text, dialect.separator)
    known = {fold(name) for name in (*LABEL_NAMES, *names) if not name.isdecimal()}
    sheet = arrange(rows, separator, dialect.header, known)
    return replace(sheet, warnings=[*warnings, *sheet.warnings])
