"""Write index.html, its summary for a terminal, and the table of the other methods."""

from dataclasses import replace
from pathlib import Path

from pacsvm.core.atomic import write_text
from pacsvm.paper.methods import PAPERS_METHODS
from pacsvm.pipeline.jobs import logged
from pacsvm.pipeline.paper_results import read_own_results, read_replication
from pacsvm.render.paper_tables import more_methods_csv
from pacsvm.render.replication.page import replication_page
from pacsvm.render.replication.summary import summary_text

with logged(snakemake.log[0]):
    files, output = snakemake.input, snakemake.output
    found = read_replication(files, snakemake.params)
    found = replace(found, own_results=read_own_results(files, snakemake.params))
    chains = {
        study.name: Path(path).read_bytes()
        for study, path in zip(found.studies, files.chains, strict=True)
    }
    pictures = {Path(path).name: Path(path).read_bytes() for path in files.audit_pictures}
    write_text(output.page, replication_page(found, chains, pictures, snakemake.params.all_code))
    write_text(output.summary, summary_text(found))
    more = [
        (study.name, row)
        for study in found.studies
        for row in (*study.rows.values(), *(own.row for own in found.own_results_on(study)))
        if row.method not in PAPERS_METHODS
    ]
    write_text(output.more_methods, more_methods_csv(more))
