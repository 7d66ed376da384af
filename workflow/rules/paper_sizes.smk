# How large the jobs of the paper's study can be, as far as that is known before the SVM is fitted.

from pacsvm.paper.runs import HELD_WEIGHTS
from pacsvm.pipeline.batches import run_numbers


def row_count(name):
    dataset = CONFIG.datasets[name]
    if dataset.file:
        return 1e5 * file_megabytes(dataset.file)  # a row takes at least ten bytes or so
    return dataset.size or len(dataset.rows)


def weight_count(name, method):
    """If every row became a support vector."""
    return min(row_count(name), CONFIG.limit(method))


def gram_megabytes(wildcards):
    return 8e-6 * row_count(wildcards.dataset) * weight_count(wildcards.dataset, "B")


def run_megabytes(wildcards):
    """The draws of one run that are held at once."""
    method = wildcards.get("method", "D")
    weights = weight_count(wildcards.dataset, method)
    if not SAMPLERS[method].estimates_density:
        weights = min(weights, HELD_WEIGHTS)
    return 8e-6 * CONFIG.draws * weights


def run_seconds(wildcards):
    """The time to make one run's draws, and to score them on the training rows one by one."""
    rows, weights = row_count(wildcards.dataset), weight_count(wildcards.dataset, "B")
    return CONFIG.draws * (6e-6 + 1e-7 * weights + rows * (5e-8 + 5e-10 * weights))


def density_megabytes(wildcards):
    weights = weight_count(wildcards.dataset, "E")
    return min(400, 1e-3 * CONFIG.draws) + 15 * 8e-6 * CONFIG.draws * weights


def density_seconds(wildcards):
    """Of one run. Three or four weights go through the lattice, and others pair by pair."""
    if row_count(wildcards.dataset) in (3, 4):
        return 1.5e-5 * CONFIG.draws * max(1, CONFIG.draws / 1e6) ** 0.6
    return 4e-10 * CONFIG.draws**2


def whole_batch(seconds):
    return lambda wildcards: len(run_numbers(wildcards.batch)) * seconds(wildcards)
