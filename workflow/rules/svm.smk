# Stage 2: the SVM, whose weights are sampled.


rule fit_svm:
    """Algorithm 2, line 1."""
    input:
        examples=results("cache/paper/{dataset}/examples.npz"),
    output:
        model=results("cache/paper/{dataset}/model.npz"),
    group:
        "models"
    resources:
        **asking(COSTS.svm),
    params:
        kernel=PAPER.kernel,
        cost=CONFIG.settings["cost"],
        limit=CONFIG.max_support_vectors.sampling,
    script:
        "../../scripts/fit_svm.py"
