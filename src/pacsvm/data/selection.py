"""From --map, --where, --skip-unlabelled and --count to the rows and the classes that are meant."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from pacsvm.core.arrays import Integers, Mask
from pacsvm.core.findings import Finding, assumption
from pacsvm.core.wording import counted, quote, quoted
from pacsvm.data.columns import Typing, type_columns
from pacsvm.data.labels import absent_labels, class_key, class_named
from pacsvm.data.names import fold
from pacsvm.data.options import ReadingOptions
from pacsvm.data.raw_table import Column, RawTable, text_array
from pacsvm.data.refusal import refuse
from pacsvm.data.roles import Roles

MOST_CASES = 10**12


@dataclass(frozen=True, eq=False)
class Selected:
    rows: Mask
    findings: list[Finding]
    columns: list[int]  # by which --where selects


def with_classes_mapped(table: RawTable, roles: Roles, equations: Sequence[str]) -> RawTable:
    """All pairs apply at once, so a class is never renamed twice."""
    if not equations:
        return table
    places = [roles.label, *(p for role, p in roles.others if role in ("predicted", "against"))]
    keys = {class_key(cell) for place in places for cell in table.whole(place).coded[1]}
    pairs: dict[str, str] = {}
    for text in equations:
        splits = list(_splits(text))
        old, new = next((pair for pair in splits if class_key(pair[0]) in keys), splits[0])
        if pairs.setdefault(class_key(old), new) != new:
            raise ValueError(f"--map gives {quote(old)} two new names")
    for place in places:
        column = table.whole(place)
        codes, spellings = column.coded
        cells = text_array([pairs.get(class_key(cell), cell) for cell in spellings]).take(codes)
        table = table.with_column(place, replace(column, cells=cells, is_text=None))
    if unused := [old for old in pairs if old not in keys]:
        note = f"--map names {quoted(unused)}, which no label or prediction is."
        return replace(table, warnings=[*table.warnings, note])
    return table


def selected_rows(table: RawTable, roles: Roles, options: ReadingOptions) -> Selected:
    rows, findings = np.ones(len(table.lines), dtype=bool), []
    conditions = _conditions(table, options.where)
    for place, values in conditions.items():
        matches = _matching(table.whole(place), values)
        _check_selects_fairly(table, roles, place, matches)
        rows &= matches
    if conditions:
        such = " and ".join(
            f"{quote(table.names[place])} is {' or '.join(map(quote, values))}"
            for place, values in conditions.items()
        )
        text = (
            f"The claims are about rows where {such}: {rows.sum():,} of the file's {len(rows):,}."
        )
        findings.append(assumption("selected_rows", text))
    for place in roles.places("count"):
        if not options.has_answers:
            raise ValueError("--count needs a model's answers; name them with --predicted")
        rows &= parse_counts(table, table.whole(place), options.decimal, rows) > 0
    if options.skip_unlabelled:
        column = table.whole(roles.label)
        codes, spellings = column.coded
        verbatim = column.is_verbatim or roles.label in roles.categorical
        is_skipped = rows & np.isin(spellings, absent_labels(spellings, verbatim))[codes]
        text = (
            f"Skipped as unlabelled: {counted(is_skipped.sum(), 'row')}. Whether a row has a label "
            "does not depend on its class, or on whether the model gets it right."
        )
        findings += [assumption("skipped_rows", text)] if is_skipped.any() else []
        rows &= ~is_skipped
    if not rows.any():
        raise ValueError("no row is left after --where, --count and --skip-unlabelled")
    if options.map:
        text = (
            f"These classes were renamed, without regard to the result: {quoted(options.map, 30)}."
        )
        findings.append(assumption("renamed_classes", text))
    return Selected(rows, findings, list(conditions))


def parse_counts(
    table: RawTable, column: Column, decimal: str | None, among: Mask | bool = True
) -> Integers:
    """Refuse what is not a whole number of cases. Rows that are not ``among`` count as 0."""
    typed = type_columns(table, [replace(column, is_text=None)], Typing(decimal, impute=True))
    refuse([problem for problem in typed.problems if problem.option == "--decimal"])
    values = pd.to_numeric(typed.X.iloc[:, 0], errors="coerce").to_numpy(np.float64)
    is_bad = among & ~((values >= 0) & (np.floor(values) == values))
    if is_bad.any():
        row = int(is_bad.argmax())
        raise ValueError(
            f"{table.place(column, row)}: {column.texts[row].as_py()!r} is no count. --count takes "
            "whole numbers of cases; no certificate here covers weights"
        )
    counts = np.where(among, values, 0)
    if counts.sum() > MOST_CASES:
        raise ValueError(f"the counts in {column.name!r} exceed the limit of {MOST_CASES:,} cases")
    return counts.astype(np.int64)


def _splits(text: str) -> Iterator[tuple[str, str]]:
    """At each equals sign, since a name may hold one too."""
    for place in (place for place, character in enumerate(text) if character == "="):
        yield text[:place].strip(), text[place + 1 :].strip()


def _conditions(table: RawTable, equations: Sequence[str]) -> dict[int, list[str]]:
    conditions: dict[int, list[str]] = {}
    names = set(map(fold, table.names))
    for text in equations:
        splits = list(_splits(text))
        name, value = next((pair for pair in splits if fold(pair[0]) in names), splits[0])
        conditions.setdefault(table.find_only(name, "--where"), []).append(value)
    return conditions


def _matching(column: Column, values: Sequence[str]) -> Mask:
    """Letter case and the spelling of a number do not count."""
    codes, spellings = column.coded
    keys, wanted = np.array(list(map(class_key, spellings)), dtype=object), []
    for value in values:
        if (place := class_named(value, spellings)) is not None:
            wanted.append(keys[place])
        elif class_key(value) in keys:
            wanted.append(class_key(value))
        else:
            raise ValueError(
                f"--where finds no row whose {quote(column.name)} is {quote(value)}; it holds "
                f"{quoted(spellings, 12)}"
            )
    return np.asarray(pd.Index(keys).isin(wanted)[codes])


def _check_selects_fairly(table: RawTable, roles: Roles, place: int, matches: Mask) -> None:
    """A bound on the rows that a result selects says nothing of future rows."""
    outcomes = {roles.label: "the truth"}
    outcomes |= {p: f"the {role}" for role, p in roles.others if role in ("predicted", "score")}
    what = outcomes.get(place, "").replace("predicted", "prediction")
    for predicted in roles.places("predicted"):
        truth, answers = (table.whole(p).texts for p in (roles.label, predicted))
        is_right = pc.equal(truth, answers).to_numpy(zero_copy_only=False)
        is_wrong = ~is_right & pc.not_equal(truth, "").to_numpy(zero_copy_only=False)
        if is_wrong.sum() >= 5 and np.array_equal(matches, is_right):
            what = "whether the prediction is right"
    if what:
        raise ValueError(
            f"--where may not select by {quote(table.names[place])}, which is {what}; to bound one "
            "class, require its recall or precision"
        )
