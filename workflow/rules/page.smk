# The audit of the printed tables, and the page that holds it all.

AUDIT = {stem: reported(f"paper/{stem}", FIGURE, stem, "Audit") for stem in AUDIT_FIGURES}
AUDIT["audit_text"] = reported("paper/audit", [".md"], "audit_page", "Audit")[0]

if PAPER.audited:

    rule run_side_experiments:
        """The literal random walk, the blind chain, the SVM's answers and the density's error."""
        input:
            models=PAPER.of_each("cache/paper/{dataset}/model.npz", PAPER.audited),
            compiled=results("cache/compiled"),
        output:
            experiments=PAPER.of_each("cache/audit/{dataset}/experiments.npz", PAPER.audited),
            errors=results("cache/audit/density_errors.json"),
        group:
            "sampling"
        resources:
            **asking(COSTS.side_experiments),
        params:
            seed=CONFIG.seed,
            draws=CONFIG.draws,
            kernel=PAPER.kernel,
            rho=CONFIG.rho,
            bandwidth=CONFIG.bandwidth,
        script:
            "../../scripts/run_side_experiments.py"


rule write_page:
    """The verdict, the tables, the claims, the figures, the audit and the provenance."""
    input:
        models=PAPER.of_each("cache/paper/{dataset}/model.npz"),
        rows=PAPER.of_each("cache/paper/{dataset}/rows.json"),
        experiments=PAPER.of_each("cache/audit/{dataset}/experiments.npz", PAPER.audited),
        errors=[results("cache/audit/density_errors.json")] if PAPER.audited else [],
        own_rows=PAPER.of_each("cache/samplers/{dataset}/{sampler}/rows.json"),
        own_mixings=PAPER.of_each("cache/samplers/{dataset}/{sampler}/mixing.json"),
        own_chains=PAPER.of_each("paper/samplers/{dataset}/{sampler}.png"),
        chains=[results(f"paper/{stem}.png") for stem in PAPER.stems("chain")],
        others=PAPER.tables_and_figures(),
    output:
        **(AUDIT if PAPER.has_audit else {}),
        page=reported("paper/index", [".html"], "page", "Paper")[0],
        side_by_side=[results(f"paper/printed_and_ours{end}") for end in TABLE if PAPER.printed],
        summary=results("paper/summary.txt"),
        provenance=results("paper/provenance.json"),
    group:
        "page"
    resources:
        **asking(COSTS.page),
    params:
        settings=CONFIG.settings,
        configuration=PAPER.configuration(),
        captions={
            name: own.samplers[name].caption for name, own in ADAPTER.plugins.samplers.items()
        },
        revision=revision,
    script:
        "../../scripts/write_page.py"
