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
    folder: str = ""
    """This tells the data folder from a copy of it, which would hold the same announcement."""


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self.record = self.path / "record"
        self.shared_store = self.path / "shared-store"
        """An empty file, which says that the record has been kept on a server."""
        self.lock = self.path / "service.lock"
        self.log = self.path / "service.log"
        self.stop_request = self.path / "stop"
        """An empty file, which asks the service to stop. It stays until the service is started on purpose again."""
        self.announcement_request = self.path / "announce"
        """An empty file, which asks the service to write `service.json` again because a client cannot find it."""
        self._announcement = self.path / "service.json"
        self._port = self.path / "service.port"
        self._roots = self.path / "roots"

    @classmethod
    def default(cls) -> "DataFolder":
        chosen = os.environ.get("SYNAPTIDE_DATA")
        if chosen:
            return cls(Path(chosen))
        import platformdirs

        return cls(platformdirs.user_data_path("synaptide", appauthor=False))

    def create(self) -> None:
        """Makes the folder, private to its user."""
        self.path.mkdir(parents=True, exist_ok=True, mode=0o700)
        if self.path.stat().st_mode & 0o077:
            self.path.chmod(0o700)

    def announce(self, announcement: Announcement) -> None:
        """Tells local clients where the service listens."""
        self.announcement_request.unlink(missing_ok=True)
        announcement = announcement._replace(folder=self._identity())
        durable.write(self._announcement, json.dumps(announcement._asdict()).encode())

    def last_port(self) -> int:
        """Returns the port that this folder's service had before, or 0. A copy of the folder must not take it."""
        try:
            identity, _, port = self._port.read_text().partition(" ")
            return int(port) if identity == self._identity() else 0
        except (OSError, ValueError):
            return 0

    def note_port(self, port: int) -> None:
        if port != self.last_port():
            durable.write(self._port, f"{self._identity()} {port}".encode())

    def _identity(self) -> str:
        status = self.path.stat()
        return f"{status.st_dev}:{status.st_ino}"

    def withdraw(self) -> None:
        """Removes the announcement of a service that has stopped."""
        self._announcement.unlink(missing_ok=True)
        self.announcement_request.unlink(missing_ok=True)

    def announcement(self) -> Announcement | None:
        """Returns where the service last said that it listens. A service that was killed leaves this behind."""
        try:
            said = json.loads(self._announcement.read_bytes())
            found = Announcement(**{name: said[name] for name in Announcement._fields if name in said})
            return found if found.folder in ("", self._identity()) else None
        except (OSError, ValueError, TypeError):
            return None

    def add_root(self, root: Path) -> None:
        """Lets the service read under `root`. Each root is noted in a file of its own, so clients need no lock."""
        spelled = os.fsencode(root.resolve())
        marker = self._roots / _name_for(spelled)
        if not marker.exists() or marker.read_bytes() != spelled:
            self._roots.mkdir(exist_ok=True)
            durable.write(marker, spelled)

    def roots(self) -> list[Path]:
        """Returns the noted roots. A note that does not fit its name is left out: cut short, it names a wider root."""
        found = ((marker.name, marker.read_bytes()) for marker in self._roots.glob("[!.]*"))
        return sorted(Path(os.fsdecode(spelled)) for name, spelled in found if name == _name_for(spelled))


def _name_for(root: bytes) -> str:
    return hashlib.sha256(root).hexdigest()[:16]
