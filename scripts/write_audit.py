"""Write audit.md and its pictures."""

import json
from pathlib import Path

from pacsvm.formats.atomic import write_text
from pacsvm.formats.cache import read_arrays, read_records
from pacsvm.paper.audit import Case
from pacsvm.paper.density_error import DensityError
from pacsvm.paper.estimates import Row
from pacsvm.paper.evidence import Evidence
from pacsvm.paper.model import Model
from pacsvm.pipeline.jobs import logged
from pacsvm.render.audit_figures import comparison_figure, density_error_figure, drift_figure
from pacsvm.render.audit_page import audit_page
from pacsvm.render.figures import write_figure

with logged(snakemake.log[0]):
    files, params, output = snakemake.input, snakemake.params, snakemake.output
    printed = json.loads(Path(files.printed).read_bytes())
    cases = [
        Case(
            printed=printed[name],
            model=read_arrays(files.models[place], Model),
            rows={row.method: row for row in read_records(files[name], Row)},
            evidence=read_arrays(files.evidence[place], Evidence),
            runs=params.runs,
            mu_is_given=mu_is_given,
        )
        for place, (name, mu_is_given) in enumerate(params.mu_is_given.items())
    ]
    errors = read_records([files.errors], DensityError)
    write_text(output.page, audit_page(cases, errors, params.delta))
    write_figure(comparison_figure(cases), [output.comparison])
    write_figure(drift_figure(cases), [output.drift])
    write_figure(density_error_figure(errors), [output.density_error])
