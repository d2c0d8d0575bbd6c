"""The processes that share one simulation, each holding a band of latitudes."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from superspecies.errors import InputError

HALO_ROWS = 2  # Walcek's stencil reaches two cells each way
T = TypeVar("T")


def require_wide_bands(ny: int, count: int) -> None:
    if count > 1 and ny // count < HALO_ROWS:
        raise InputError(
            f"{ny} latitudes over {count} ranks leaves bands narrower than the stencil, "
            f"which needs {HALO_ROWS}; use at most {ny // HALO_ROWS} ranks"
        )


class Ranks:
    """One process, or all those of an MPI communicator. Rank 0 has the southernmost band."""

    def __init__(self, communicator: Any = None) -> None:
        self.communicator = communicator
        self.rank: int = communicator.rank if communicator else 0
        self.count: int = communicator.size if communicator else 1

    def rows(self, ny: int) -> range:
        require_wide_bands(ny, self.count)
        return range(ny * self.rank // self.count, ny * (self.rank + 1) // self.count)

    def everyone(self, value: T) -> list[T]:
        """Each rank's value, in order. No rank returns before all have called."""
        return self.communicator.allgather(value) if self.communicator else [value]

    def on_first(self, value: T) -> list[T]:
        """Each rank's value on rank 0, and nothing on the others."""
        return (self.communicator.gather(value) or []) if self.communicator else [value]


@contextmanager
def launched_ranks(expected: int) -> Iterator[Ranks]:
    """A failure on one rank stops them all, since the others would wait for it for ever."""
    if expected == 1:
        yield Ranks()
        return
    try:
        from mpi4py import MPI
    except (ImportError, RuntimeError) as error:
        raise InputError(f"{expected} ranks need mpi4py and an MPI library ({error})") from None
    world = MPI.COMM_WORLD
    if world.size != expected:
        raise InputError(
            f"asked for {expected} ranks but got {world.size}; set mpi_launcher to one that suits "
            "the MPI library, such as mpiexec or 'srun --mpi=pmi2'"
        )
    try:
        yield Ranks(world)
    except BaseException as error:
        reason = error if isinstance(error, InputError | OSError) else traceback.format_exc()
        print(f"error on rank {world.rank}: {reason}", flush=True)
        world.Abort(1)
