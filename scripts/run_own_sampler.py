"""Make all the runs of a plug-in's sampler on one data set, judge them, and draw the first."""

from pacsvm.core.faults import fault_of
from pacsvm.paper.algorithm2 import run_stream
from pacsvm.paper.estimates import empty_row
from pacsvm.paper.plugged.runs import not_sampled, sample
from pacsvm.paper.svm import PaperSvm
from pacsvm.pipeline.cache import read_arrays, stacking, write_records
from pacsvm.pipeline.jobs import running
from pacsvm.pipeline.plugins import load_plugin
from pacsvm.render.chain_figure import chain_figure
from pacsvm.render.figures import write_figure

with running(snakemake) as job:
    params, dataset, output = snakemake.params, snakemake.wildcards.dataset, snakemake.output
    model, plugin = (
        read_arrays(snakemake.input.model, PaperSvm),
        load_plugin(params.sampler["plugin"]),
    )
    name, faults = params.sampler["name"], []
    sampler = plugin.samplers[name]
    rngs = [run_stream(params.seed, dataset, name, n + 1) for n in range(params.runs)]
    found = not_sampled(dataset, name, empty_row(name, model, params.limit).note)
    try:
        if len(model.weights) <= params.limit:
            settings = {"count": params.draws, "delta": params.delta}
            found = sample(sampler, model, rngs, dataset=dataset, name=name, **settings)
    except (Exception, SystemExit) as error:
        faults.append(fault_of(error, plugin.file, name, dataset))
        found = not_sampled(dataset, name, faults[0].message)
        job.is_final = False
    with stacking(output.draws, len(found.draws)) as store:
        for draws in found.draws:
            store(draws)
    first, title = next(iter(found.draws), None), f"{name}: {sampler.caption},"
    write_figure(chain_figure(first, model.weights, found.row.note, title), output.figure)
    write_records(output.rows, [found.row])
    write_records(output.mixing, [found.mixing])
    write_records(output.faults, faults)
