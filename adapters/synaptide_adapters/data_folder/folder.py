"""The files through which a service and its local clients find and steer each other.

Hooks import this, so it keeps to the standard library.
"""

import hashlib
import json
import os
from pathlib import Path
from typing import NamedTuple

from synaptide_adapters.system import durable


class Announcement(NamedTuple):
    url: str
    pid: int
    version: str
    instance: str


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self.record = self.path / "record"
        self.lock = self.path / "service.lock"
        self.log = self.path / "service.log"
        self.stop_request = self.path / "stop"
        self._announcement = self.path / "service.json"
        self._roots = self.path / "roots"

    @classmethod
    def default(cls) -> "DataFolder":
        if chosen := os.environ.get("SYNAPTIDE_DATA"):
            return cls(Path(chosen))
        import platformdirs

        return cls(platformdirs.user_data_path("synaptide", appauthor=False))

    def create(self) -> None:
        """Make the folder, private to its user."""
        self.path.mkdir(parents=True, exist_ok=True, mode=0o700)
        if self.path.stat().st_mode & 0o077:
            self.path.chmod(0o700)

    def announce(self, announcement: Announcement) -> None:
        durable.write(self._announcement, json.dumps(announcement._asdict()).encode())

    def withdraw(self) -> None:
        self._announcement.unlink(missing_ok=True)

    def announcement(self) -> Announcement | None:
        """Where the service last said it listens. A killed one leaves this behind."""
        try:
            said = json.loads(self._announcement.read_bytes())
            return Announcement(*(said[name] for name in Announcement._fields))
        except (OSError, ValueError, KeyError):
            return None

    def add_root(self, root: Path) -> None:
        """Let the service read under `root`. A file for each, so that clients need no lock."""
        spelled = os.fsencode(root.resolve())
        marker = self._roots / hashlib.sha256(spelled).hexdigest()[:16]
        if not marker.exists():
            self._roots.mkdir(exist_ok=True)
            durable.write(marker, spelled)

    def roots(self) -> list[Path]:
        return sorted(Path(os.fsdecode(marker.read_bytes())) for marker in self._roots.glob("[!.]*"))
