"""PAC-Bayes bounds for support vector machines.

The names in ``__all__`` are the public interface. They load on first use, so that the workflow's
many small jobs and ``pacsvm --help`` do not pay for scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pacsvm.certificates.estimator import CertifiedSVC
    from pacsvm.certificates.existing import certify
    from pacsvm.core.bounds import kl_inverse
    from pacsvm.core.certificate import Certificate
    from pacsvm.formats.datasets import Dataset, read_dataset
    from pacsvm.formats.saved import load, save

__all__ = [
    "Certificate",
    "CertifiedSVC",
    "Dataset",
    "certify",
    "kl_inverse",
    "load",
    "read_dataset",
    "save",
]

_HOMES = {
    "Certificate": "core.certificate",
    "CertifiedSVC": "certificates.estimator",
    "Dataset": "formats.datasets",
    "certify": "certificates.existing",
    "kl_inverse": "core.bounds",
    "load": "formats.saved",
    "read_dataset": "formats.datasets",
    "save": "formats.saved",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pacsvm' has no attribute {name!r}")
    return getattr(import_module(f"pacsvm.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
