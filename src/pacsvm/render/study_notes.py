"""The notes that the studies' tables share."""

from collections.abc import Iterable
from dataclasses import replace

from pacsvm.core.faults import Fault
from pacsvm.render.tables import Table
from pacsvm.studies.comparison_results import Peers
from pacsvm.studies.theorem_status import MEANINGS, theorem_status


def theorem_notes(methods: Iterable[str]) -> list[str]:
    found = {method: theorem_status(method) for method in methods}
    return [
        f"{kind.capitalize()} ({meaning}): {'; '.join(names)}."
        for kind, meaning in MEANINGS.items()
        if (names := [method for method, own in found.items() if own == kind])
    ]


def with_skipped(table: Table, peers: Iterable[Peers]) -> Table:
    if not (names := dict.fromkeys(one.dataset for one in peers if one.classes > 2)):
        return table
    note = f"Only mcmc and holdout take more than two classes, as in: {', '.join(names)}."
    return replace(table, notes=[*table.notes, note])


def fault_notes(faults: Iterable[Fault]) -> list[str]:
    """One for each method."""
    first: dict[str, Fault] = {}
    for fault in sorted(faults, key=lambda fault: not fault.is_fatal):
        first.setdefault(fault.method, fault)
    return [
        f"{method} is left out where it stopped, first on {fault.data}: {fault.message}"
        for method, fault in first.items()
    ]
