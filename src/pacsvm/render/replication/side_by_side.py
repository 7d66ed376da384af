"""The printed Tables III and IV beside ours."""

from collections.abc import Mapping
from typing import Any

from pacsvm.paper.printed_case import PrintedCase
from pacsvm.render import paper_tables as tables

HEADER = ["method", "KL, printed", "KL, ours", "Q_D, printed", "Q_D, inferred¹", "Q_D, theorem²"]


def side_by_side_cells(case: PrintedCase) -> list[list[str]]:
    return [
        [
            tables.marked_method(case.rows[method]),
            tables.mean_text(printed, "kl"),
            tables.mean_text(case.rows[method], "kl"),
            tables.mean_text(printed, "qd_inferred", is_printed=True),
            tables.mean_text(case.rows[method], "qd_inferred"),
            tables.mean_text(case.rows[method], "qd_theorem"),
        ]
        for method, printed in case.printed_rows.items()
    ]


def side_by_side_notes(settings: Mapping[str, Any]) -> list[str]:
    return [
        f"{tables.METHODS_NOTE} {tables.spread_note(settings['runs'], settings['delta'])}",
        f"¹ {tables.inferred_note(settings['draws'])}",
        f"² {tables.theorem_note('the training rows as m')}",
    ]
