# Which of the paper's claims survive other settings, and real data?

VARIED = list(dict.fromkeys(CONFIG.sensitivity.datasets))
DIMENSION = CONFIG.sensitivity.dimension
DIMENSIONS = sorted(set(DIMENSION.support_vectors)) if DIMENSION.draws else []


rule sensitivity:
    """The paper's claims under other settings, and on real data."""
    input:
        results("sensitivity/bounds.csv"),
        results("sensitivity/claims.md"),
        multiext(results("sensitivity/settings"), *FIGURE),
        multiext(results("sensitivity/size"), *FIGURE),
        multiext(results("sensitivity/grid"), ".csv", *FIGURE) if PAPER.grid else [],
        multiext(results("sensitivity/dimension"), *TABLE, *FIGURE) if DIMENSIONS else [],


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


if PAPER.grid:

    rule cross_settings:
        """One cell of the grid, on each data set; or with a size, on the real data."""
        input:
            examples=PAPER.of_each("cache/paper/{dataset}/examples.npz", VARIED),
        output:
            findings=results("cache/sensitivity/grid/{cell}.json"),
        wildcard_constraints:
            cell=one_of(PAPER.grid),
        group:
            "variations"
        resources:
            **asking(COSTS.case),
        params:
            settings=PAPER.case_settings,
            mus={name: CONFIG.datasets[name].mu for name in VARIED},
        script:
            "../../scripts/cross_settings.py"

    rule summarise_grid:
        """The grid's table and figure."""
        input:
            findings=[results(f"cache/sensitivity/grid/{cell}.json") for cell in PAPER.grid],
        output:
            table=reported("sensitivity/grid", [".csv"], "grid", "Sensitivity")[0],
            figure=reported("sensitivity/grid", FIGURE, "grid", "Sensitivity"),
        resources:
            **SMALL,
        script:
            "../../scripts/summarise_grid.py"


if DIMENSIONS:

    rule vary_dimension:
        """Method E's error against the exact KL, at each number of draws."""
        output:
            errors=results("cache/sensitivity/dimensions/{dimension}.json"),
        group:
            "variations"
        resources:
            **asking(COSTS.dimension),
        params:
            draws=sorted(set(DIMENSION.draws)),
            runs=CONFIG.sensitivity.runs,
            settings=CONFIG.model_dump(include={"rho", "bandwidth", "seed"}),
        script:
            "../../scripts/vary_dimension.py"

    rule summarise_dimension:
        """How the needed draws grow."""
        input:
            errors=[results(f"cache/sensitivity/dimensions/{count}.json") for count in DIMENSIONS],
        output:
            table=reported("sensitivity/dimension", TABLE, "dimension", "Sensitivity"),
            figure=reported("sensitivity/dimension", FIGURE, "dimension", "Sensitivity"),
        resources:
            **SMALL,
        params:
            tolerance=DIMENSION.tolerance,
        script:
            "../../scripts/summarise_dimension.py"
