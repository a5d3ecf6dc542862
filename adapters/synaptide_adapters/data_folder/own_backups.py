"""The backups that a service keeps in its data folder, and that permanent forgetting must reach."""

import gzip
import json
import shutil
import threading
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from synaptide_adapters.system import durable
from synaptide_schema.times import now, to_datetime

_SUFFIX = ".jsonl.gz"
Chunks = Callable[[], Iterable[bytes]]


class OwnBackups:
    def __init__(self, data: Path) -> None:
        self.folder = data / "backups"
        self._purged = self.folder / "erasures.json"
        self._lock = threading.RLock()

    def files(self) -> list[Path]:
        """Oldest first."""
        return sorted(self.folder.glob(f"*{_SUFFIX}"))

    def take(self, chunks: Chunks, reason: str, keep: int) -> Path:
        """Write a backup, and keep only the newest few that were taken for this reason."""
        with self._lock:
            self.folder.mkdir(exist_ok=True)
            path = self.folder / f"{to_datetime(now()):%Y-%m-%dT%H%M%S.%fZ}-{reason}{_SUFFIX}"
            with durable.replacing(path) as file, gzip.GzipFile("", "wb", 3, file) as packed:
                packed.writelines(chunks())
            for old in sorted(self.folder.glob(f"*-{reason}{_SUFFIX}"))[:-keep]:
                old.unlink()
            return path

    def purge(self, erasures: Collection[float], chunks: Chunks) -> None:
        """Replace every backup by one new one, if `erasures` holds the time of an erasure that is new since last time.

        An old backup may hold the same text under an id from before a rename, so none is worth mending.
        """
        with self._lock:
            if not erasures or set(erasures) <= set(self._purged_so_far()):
                return
            self.folder.mkdir(exist_ok=True)
            older = list(self.folder.iterdir())
            try:
                if self.files():
                    self.take(chunks, "daily", keep=len(older) + 1)
            finally:  # Even if the disk has no room for the new one.
                for path in older:
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
            durable.write(self._purged, json.dumps(sorted(erasures)).encode())

    def set_aside(self, record: Path) -> Path:
        """Move a damaged record out of the way, to where an expert can still get at it."""
        self.folder.mkdir(exist_ok=True)
        return record.rename(self.folder / f"{to_datetime(now()):%Y-%m-%dT%H%M%SZ}-damaged")

    def _purged_so_far(self) -> list[float]:
        try:
            return list(json.loads(self._purged.read_bytes()))
        except (FileNotFoundError, ValueError):
            return []
