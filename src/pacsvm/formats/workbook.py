"""The cells of an .xlsx sheet, as text."""

import io
import warnings
import zipfile
from typing import Any

import openpyxl

from pacsvm.core.screening import listing
from pacsvm.formats.delimited import Rows
from pacsvm.formats.limits import check_limit

_TABLE_ROWS = 10  # a shorter sheet beside a longer one is taken for notes


def read_workbook(content: bytes, wanted: str | None) -> tuple[Rows, list[str]]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_limit("bytes, once unpacked", sum(item.file_size for item in archive.infolist()))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which hold no data
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = {s.title: _rows(s) for s in book.worksheets if wanted in (None, s.title)}
    except ValueError:
        raise
    except Exception as error:  # openpyxl lets out whatever its zip and XML readers raise
        raise ValueError(f"this zip file is not a readable .xlsx workbook ({error})") from None

    names = listing([repr(name) for name in book.sheetnames])
    if not sheets:
        raise ValueError(f"--sheet {wanted!r} is not among the workbook's sheets: {names}")
    filled = [name for name, rows in sheets.items() if rows] or list(sheets)[:1]
    tables = [name for name in filled if len(sheets[name]) >= _TABLE_ROWS] or filled
    if len(tables) > 1:
        raise ValueError(f"several sheets hold data ({names}); choose one with --sheet")
    notes = [f"Read sheet {tables[0]!r}; --sheet chooses another."] if len(filled) > 1 else []
    return sheets[tables[0]], notes


def _rows(sheet: Any) -> Rows:
    sheet.reset_dimensions()  # some programs record a wrong size
    rows, width = [], 0
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        check_limit("lines", line)
        cells = [_text(value) for value in values]
        if any(cells):
            rows.append((line, cells))
            width = max(width, max(place for place, cell in enumerate(cells, 1) if cell))
            check_limit("cells", width * len(rows))
    # Empty columns on the left are a margin, unless they merely lack a name.
    margin = min((next(p for p, cell in enumerate(cells) if cell) for _, cells in rows), default=0)
    return [(line, (cells + [""] * width)[margin:width]) for line, cells in rows]


def _text(value: object) -> str:
    if isinstance(value, float) and not value.is_integer():
        # A stored 1.234 is not in doubt; the exponent keeps it from looking like thousands.
        text = repr(value)
        return f"{text}e0" if len(text.partition(".")[2]) == 3 and "e" not in text else text
    return "" if value is None else str(value).strip()
