"""Mass-conserving compression of aerosol tracers for fast advection."""

from importlib import import_module
from typing import Any

# Imported on first use, so that `superspecies --help` does not wait for numba.
_HOMES = {
    "advect": "transport.advection",
    "load_tracers": "tracers.loading",
    "Archive": "archive.reader",
    "make_codec": "codecs.catalogue",
    "load_codec": "codecs.storage",
    "save_codec": "codecs.storage",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
