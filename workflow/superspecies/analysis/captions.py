"""The plain-text caption beside each figure and table: a title line, then the text."""

from pathlib import Path

from superspecies.files import atomic_path


def write_caption(path: str | Path, title: str, text: str) -> None:
    """`path` is the figure or table; the caption takes its name with the suffix .txt."""
    with atomic_path(Path(path).with_suffix(".txt")) as scratch:
        scratch.write_text(f"{' '.join(title.split())}\n{text}\n", encoding="utf-8")


def read_caption(path: str | Path) -> tuple[str, str]:
    title, _, text = Path(path).with_suffix(".txt").read_text(encoding="utf-8").partition("\n")
    return title, text.strip()
