# Stage 4: method E's kernel density estimate.


rule compile_density:
    """Once, and not in each of the jobs that start together."""
    output:
        done=results("cache/compiled"),
    group:
        "models"
    resources:
        **SMALL,
    script:
        "../../scripts/compile_density.py"


rule estimate_density:
    """Algorithm 2, lines 5 and 6, at every draw of a batch."""
    input:
        draws=results("cache/paper/{dataset}/{method}/{batch}/draws.npy"),
        runs=results("cache/paper/{dataset}/{method}/{batch}/runs.json"),
        compiled=results("cache/compiled"),
    output:
        runs=results("cache/paper/{dataset}/{method}/{batch}/density_runs.json"),
    group:
        "sampling"
    resources:
        **asking(COSTS.density),
    params:
        bandwidth=CONFIG.bandwidth,
    script:
        "../../scripts/estimate_density.py"
