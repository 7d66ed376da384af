# Which of the paper's claims survive other settings, and real data?

VARIED = list(dict.fromkeys(CONFIG.sensitivity.datasets))


rule sensitivity:
    """The paper's claims under other settings, and on real data."""
    input:
        results("sensitivity/bounds.csv"),
        results("sensitivity/claims.md"),
        multiext(results("sensitivity/settings"), *FIGURE),
        multiext(results("sensitivity/size"), *FIGURE),


rule vary_setting:
    """One value of one setting, on each data set."""
    input:
        examples=PAPER.of_each("cache/paper/{dataset}/examples.npz", VARIED),
    output:
        findings=results("cache/sensitivity/settings/{setting}/{value}.json"),
    group:
        "variations"
    resources:
        **asking(COSTS.case),
    params:
        settings=PAPER.case_settings,
        mus={name: CONFIG.datasets[name].mu for name in VARIED},
    script:
        "../../scripts/vary_setting.py"


rule vary_size:
    """Real data, with test rows."""
    output:
        findings=results("cache/sensitivity/sizes/{size}.json"),
    group:
        "variations"
    resources:
        **asking(COSTS.case),
    params:
        settings=PAPER.case_settings,
    script:
        "../../scripts/vary_size.py"


rule summarise_sensitivity:
    """The table, the claims and the figures."""
    input:
        findings=PAPER.case_files(),
        printed=PRINTED_TABLES,
    output:
        table=reported("sensitivity/bounds", [".csv"], "sensitivity", "Sensitivity")[0],
        claims=reported("sensitivity/claims", [".md"], "claims", "Sensitivity")[0],
        settings=reported("sensitivity/settings", FIGURE, "settings", "Sensitivity"),
        sizes=reported("sensitivity/size", FIGURE, "size", "Sensitivity"),
    resources:
        **SMALL,
    params:
        settings=PAPER.case_settings,
    script:
        "../../scripts/summarise_sensitivity.py"
