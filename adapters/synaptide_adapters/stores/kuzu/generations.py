"""The folders of the embedded store. A rebuild fills a new one, then switches the pointer to it."""

import contextlib
import json
import shutil
import uuid
from pathlib import Path

from synaptide_adapters.system import durable
from synaptide_migrations.steps import FORMAT_VERSION
from synaptide_schema.errors import Damaged

_DATABASE = "graph.kuzu"
_ACKNOWLEDGED = "acknowledged"


class Generations:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._pointer = folder / "current.json"
        self.current: Path | None = None
        self.format = FORMAT_VERSION
        """It is kept in the pointer, so that it changes in the same step as the rows."""
        if self._pointer.exists():
            try:
                said = json.loads(self._pointer.read_bytes())
                self.current, size = folder / said["generation"] / _DATABASE, int(said["size"])
                self.format = int(said.get("format", 1))
            except (ValueError, KeyError, TypeError):
                raise Damaged(f"{self._pointer} cannot be read") from None
            if not self.current.is_file() or self.size() < size:  # Kùzu would make an empty one.
                raise Damaged(f"{self.current} is missing or cut short")
        elif any(folder.glob("generation-*")):
            raise Damaged(f"{self._pointer} is missing")

    def begin(self) -> Path:
        """Where to make a database that is not yet the current one."""
        # The very first is named apart, so that a crash before its pointer is written does not look like damage.
        folder = self.folder / f"{'generation' if self.current else 'first'}-{uuid.uuid4().hex[:12]}"
        folder.mkdir(parents=True)
        return folder / _DATABASE

    def copy(self) -> Path:
        assert self.current
        path = self.begin()
        shutil.copytree(self.current.parent, path.parent, dirs_exist_ok=True)
        return path

    def switch_to(self, path: Path) -> None:
        size = path.stat().st_size
        durable.sync_folder(path.parent)
        said = {"generation": path.parent.name, "size": size, "format": FORMAT_VERSION}
        durable.write(self._pointer, json.dumps(said).encode())
        self.current, self.format = path, FORMAT_VERSION

    def note_acknowledged(self, revision: int) -> None:
        """Not synced, so only ever too low. It shows up a log that has lost more than an unfinished write."""
        assert self.current
        with contextlib.suppress(OSError):
            self.current.with_name(_ACKNOWLEDGED).write_text(str(revision))

    def check_reaches(self, revision: int) -> None:
        assert self.current
        try:
            acknowledged = int(self.current.with_name(_ACKNOWLEDGED).read_text())
        except (FileNotFoundError, ValueError):
            return
        if revision < acknowledged:
            raise Damaged(f"The log of {self.current} ends at revision {revision}, but {acknowledged} was written")

    def sweep(self) -> None:
        """Remove every generation but the current one."""
        for folder in self.folder.iterdir():
            if folder.is_dir() and not (self.current and folder == self.current.parent):
                shutil.rmtree(folder)

    def size(self) -> int:
        return self.current.stat().st_size if self.current else 0

    def log_size(self) -> int:
        log = Path(f"{self.current}.wal")
        return log.stat().st_size if log.exists() else 0
