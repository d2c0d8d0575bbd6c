"""The folder in which a run keeps its checkpoint and its unfinished output."""

import fcntl
import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from superspecies.errors import InputError


@contextmanager
def claimed_workspace(folder: Path, key: object) -> Iterator[Path]:
    """A subfolder named after `key`, for one run at a time. Those of other keys are deleted."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        try:
            # A submitted job outlives a killed Snakemake, and would share files with its rerun.
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{folder} is in use by a run that is still going") from None
        except OSError:
            pass  # some cluster file systems have no locks
        name = hashlib.sha256(json.dumps(key, sort_keys=True).encode()).hexdigest()[:16]
        workspace = folder / f"run-{name}"
        for stale in set(folder.glob("run-*")) - {workspace}:
            shutil.rmtree(stale)
        for leftover in list(workspace.rglob(".partial-*")):
            shutil.rmtree(leftover)
        yield workspace
