"""Algorithm 2, line 1: train the SVM."""

from pacsvm.core.kernels import Kernel
from pacsvm.core.margins import normalised_margins
from pacsvm.core.solver import fit_machine
from pacsvm.core.synthetic import Examples
from pacsvm.paper.model import Model


def libsvm_kernel(
    kernel: str, gamma: float | str, coef0: float, degree: int, features: int
) -> Kernel:
    """LIBSVM's conventions: γ = 1/features unless it is a number, and no γ in a linear kernel."""
    if kernel == "linear":
        return Kernel(kernel)
    return Kernel(kernel, 1 / features if isinstance(gamma, str) else gamma, coef0, degree)


def fit_model(examples: Examples, kernel: Kernel, cost: float, most_sampled: int) -> Model:
    rows, signs = examples.rows, examples.signs
    if len(set(signs)) < 2:
        raise ValueError(f"all {len(signs)} rows of the data set are of one class")
    machine = fit_machine(rows, signs, kernel, C=cost, tol=1e-10)
    sampled = machine.support if len(machine.weights) <= most_sampled else machine.support[:0]
    return Model(
        support=machine.support,
        weights=machine.weights,
        intercept=machine.intercept,
        signs=signs,
        gram=kernel.matrix(rows, sampled),
        margins=normalised_margins(machine, rows, signs),
    )
