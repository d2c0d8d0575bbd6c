"""Where cluster jobs keep compiled kernels: not on a shared disk, where they would race."""

import os
import tempfile
from pathlib import Path

from superspecies.errors import InputError


def node_cache() -> Path:
    """A private folder in this machine's temporary space."""
    folder = Path(tempfile.gettempdir(), f"superspecies-numba-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid != os.getuid():  # numba would run whatever it finds there
        raise InputError(f"{folder} belongs to another user; set NUMBA_CACHE_DIR")
    return folder
