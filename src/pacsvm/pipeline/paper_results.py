"""The paper's cached results, read back for the audit and the page."""

import json
from pathlib import Path
from typing import Any

from pacsvm.paper.diagnostics import Mixing
from pacsvm.paper.estimates import TableRow
from pacsvm.paper.printed_case import PrintedCase
from pacsvm.paper.replication import OwnResult, Replication, Study
from pacsvm.paper.side_results import DensityError, SideExperiments
from pacsvm.paper.svm import PaperSvm
from pacsvm.pipeline.cache import read_arrays, read_records


def read_replication(files: Any, params: Any) -> Replication:
    """From the inputs and params of `write_audit` or `write_page`."""
    printed, studies = json.loads(Path(files.printed).read_bytes()), []
    experiments = {Path(path).parent.name: path for path in files.experiments}
    for place, (name, definition) in enumerate(params.datasets.items()):
        model, case = read_arrays(files.models[place], PaperSvm), None
        rows = {row.method: row for row in read_records([files.rows[place]], TableRow)}
        if name in printed["datasets"]:
            found = read_arrays(experiments[name], SideExperiments) if name in experiments else None
            case = PrintedCase(
                printed["datasets"][name], model, rows, found, definition, params.settings
            )
        studies.append(Study(name, model, rows, definition, params.hashes.get(name), case))
    errors = read_records(files.errors, DensityError)
    return Replication(studies, params.settings, params.limits, errors)


def read_own_results(files: Any, params: Any) -> list[OwnResult]:
    rows, mixings = read_records(files.own_rows, TableRow), read_records(files.own_mixings, Mixing)
    found = []
    for row, mixing, chain in zip(rows, mixings, files.own_chains, strict=True):
        caption, plugin, content = params.own[row.method]
        found.append(OwnResult(row, mixing, caption, plugin, content, Path(chain).read_bytes()))
    return found
