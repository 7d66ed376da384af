"""summary.txt, which `make` prints: the printed tables beside ours, and the verdict."""

from textwrap import fill

from pacsvm.paper.replication import Replication
from pacsvm.render.paper_tables import row_note
from pacsvm.render.replication.side_by_side import HEADER, side_by_side_cells, side_by_side_notes
from pacsvm.render.replication.verdict import cautions, verdict
from pacsvm.render.tables import Table, as_text

WIDTH = 100


def summary_text(replication: Replication) -> str:
    parts = [fill(sentence, WIDTH) for sentence in cautions(replication)]
    parts += [fill(f"{point.lead} {point.detail}", WIDTH) for point in verdict(replication)]
    for case in replication.cases:
        notes = [row_note(row, row.method) for row in case.rows.values() if row.note]
        table = Table(f"Table {case.table}", [], [], HEADER, side_by_side_cells(case), notes)
        parts.append(as_text(table))
    if replication.cases:
        parts.append("\n".join(fill(n, WIDTH) for n in side_by_side_notes(replication.settings)))
    return "\n\n".join(parts) + "\n"
