# Does this run give the tables that we got? `make reference` renews the reference.


rule check:
    """Run the paper, and fail unless Tables I-IV agree with the committed reference tables."""
    input:
        results("paper/index.html"),
        tables=[path for path in PAPER.tables_and_figures() if path.endswith(".csv")],
        references=[workflow.source_path(f"../reference/table{n}.csv") for n in (1, 2, 3, 4)],
    retries: 0
    localrule: True
    params:
        settings=CONFIG.settings,
    script:
        "../../scripts/check_tables.py"
