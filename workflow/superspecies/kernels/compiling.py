"""The one place that sets compiler flags and names the cache of machine code."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from platformdirs import user_cache_path

from superspecies.digest import code_digest

# Kernels allocate nothing, so numba's reference counting (_nrt) would only cost time.
_FLAGS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that Python calls, once per version of the code.

    numba checks only the function's own file, and would keep running a stale callee from another.
    So the cache folder is named after every source that the function's module uses.
    """
    configured = numba.config.CACHE_DIR
    root = Path(configured) if configured else user_cache_path()
    digest = code_digest(function.__module__.removeprefix("superspecies."))
    numba.config.CACHE_DIR = str(root / "superspecies" / digest)
    try:
        return numba.njit(cache=True, **_FLAGS)(function)
    finally:
        numba.config.CACHE_DIR = configured


def subroutine(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that only kernels call."""
    return numba.njit(no_cpython_wrapper=True, **_FLAGS)(function)


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function into each kernel that calls it."""
    return numba.njit(no_cpython_wrapper=True, forceinline=True, **_FLAGS)(function)
