"""Find the header and the data among a table's rows."""

from collections import Counter
from collections.abc import Collection, Sequence

from pacsvm.formats.delimited import Rows
from pacsvm.formats.numerals import could_be_keys, is_missing, is_number
from pacsvm.formats.sheet import Column, Sheet, fold, unique_names

_PREAMBLE = 100  # the header is looked for among this many rows


class _Profile:
    """What the rows look like: which columns hold numbers, and which a few recurring words."""

    def __init__(self, rows: Sequence[list[str]], width: int) -> None:
        full = [row for row in rows if len(row) == width]
        late = full[len(full) // 2 :][: min(200, 10 + 20_000 // width)]
        self.width, self.numeric, self.levels = width, [], {}
        for column in range(width):
            present = [row[column] for row in late if not is_missing(row[column])]
            if 2 * sum(map(is_number, present)) > len(present):
                self.numeric.append(column)
            elif 3 * len(counts := Counter(row[column] for row in full)) <= len(full):
                self.levels[column] = counts

    def tally(self, row: list[str]) -> tuple[int, int]:
        """How many numbers and how many words the row has where numbers belong."""
        cells = [row[c] for c in self.numeric if c < len(row) and not is_missing(row[c])]
        numbers = sum(map(is_number, cells))
        return numbers, len(cells) - numbers

    def recurring(self, row: list[str]) -> list[bool]:
        return [counts[row[c]] > 1 for c, counts in self.levels.items() if len(row) == self.width]

    def is_full(self, row: list[str]) -> bool:
        return abs(len(row) - self.width) <= 1 and 2 * sum(map(bool, row)) > self.width - (
            not row[0]
        )

    def is_data(self, row: list[str]) -> bool:
        if not self.numeric:
            return self.is_full(row) and any(self.recurring(row))
        numbers, words = self.tally(row)
        return self.is_full(row) and numbers > 0 and numbers >= words


def arrange(rows: Rows, separator: str, header: bool | None, known: Collection[str]) -> Sheet:
    """``known`` are folded names that mark a row as the header. ``header`` settles any doubt."""
    if not rows:
        raise ValueError("the file is empty: it has no data rows")
    lines = [line for line, _ in rows]
    cells, width = _trim([row for _, row in rows])
    profile = _Profile(cells, width)
    heading, start = _find_header(cells[:_PREAMBLE], lines, profile, header, known)
    if start == len(cells):
        raise ValueError("the file has a header, but no data rows")

    body, warnings = cells[start:], []
    names = [""] * width if heading is None else list(cells[heading])
    names[0] = names[0].removeprefix("# ")  # as NumPy writes a header
    if len(names) == width - 1 and _are_row_names([row[0] for row in body]):
        names.insert(0, "")  # R leaves their column out of the header
    for row in range(start, len(cells)):
        if len(cells[row]) != len(names):
            raise ValueError(
                f"line {lines[row]} (row {row - start + 1}) has {len(cells[row])} fields, but the "
                f"table has {len(names)} columns; check the line, or name the --separator"
            )
    if skipped := [str(lines[row]) for row in range(start) if row != heading]:
        warnings.append(f"Skipped as a title or notes: line {', '.join(skipped)}.")
    columns = list(map(Column, unique_names(names), zip(*body, strict=True)))
    return Sheet(columns, lines[start:], heading is not None, separator, warnings)


def _are_row_names(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells) > 1 and could_be_keys(cells)


def _trim(rows: list[list[str]]) -> tuple[list[list[str]], int]:
    """Remove the empty fields that trailing separators leave. Also return the usual width."""
    counts = Counter(map(len, rows))
    width = max(counts, key=lambda length: (counts[length], length))
    while width > 1 and not any(row[width - 1] for row in rows if len(row) >= width):
        width -= 1
    return [row if any(row[width:]) else row[:width] for row in rows], width


def _find_header(
    rows: list[list[str]],
    lines: list[int],
    profile: _Profile,
    header: bool | None,
    known: Collection[str],
) -> tuple[int | None, int]:
    """The header's row, if there is one, and the first row of data."""
    first_full = next((place for place, row in enumerate(rows) if profile.is_full(row)), 0)
    if header is False:
        return None, first_full
    start = next((place for place, row in enumerate(rows) if profile.is_data(row)), None)
    if start is None:  # nothing to go by, so a header is the likelier
        return first_full, first_full + 1
    named = [
        place
        for place, row in enumerate(rows[: start + 1])
        if profile.is_full(row)
        and any(fold(cell) in known for cell in row)
        and not any(profile.recurring(row))
    ]
    candidates = named or [
        place
        for place, row in enumerate(rows[:start])
        if profile.is_full(row) and (profile.tally(row)[1] or not profile.numeric)
    ]
    if not candidates and (header or _counts_up(rows[start])):
        candidates = [start]
    if not candidates:
        return None, _start_without_header(rows, lines, profile, start)

    # Of two header rows, the one with group names or units has fewer different entries.
    heading = max(candidates, key=lambda place: len(set(filter(None, rows[place]))))
    for place in range(heading + 1, start):
        numbers, words = profile.tally(rows[place])
        if numbers or not words or any(profile.recurring(rows[place])):
            return heading, place  # faulty data, which must be reported and not skipped
    return heading, max(start, heading + 1)


def _counts_up(row: list[str]) -> bool:
    """The header that pandas gives unnamed columns."""
    cells = row[1:] if row[0] == "" else row
    return len(cells) > 2 and cells == [str(number) for number in range(len(cells))]


def _start_without_header(
    rows: list[list[str]], lines: list[int], profile: _Profile, start: int
) -> int:
    recurring = profile.recurring(rows[start])
    if (recurring and not any(recurring)) or (not profile.numeric and not all(recurring)):
        raise ValueError(
            f"line {lines[start]} may be a header or data; say which with --header or --no-header"
        )
    for place, row in enumerate(rows[:start]):
        if sum(map(bool, row)) > 1 and not row[0].startswith("#"):
            if not profile.tally(row)[1]:
                return place
            raise ValueError(
                f"line {lines[place]} has {sum(map(bool, row))} fields, but the rows below have "
                f"{profile.width}; name the --separator, or use --no-header if it is a title"
            )
    return start
