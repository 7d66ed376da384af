"""PAC-Bayes bounds for support vector machines.

The names in ``__all__`` are the public interface. They load on first use, so that the workflow's
many small jobs and ``pacsvm --help`` do not pay for scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pacsvm.core.bounds import kl_inverse

__all__ = ["kl_inverse"]

_HOMES = {
    "kl_inverse": "core.bounds",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pacsvm' has no attribute {name!r}")
    return getattr(import_module(f"pacsvm.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
