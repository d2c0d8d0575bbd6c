"""Writing files so that no reader ever sees half of one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def atomic_path(destination: str | Path) -> Iterator[Path]:
    """Yield a scratch path, which replaces `destination` only if the block succeeds."""
    destination = Path(destination)
    destination.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=destination.parent, prefix=".partial-") as folder:
        scratch = Path(folder, destination.name)
        yield scratch
        scratch.replace(destination)
