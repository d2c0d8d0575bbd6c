"""Writing files so that no reader ever sees half of one."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from superspecies.errors import InputError


@contextmanager
def atomic_path(destination: str | Path) -> Iterator[Path]:
    """Yield a scratch path, which replaces `destination` only if the block succeeds."""
    destination = Path(destination)
    destination.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=destination.parent, prefix=".partial-") as folder:
        scratch = Path(folder, destination.name)
        yield scratch
        scratch.replace(destination)


def require_not_input(output: Path, inputs: Iterable[Path]) -> None:
    if output.exists() and any(output.samefile(path) for path in inputs if path.exists()):
        raise InputError(f"{output} is one of the inputs, and would be overwritten")
