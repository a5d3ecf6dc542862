"""The interface of a source format."""

from pathlib import Path
from typing import Protocol

from synaptide_schema.snapshot import Snapshot


class SourceAdapter(Protocol):
    name: str

    def accepts(self, path: Path) -> bool:
        """Whether this file or folder looks like this adapter's format."""

    def read(self, path: Path, source: str) -> Snapshot:
        """Read it, following no link out of a folder. Raises `Invalid` with the cause and the place."""
