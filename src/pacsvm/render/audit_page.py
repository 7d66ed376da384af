"""audit.md: the verdicts and the evidence. Its text is in audit_page.md.j2."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from pacsvm.core.bounds import round_up
from pacsvm.paper.audit import VARIANCE_LEVEL, WIDEST_AGREEMENT, PrintedCase, audit, gain_over_a
from pacsvm.paper.density_error import DensityError
from pacsvm.paper.diagnostics import UNMIXED_RULE
from pacsvm.render.tables import markdown_grid


def audit_page(
    cases: Sequence[PrintedCase], errors: Sequence[DensityError], settings: Mapping[str, Any]
) -> str:
    cells = [cell for case in cases for cell in audit(case)]
    tables = {
        table: markdown_grid(
            ["cell", "printed", "regenerated", "verdict", "reason"],
            [
                [c.name, c.printed, c.regenerated, c.verdict, c.reason]
                for c in cells
                if c.table == table
            ],
        )
        for table in sorted({cell.table for cell in cells})
    }
    environment = Environment(
        undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    environment.filters |= {"up": round_up, "gain": gain_over_a}
    source = Path(__file__).with_suffix(".md.j2").read_text(encoding="utf-8")
    return environment.from_string(source).render(
        cases=cases,
        tables=tables,
        counts=Counter(cell.verdict for cell in cells),
        errors=errors,
        delta=settings["delta"],
        settings=markdown_grid(list(settings), [list(map(str, settings.values()))]),
        level=VARIANCE_LEVEL,
        widest=WIDEST_AGREEMENT,
        unmixed=UNMIXED_RULE,
    )
