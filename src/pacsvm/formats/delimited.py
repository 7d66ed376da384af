"""Split CSV and its relatives into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from pacsvm.formats.limits import check_limit
from pacsvm.formats.numerals import is_number

Rows = list[tuple[int, list[str]]]  # each row that is not blank, with the line where it starts

SEPARATORS = "\t;|,"  # on a tie, the earlier: a comma may be a decimal mark
_NAMES = {"tab": "\t", r"\t": "\t", "space": " "}


def split_cells(text: str, separator: str | None) -> tuple[Rows, str]:
    if declared := re.match(r'"?sep=(.)"?\n', text):  # Excel's hint
        text, separator = text[declared.end() - 1 :], separator or declared[1]
    separator = _NAMES.get(separator, separator) if separator else _sniff(text[:2_000_000])
    if len(separator) != 1 or separator in '"\n\r':
        raise ValueError(f"--separator {separator!r} should be one character, 'tab' or 'space'")
    if separator == " ":
        text = re.sub(r"[ \t]+", " ", text)
    check_limit("cells", text.count(separator))
    if '"' in text:  # padding after a closing quote is harmless, but the parser would reject it
        text = re.sub(rf'" +(?=[{re.escape(separator.strip(" "))}\n]|$)', '"', text)
    return list(_parse(text, separator, strict=True)), separator


def _parse(text: str, separator: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for raw in reader:
            check_limit("columns", len(raw), f"line {line}")
            cells = [cell.strip() for cell in raw]
            if any(cells):
                yield line, cells[:-1] if separator == " " and not cells[-1] else cells
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise ValueError(
                f"line {line} cannot be split into fields ({error}); check its quotes, or name "
                "the --separator"
            ) from None


def _sniff(sample: str) -> str:
    """The separator that splits most lines alike or, in a close race, leaves most numbers whole."""
    agreement, numbers = {}, {}
    for separator in SEPARATORS + " ":
        rows = [row for _, row in islice(_parse(sample, separator, strict=False), 200)]
        widths = Counter(map(len, rows))
        agreement[separator] = max(
            (n / len(rows) for width, n in widths.items() if width > 1), default=0
        )
        cells = [cell for row in rows[-20:] for cell in row[:50]]
        numbers[separator] = sum(map(is_number, cells)) / max(1, len(cells))
    best = max(agreement[separator] for separator in SEPARATORS)
    if best < 0.5 and agreement[" "] > best:
        return " "
    candidates = [separator for separator in SEPARATORS if agreement[separator]]
    return max(candidates, key=lambda mark: agreement[mark] + numbers[mark] / 10, default=",")
