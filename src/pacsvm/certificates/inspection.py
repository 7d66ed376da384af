"""What a fitted scikit-learn model is: its SVM, the steps before it, and what voids a bound."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import Binarizer, FunctionTransformer, Normalizer, PolynomialFeatures
from sklearn.svm import SVC, NuSVC
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from pacsvm.core.kernels import Kernel
from pacsvm.core.machine import KernelMachine
from pacsvm.core.solver import machine_of

_LEARN_NOTHING = (Binarizer, FunctionTransformer, Normalizer, PolynomialFeatures)
# Settings that move the SVM's weights within one kernel's space, which the margin bound pays for.
_FREE = {"C", "nu", "class_weight", "tol", "shrinking", "max_iter", "cache_size", "random_state"}


@dataclass(frozen=True, eq=False)
class Anatomy:
    final: Any
    steps: tuple[Any, ...] = ()
    kernels_searched: int = 1

    @property
    def has_support_vectors(self) -> bool:
        return isinstance(self.final, SVC | NuSVC) and self.final.support_vectors_.shape[0] > 0

    def transform(self, X: Any) -> Any:
        for step in self.steps:
            X = step.transform(X)
        return X

    def machine(self) -> KernelMachine:
        svm = self.final
        if not isinstance(svm, SVC | NuSVC):
            raise ValueError(
                f"on its training rows only an SVC or NuSVC can be certified, not a "
                f"{type(svm).__name__}; any classifier can be on unseen rows"
            )
        if not self.has_support_vectors:
            raise ValueError("a precomputed or callable kernel has no margin that can be checked")
        gamma = 1.0 if svm.kernel == "linear" else float(svm._gamma)
        return machine_of(svm, Kernel(svm.kernel, gamma, float(svm.coef0), int(svm.degree)))

    def doubts(self) -> list[str]:
        """Why the kernel may depend on the training rows."""
        found = [
            f"the step {type(step).__name__} was fitted on these rows."
            for step in self.steps
            if type(step) not in _LEARN_NOTHING
        ]
        if self.final.gamma == "scale" and self.final.kernel != "linear":
            found.append('gamma="scale" chose the kernel from these rows.')
        return found


def check_classifier(model: Any) -> None:
    name = type(model).__name__
    if hasattr(model, "__sklearn_tags__"):
        if (kind := get_tags(model).estimator_type) not in ("classifier", None):
            what = "regression model" if kind == "regressor" else kind.replace("_", " ")
            raise ValueError(f"{name} is not a classifier, but a {what}")
        try:
            check_is_fitted(model)
        except NotFittedError:
            raise ValueError(f"the {name} is not fitted; fit it, or use CertifiedSVC") from None
    if not hasattr(model, "predict"):
        raise ValueError(f"{name} is not a classifier: it has no predict method")
    classes = getattr(model, "classes_", None)
    if classes is not None and np.shape(classes) != (2,):
        raise ValueError(f"the model has {len(classes)} classes; only two can be certified")


def dissect(model: Any) -> Anatomy:
    """Look through pipelines and searches, nested in any order."""
    if isinstance(model, FrozenEstimator):
        return dissect(model.estimator)
    if isinstance(model, Pipeline):
        inner = dissect(model[-1])
        steps = (*_steps(model.steps[:-1]), *inner.steps)
        return Anatomy(inner.final, steps, inner.kernels_searched)
    if hasattr(model, "best_estimator_") and hasattr(model, "cv_results_"):
        inner = dissect(model.best_estimator_)
        kernels = {_kernel_choice(tried, inner.final) for tried in model.cv_results_["params"]}
        return Anatomy(inner.final, inner.steps, len(kernels) * inner.kernels_searched)
    return Anatomy(model)


def _steps(named: list[tuple[str, Any]]) -> list[Any]:
    steps = []
    for _, step in named:
        if isinstance(step, Pipeline):
            steps += _steps(step.steps)
        elif step not in (None, "passthrough"):
            steps.append(step)
    return steps


def _kernel_choice(tried: dict[str, Any], svm: Any) -> str:
    """The settings that make one point of a search a different kernel from another."""
    short = {key.rpartition("__")[2]: value for key, value in tried.items()}
    kernel = short.get("kernel", getattr(svm, "kernel", None))
    unused = {"linear": {"gamma", "coef0", "degree"}, "rbf": {"coef0", "degree"}}
    ignored = _FREE | unused.get(str(kernel), set())
    return repr(
        sorted((k, repr(v)) for k, v in tried.items() if k.rpartition("__")[2] not in ignored)
    )
