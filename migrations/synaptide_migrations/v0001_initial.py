"""Format 1: a folder for the store's generations, and one for the roots that local clients add."""

from pathlib import Path


def upgrade(folder: Path) -> None:
    for name in ("record", "roots"):
        (folder / name).mkdir(exist_ok=True)
