"""Ending a job when the Snakemake that started it dies, and so cannot record its result."""

import os
import threading
from contextlib import suppress

import psutil

_VARIABLE = "SUPERSPECIES_SUPERVISOR"


def supervise_jobs() -> None:
    """Called by Snakemake, whose jobs inherit its environment."""
    os.environ[_VARIABLE] = str(os.getpid())


def _exit_after(supervisor: psutil.Process) -> None:
    supervisor.wait()
    os._exit(1)  # as abrupt as SIGKILL, which results and checkpoints are written to survive


def end_with_supervisor() -> None:
    """Called by a job. Ranks that are not Snakemake's descendants are their launcher's to end."""
    with suppress(psutil.Error):  # a cluster may hide other users' processes
        process: psutil.Process | None = psutil.Process()
        while process and str(process.pid) != os.environ.get(_VARIABLE):
            process = process.parent()
        if process:
            threading.Thread(target=_exit_after, args=[process], daemon=True).start()
