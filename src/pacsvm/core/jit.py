"""Numba compilation, cached on disk wherever that is possible."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def jit(function: Function) -> Function:
    """Compile on first call.

    Numba's cache watches one source file, so compiled functions that call each other share a file.
    """
    try:
        compiled = numba.njit(function, cache=True, nogil=True, error_model="numpy")
    except RuntimeError:  # neither the package's folder nor the user's cache is writable
        compiled = numba.njit(function, nogil=True, error_model="numpy")
    return cast(Function, compiled)
