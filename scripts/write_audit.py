"""Write audit.md and its pictures."""

import json
from pathlib import Path

from pacsvm.core.atomic import write_text
from pacsvm.paper.audit import PrintedCase
from pacsvm.paper.density_error import DensityError
from pacsvm.paper.diagnostics import Mixing
from pacsvm.paper.estimates import TableRow, flagged
from pacsvm.paper.side_experiments import SideExperiments
from pacsvm.paper.svm import PaperSvm
from pacsvm.pipeline.cache import read_arrays, read_records
from pacsvm.pipeline.jobs import logged
from pacsvm.render.audit_figures import density_error_figure, drift_figure, printed_figure
from pacsvm.render.audit_page import audit_page
from pacsvm.render.figures import write_figure

with logged(snakemake.log[0]):
    files, params, output = snakemake.input, snakemake.params, snakemake.output
    printed = json.loads(Path(files.printed).read_bytes())
    cases = [
        PrintedCase(
            printed=printed[name],
            model=read_arrays(files.models[place], PaperSvm),
            rows={
                row.method: row
                for row in flagged(
                    read_records(files[name], TableRow), read_records([files.mixing[place]], Mixing)
                )
            },
            experiments=read_arrays(files.experiments[place], SideExperiments),
            draws=params.settings["draws"],
            runs=params.settings["runs"],
            mu_is_given=mu_is_given,
        )
        for place, (name, mu_is_given) in enumerate(params.mu_is_given.items())
    ]
    errors = read_records([files.errors], DensityError)
    write_text(output.page, audit_page(cases, errors, params.settings))
    write_figure(printed_figure(cases), [output.printed])
    write_figure(drift_figure(cases), [output.drift])
    write_figure(density_error_figure(errors), [output.density_error])
