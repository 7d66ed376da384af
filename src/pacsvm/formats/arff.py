"""Weka's ARFF, dense or sparse. SciPy's reader has neither sparse rows nor strings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from pacsvm.formats.limits import check_limit
from pacsvm.formats.sheet import Column, Sheet, unique_names

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_FIELD = re.compile(rf"""\s*+((?:\d+\s+)?(?:{_QUOTED})|(?!['"])[^,]*+)\s*(,|$)""")
_BEFORE_COMMENT = re.compile(rf"""(?:{_QUOTED}|[^%]|(?<=\S)%)*+""")


@dataclass
class _Attribute:
    name: str
    is_text: bool
    levels: list[str] | None
    cells: list[str] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)


def is_arff(text: str) -> bool:
    return bool(re.match(r"(?:\s|%.*)*+@(relation|attribute)\s", text, re.IGNORECASE))


def read_arff(text: str) -> Sheet:
    content = _content(text)
    attributes = list(_header(content))
    check_limit("sparse features", len(attributes))
    lines: list[int] = []
    stored = 0
    for number, line in content:
        for attribute, cell in _cells(line, number, attributes):
            if attribute.levels is not None and cell != "?" and cell not in attribute.levels:
                raise ValueError(
                    f"line {number}, column {attribute.name!r}: {cell!r} is not a declared value"
                )
            attribute.cells.append(cell)
            attribute.rows.append(len(lines))
            stored += 1
        check_limit("cells", stored)
        lines.append(number)
    if not lines or not attributes:
        raise ValueError("the file has no data rows, or no @attribute or @data line")

    is_sparse = stored < len(lines) * len(attributes)
    names = unique_names([attribute.name for attribute in attributes])
    columns = [
        # A sparse row omits zeros, and for a nominal attribute zero means its first value.
        Column(name, a.cells, a.is_text, a.rows if is_sparse else None, (a.levels or ["0"])[0])
        for name, a in zip(names, attributes, strict=True)
    ]
    return Sheet(columns, lines)


def _content(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        if "%" in line and (kept := _BEFORE_COMMENT.match(line)):
            line = kept[0]
        if line := line.strip():
            yield number, line


def _header(content: Iterator[tuple[int, str]]) -> Iterator[_Attribute]:
    for number, line in content:
        if line.lower() == "@data":
            return
        if line.lower().startswith("@relation"):
            continue
        if not (match := _ATTRIBUTE.fullmatch(line)):
            raise ValueError(f"line {number} should be an @attribute or @data line")
        name, kind = _unquote(match[1]), match[2]
        if kind.startswith("{") and kind.endswith("}"):
            yield _Attribute(name, True, [_unquote(level) for level in _fields(kind[1:-1], number)])
        elif known := re.match(r"(numeric|real|integer)\b|string\b|date\b", kind, re.IGNORECASE):
            yield _Attribute(name, known[1] is None, None)
        else:
            raise ValueError(f"line {number}: the type {kind!r} of {name!r} is not supported")


def _cells(line: str, number: int, attributes: list[_Attribute]) -> list[tuple[_Attribute, str]]:
    if re.search(r",\s*\{[-+.\deE\s]*\}$", line):
        raise ValueError(f"line {number} gives its row a weight, which no certificate here covers")
    if not line.startswith("{"):
        fields = _fields(line, number)
        if len(fields) != len(attributes):
            raise ValueError(
                f"line {number} has {len(fields)} fields, but {len(attributes)} are declared"
            )
        return list(zip(attributes, map(_unquote, fields), strict=True))

    if not line.endswith("}"):
        raise ValueError(f"line {number}: the sparse row lacks its closing brace")
    cells: dict[int, str] = {}
    for entry in _fields(line[1:-1], number) if line[1:-1].strip() else []:
        match = re.fullmatch(r"([0-9]{1,12})\s+(.+)", entry)
        if not match or int(match[1]) >= len(attributes) or int(match[1]) in cells:
            raise ValueError(f"line {number}: {entry!r} has a bad, unknown or repeated index")
        cells[int(match[1])] = _unquote(match[2])
    return [(attributes[index], cell) for index, cell in cells.items()]


def _fields(text: str, number: int) -> list[str]:
    if "'" not in text and '"' not in text:
        return [part.strip() for part in text.split("," if "," in text else "\t")]
    fields, position = [], 0
    while match := _FIELD.match(text, position):
        fields.append(match[1].strip())
        if not match[2]:
            return fields
        position = match.end()
    raise ValueError(f"line {number} has a quote that is not closed, or text after one")


def _unquote(value: str) -> str:
    if not re.fullmatch(_QUOTED, value):
        return value
    escapes = {"n": "\n", "t": "\t", "r": "\r"}
    return re.sub(r"\\(.)", lambda match: escapes.get(match[1], match[1]), value[1:-1])
